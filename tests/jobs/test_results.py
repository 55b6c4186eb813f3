import json
import random

import pytest

from splitter.jobs.results import MAX_PART_BYTES, Content, Envelope, encode_parts

ENVELOPE = Envelope("crm", '合同 "1"', 2, 3, json.dumps({"note": "x" * 16_000}))
DOCUMENT = {"format": "pdf", "page_starts": list(range(0, 5_000_000, 1000))}


def random_text(rng, length):
    return "".join(rng.choices('a合😀"\\\n\x01', k=64)) * (length // 64 + 1)


@pytest.mark.parametrize("seed", range(5))
def test_parts_fit_stand_alone_and_join_to_the_whole(seed):
    rng = random.Random(seed)
    chunks = [{"text": random_text(rng, rng.choice([1, 900, 90_000]))} for _ in range(60)]
    content = Content(chunks, chunks[:10], random_text(rng, 900_000), DOCUMENT, [{"code": "c", "message": "m"}])
    bodies = encode_parts(ENVELOPE, content)
    parts = [json.loads(body) for body in bodies]
    assert len(parts) > 4 and max(map(len, bodies)) <= MAX_PART_BYTES
    assert [(part["part"], part["parts"]) for part in parts] == [(n + 1, len(parts)) for n in range(len(parts))]
    assert [chunk for part in parts for chunk in part["chunks"]] == content.chunks
    assert [parent for part in parts for parent in part["parents"]] == content.parents
    assert "".join(part["text"] for part in parts) == content.text
    assert [part["document"]["page_starts"] for part in parts] == [DOCUMENT["page_starts"]] + [None] * (len(parts) - 1)
    for part in parts:
        assert (part["job_id"], part["revision"], part["attempts"], part["chunk_count"]) == (ENVELOPE.job_id, 2, 3, 60)
        assert (part["metadata"], part["warnings"]) == (json.loads(ENVELOPE.metadata), content.warnings)


def test_a_part_is_filled_to_the_byte_and_no_further():
    sizes = set()
    for length in range(MAX_PART_BYTES - 16_400, MAX_PART_BYTES - 16_200):
        sizes.add(len(encode_parts(ENVELOPE, Content(["a", "x" * length]))[0]))
    assert MAX_PART_BYTES - 20 < max(sizes) <= MAX_PART_BYTES


def test_only_a_chunk_that_is_alone_may_overfill_a_part():
    huge = "x" * MAX_PART_BYTES
    parts = [json.loads(body) for body in encode_parts(ENVELOPE, Content(["a", huge, "b"]))]
    assert [(part["chunks"], part["text"]) for part in parts] == [(["a"], None), ([huge], None), (["b"], None)]


def test_further_lists_are_shared_out_and_stand_in_every_part():
    lists = {"removed": [f"{n:032}" for n in range(100_000)], "annotations": []}
    bodies = encode_parts(ENVELOPE, Content(["a"], lists=lists))
    parts = [json.loads(body) for body in bodies]
    assert len(parts) == 4 and max(map(len, bodies)) <= MAX_PART_BYTES
    assert {name: [item for part in parts for item in part[name]] for name in lists} == lists
    assert "outline" not in parts[0]
