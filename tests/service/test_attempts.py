"""Retries, timeouts, cancelling, and workers that fail."""

import psutil
import pytest

from tests.support.waiting import until
from tests.support.web import Reply

PLUG_IN = """
import os, signal
from splitter import Processor
from splitter.readers import Document

hoard = []

def edits(text):
    if "raise" in text:
        raise LookupError(f"no good: {text}")
    if "crash" in text:
        os.kill(os.getpid(), signal.SIGSEGV)
    if "hoard" in text:
        hoard.append("x" * int(text.split()[1]))
    if "abort" in text:
        os.abort()
    while "spin" in text:
        pass
    return []

def read(file):
    edits(text := file.data.decode())
    return Document(text, "text")

misbehave = Processor(edits=edits)
"""


@pytest.fixture
def misbehave(site, tmp_path):
    """Options that run a processor which does as the document says."""
    (tmp_path / "unruly.py").write_text(PLUG_IN)
    (about := tmp_path / "unruly-1.dist-info").mkdir()
    (about / "METADATA").write_text("Name: unruly\nVersion: 1\n")
    (about / "entry_points.txt").write_text(
        "[splitter.processors]\nmisbehave = unruly:misbehave\n[splitter.readers]\nunruly = unruly:read\n"
    )
    site.environment["PYTHONPATH"] = str(tmp_path)
    return {"processors": ["misbehave"]}


def test_a_passing_fault_is_retried_and_holds_no_slot_meanwhile(site):
    service, crm = site.start(capacity={"split": 1}), site.business()
    site.web.serve("/flaky")
    crm.submit("flaky", site.web.script("/flaky", Reply(503, {"Retry-After": "600"}), 500))
    site.until_status("flaky", "retry_wait")
    assert crm.outcome(crm.submit("other")) == "succeeded"
    assert site.sql("update jobs set due_at = now() where due_at > now() + interval '500 s' returning id")
    assert (crm.outcome("flaky"), crm.result("flaky")["attempts"]) == ("succeeded", 3)
    history = site.sql("select attempt, code, instance like '%:' || $1 || ':%' from failures", str(service.process.pid))
    assert sorted(map(tuple, history)) == [(1, "source_unavailable", True), (2, "source_unavailable", True)]
    assert service.metric("splitter_retries_total", code="source_unavailable") == 2


def test_a_hung_job_renews_for_ever(site, misbehave):
    service, crm = site.start(), site.business()
    crm.submit("neighbour", site.web.serve("/neighbour", hold=True))
    until(lambda: site.web.downloading)
    [neighbour] = service.workers()
    assert crm.outcome(crm.submit("hung", "spin", options=misbehave, timeout_s=0.5, max_retries=0)) == "timeout"
    until(lambda: service.workers() == [neighbour], what="the hung worker to be killed")
    site.web.release()
    assert (crm.outcome("neighbour"), crm.result("neighbour")["attempts"]) == ("succeeded", 1)


def test_a_job_crashes_every_worker(site, misbehave):
    site.start(capacity={"split": 1}, worker_memory_bytes=300 * 2**20)
    crm = site.business()
    crm.submit("crash", "crash", options=misbehave, max_retries=1)
    crm.submit("greedy", f"hoard {2**30}", options=misbehave)
    assert (crm.outcome("crash"), crm.result("crash")["attempts"]) == ("worker_crashed", 2)
    assert (crm.outcome("greedy"), crm.result("greedy")["attempts"]) == ("too_large", 1)
    assert crm.outcome(crm.submit("next")) == "succeeded"


def test_a_worker_that_aborts_is_too_large_only_near_its_cap(site, misbehave):
    _ballast = b"x" * 400 * 2**20  # the instance inherits the peak of the program that starts it
    site.start(worker_memory_bytes=400 * 2**20)
    crm = site.business()
    for name, size in {"small": 1, "near": 280 * 2**20}.items():
        crm.submit(name, f"hoard {size} abort", options=misbehave, max_retries=0)
    assert [crm.outcome("small"), crm.outcome("near")] == ["worker_crashed", "too_large"]


def test_a_processor_raises(site, misbehave):
    service, crm = site.start(), site.business()
    result = crm.result(crm.submit("a", "raise over the s3cret merger", options=misbehave, max_retries=0))
    assert (result["status"], result["error"]["code"], result["chunks"]) == ("failed", "internal", [])
    assert service.stop() == 0 and "s3cret" not in site.log.read_text()


def test_a_worker_that_grew_or_died_is_replaced_at_no_cost(site, misbehave):
    service, crm = site.start(worker_memory_bytes=400 * 2**20), site.business()
    assert crm.outcome(crm.submit("large", f"hoard {300 * 2**20}", options=misbehave)) == "succeeded"
    until(lambda: not service.workers(), what="the grown worker to go")
    crm.result(crm.submit("small"))
    [idle] = service.workers()
    idle.kill()
    until(lambda: idle.status() == psutil.STATUS_ZOMBIE)
    assert crm.outcome(crm.submit("next", max_retries=0)) == "succeeded"


def test_a_cancel_stops_the_work_on_whichever_instance_runs_it(site):
    site.start(capacity={"split": 1})
    crm = site.business()
    for name in "by message", "by a peer", "waiting":
        crm.submit(name, site.web.serve(f"/{name.replace(' ', '-')}", hold=True))
    until(lambda: site.web.downloading)
    crm.cancel("waiting")
    crm.cancel("by message")
    until(lambda: site.web.downloading == ["/by-a-peer"])
    assert site.command("jobs", "cancel", "crm", "by a peer").returncode == 0
    until(lambda: not site.web.downloading)
    attempts = {name: crm.result(name)["attempts"] for name in site.statuses() if crm.outcome(name) == "cancelled"}
    assert attempts == {"by message": 1, "by a peer": 1, "waiting": 0}


def test_a_cancel_before_its_job_holds_and_one_after_its_end_does_not(site):
    site.start()
    crm = site.business()
    crm.result(crm.submit("ended"))
    crm.cancel("ended")
    crm.cancel("early")
    result = crm.result(crm.submit("early", site.web.serve("/early"), metadata={"a": 1}))
    assert (result["status"], result["revision"], result["metadata"]) == ("cancelled", 1, {"a": 1})
    assert (site.statuses(), site.web.requests) == ({"ended": "succeeded", "early": "cancelled"}, [])


def test_a_rule_file_changes_between_attempts(site, tmp_path):
    (rules := tmp_path / "rules").mkdir()
    (rules / "ours.toml").write_text("max_size = 6")
    first, crm = site.start(rules_dir=str(rules), drain_s=0), site.business()
    crm.submit("a", site.web.serve("/a", "One. Two.", hold=True), rule="ours")
    until(lambda: site.web.downloading)
    first.stop()
    (rules / "ours.toml").write_text("max_size = 600")
    site.web.release()
    site.start()
    assert crm.texts("a") == ["One.", "Two."]
    assert crm.texts(crm.submit("b", "One. Two.", rule="ours")) == ["One. Two."]


def test_a_crash_in_a_group_of_quick_jobs_is_laid_on_its_cause_alone(site, misbehave):
    service, crm = site.start(capacity={"split": 0, "other": 1}), site.business()
    for name in "before", "crash", "after":
        crm.submit(name, {"text": name, "format": "unruly"}, max_retries=0)
    site.until_stored(3)
    service.kill()
    site.start(capacity={"split": 3})
    assert [crm.outcome(name) for name in ("before", "crash", "after")] == ["succeeded", "worker_crashed", "succeeded"]
    assert [run for (run,) in site.sql("select run from jobs")] == [2, 2, 2]
