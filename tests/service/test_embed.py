"""`embed` as a step of a job."""

import json
import threading
from pathlib import Path

import pytest

from tests.support.llama import needs_large_downloads
from tests.support.waiting import until

LANES = {"split": 1, "embed": 1}
EMBED = {"rule": "paragraph", "then": [{"task_type": "embed"}]}
TEXTS = ["Cats nap.", "The rent is due on the first of each month.", "母鸡下蛋。"]
TEXT = "\n\n".join(TEXTS)


def vectors(result):
    return [chunk["extra"]["embedding"] for chunk in result["chunks"]]


@pytest.mark.parametrize("cause", ["timeout", "restart"])
def test_embedding_is_cut_off_midway(site, embedder, cause):
    first = site.start(capacity=LANES, lease_s=2, embedder_url=embedder.url, embedder_key="s3cret", embedder_batch=2)
    embedder.script = [None, hang := threading.Event()]
    crm = site.business()
    crm.submit("a", TEXT, **EMBED, timeout_s=4 if cause == "timeout" else 300)
    until(lambda: not embedder.script, 30, "the request that hangs")
    assert not any(b"s3cret" in Path(f"/proc/{worker.pid}/environ").read_bytes() for worker in first.workers())
    if cause == "restart":
        first.kill()
        site.start()
    result = crm.result("a")
    hang.set()
    assert (vectors(result), result["attempts"], embedder.embedded) == ([[len(text)] for text in TEXTS], 2, TEXTS)


def test_it_needs_a_split_before_it_and_a_url(site, embedder):
    first, crm = site.start(capacity=LANES), site.business()
    assert "SPLITTER_EMBEDDER_URL" in crm.result(crm.submit("no url", **EMBED))["error"]["message"]
    first.stop()
    site.start(embedder_url=embedder.url)
    result = crm.result(crm.submit("no split", task_type="embed", then=[{"task_type": "split"}]))
    assert (result["status"], result["error"]["code"]) == ("rejected", "invalid_request")


@needs_large_downloads
@pytest.mark.timeout(600)  # the first use downloads
def test_with_llama_cpp(site, llama, tmp_path):
    site.start(capacity=LANES, **llama.settings)
    (file := tmp_path / "notes.txt").write_text(TEXT)
    done = site.command("submit", file, "--rule", "paragraph", "--then", "embed", "--to", "json")
    expected = [pytest.approx(llama.embed(text), abs=0.01) for text in TEXTS]
    assert vectors(json.loads(done.stdout)) == expected

    crm = site.business()
    long = crm.result(crm.submit("long", f"{TEXT}\n\n{'word ' * 600}", **EMBED, options={"max_size": 5000}))
    assert (long["error"]["code"], long["attempts"]) == ("embedder_failed", 1)
    assert long["error"]["message"].startswith("chunk 3 ") and "602 tokens" in long["error"]["message"]

    llama.kill()
    crm.submit("outage", TEXT, **EMBED)
    site.until_status("outage", "retry_wait")
    llama.start()
    assert vectors(crm.result("outage", seconds=60)) == expected
    assert llama.key not in site.log.read_text()
