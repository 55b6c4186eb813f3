"""Small model-written inputs, each for a kind of fault that splitters are known to have."""

import base64
import json
from itertools import pairwise
from pathlib import Path

import pytest

import splitter
from tests.splitting.support import check_guarantees

CASES = json.loads(Path(__file__).with_name("cases.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_case(case, tmp_path):
    path = tmp_path / case["filename"]
    path.write_bytes(base64.b64decode(case["text_b64"]) if "text_b64" in case else case["text"].encode())
    result = splitter.split_file(path, case["rule"], **case["options"])
    check_guarantees(result, **case["options"])

    def holding(phrase):
        return [chunk for chunk in result.chunks if phrase in chunk.text]

    meets = {
        "count": lambda count: len(result.chunks) == count,
        "min_count": lambda count: len(result.chunks) >= count,
        "together": lambda phrases: all(map(holding, phrases)),
        "absent": lambda phrases: not any(map(holding, phrases)),
        "apart": lambda pairs: not any(other in chunk.text for one, other in pairs for chunk in holding(one)),
        "starts": lambda phrases: all(any(c.text.startswith(phrase) for c in result.chunks) for phrase in phrases),
        "headings": lambda paths: all({tuple(c.headings) for c in holding(p)} == {tuple(paths[p])} for p in paths),
        "context": lambda wanted: all({wanted[p] in c.context + c.text for c in holding(p)} == {True} for p in wanted),
        "overlap": lambda _: all(other.start < one.end for one, other in pairwise(result.chunks)),
    }
    for kind, expected in case["expect"].items():
        assert meets[kind](expected), (case["kind"], kind, result.chunks)
