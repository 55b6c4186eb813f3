"""`embed` in its worker, against a server that misbehaves."""

import json
from dataclasses import replace

import pytest

import splitter
from splitter.dev.ports import free_port
from splitter.handlers.embed import Embedder
from splitter.handlers.embed.work import embed
from tests.support.steps import Job

TEXTS = ["Hens lay" + " eggs" * count + "." for count in range(9)]
VECTORS = [[len(text)] for text in TEXTS]


def job_of(result, embedder):
    job = Job(result)
    job.setup = job.setup._replace(config=Embedder(embedder.url, "tiny", "s3cret", 4))
    return job


def configure(job, **changes):
    job.setup = job.setup._replace(config=replace(job.setup.config, **changes))


def finish(job):
    [part] = job.run(embed, is_last=True)
    return json.loads(part)


def vectors(job):
    return [chunk.get("extra", {}).get("embedding") for chunk in finish(job)["chunks"]]


@pytest.fixture
def job(embedder):
    return job_of(splitter.split_text("\n\n".join(TEXTS), "paragraph"), embedder)


def test_it_adds_to_what_earlier_steps_left(job):
    def earlier(step):
        step.chunks[0].extra |= {"embedding": "stale", "kept": 1}
        return {"n": 2**70}

    job.run(earlier)
    result = finish(job)
    assert (result["chunks"][0]["extra"], result["output"]) == ({"embedding": VECTORS[0], "kept": 1}, {"n": 2**70})


def test_only_new_chunks_are_embedded_and_with_their_context(embedder):
    text, options = "# Hens\n\n" + "\n\n".join(TEXTS * 40), {"max_size": 60, "heading_context": True}
    chunks = splitter.split_text(text, "heading", format="markdown", **options).chunks
    held = [chunk.id for chunk in chunks[::3]]
    result = splitter.split_text(text, "heading", format="markdown", previous=held, **options)
    job = job_of(result, embedder)
    assert vectors(job) == [[len(chunk.context + chunk.text)] if chunk.new else None for chunk in result.chunks]
    assert {(chunk.new, bool(chunk.context)) for chunk in result.chunks} >= {(True, True), (False, True)}


@pytest.mark.parametrize("end", ["", "/", "/embeddings"])
def test_the_url_is_taken_as_people_write_it(job, embedder, end):
    configure(job, url=f"{embedder.url}{end}?api-version=1")
    assert vectors(job) == VECTORS
    request = {"input": TEXTS[:4], "model": "tiny", "path": "/v1/embeddings?api-version=1"}
    assert embedder.requests[0] == request | {"authorization": "Bearer s3cret"}


def test_it_keeps_its_place_across_a_429_an_outage_and_a_pause(job, embedder):
    embedder.script = [None, 429, 503]
    assert job.run(embed).seconds == 7
    assert job.run(embed).failure.code == "embedder_unavailable"
    assert job.run(embed, timeout_s=0).seconds == 0
    assert (vectors(job), embedder.embedded) == (VECTORS, TEXTS)


def test_a_change_of_model_starts_over(job, embedder):
    job.run(embed, timeout_s=0)
    configure(job, model="other")
    assert (vectors(job), embedder.embedded) == (VECTORS, TEXTS[:4] + TEXTS)


@pytest.mark.parametrize("status", [400, 413, 422, 500])
def test_a_chunk_that_is_never_taken_is_named(job, embedder, status):
    embedder.refuse = lambda texts: status if TEXTS[6] in texts else None
    failure = job.run(embed).failure
    assert (failure.code, failure.retry) == ("embedder_failed", False)
    assert failure.message.startswith("chunk 6 ") and failure.message.endswith("Not with Bearer ***")


@pytest.mark.parametrize("failures", range(1, 6))
def test_a_500_that_passes_blames_no_chunk(job, embedder, failures):
    embedder.script = [500] * failures
    while embedder.script:
        failure = job.run(embed).failure
        assert (failure.code, failure.retry) == ("embedder_unavailable", True)
    assert (vectors(job), [text for text in embedder.embedded if text in TEXTS]) == (VECTORS, TEXTS)


def reply(*entries):
    return 200, {"data": [{"index": index, "embedding": vector} for index, vector in entries]}


@pytest.mark.parametrize(
    ("script", "code", "said"),
    [
        ([401], "embedder_failed", "HTTP 401 Unauthorized: check SPLITTER_EMBEDDER_KEY"),
        ([(404, "No such model")], "embedder_failed", "No such model"),
        ([400], "embedder_failed", "lower SPLITTER_EMBEDDER_BATCH"),
        ([400] * 3, "embedder_failed", "the embedder answered HTTP 400"),
        ([408], "embedder_unavailable", "HTTP 408"),
        ([(200, "<html>")], "embedder_failed", "no vectors"),
        ([reply(*enumerate([[None]] * 4))], "embedder_failed", "no vectors"),
        ([reply(*enumerate([[1]] * 3))], "embedder_failed", "each of 4"),
        ([reply(*[(0, [1])] * 4)], "embedder_failed", "each of 4"),
        ([None, reply(*enumerate([[1, 2]] * 4))], "embedder_failed", "1 dimensions, and then one of 2"),
    ],
)
def test_a_fault_is_named_and_the_key_is_not(job, embedder, script, code, said):
    embedder.script = [*script]
    failure = job.run(embed).failure
    assert (failure.code, failure.retry) == (code, code == "embedder_unavailable")
    assert said in failure.message and "s3cret" not in failure.message and "is refused" not in failure.message


def test_a_server_that_is_away_may_come_back(job):
    configure(job, url=f"http://127.0.0.1:{free_port()}/v1")
    failure = job.run(embed).failure
    assert (failure.code, failure.retry) == ("embedder_unavailable", True)


def test_vectors_with_no_index_are_taken_in_order(job, embedder):
    embedder.script = [(200, {"data": [{"embedding": vector} for vector in VECTORS[:4]]})]
    assert vectors(job) == VECTORS


@pytest.mark.parametrize(
    ("limit", "setting"), [("max_result_bytes", "MAX_RESULT_BYTES"), ("memory_bytes", "WORKER_MEMORY_BYTES")]
)
def test_a_result_that_will_not_fit_costs_one_request(job, embedder, limit, setting):
    job.setup = job.setup._replace(**{limit: 30_000})
    embedder.script = [reply(*enumerate([[0.5] * 1024] * 4))]
    failure = job.run(embed).failure
    assert (failure.code, len(embedder.requests)) == ("too_large", 1) and setting in failure.message
