"""One short soak, and its record doctored in each way that a check must notice."""

import copy
import random
import signal
import sys

import psutil
import pytest

from scripts.soak import checks, deployment, leftovers
from scripts.soak.__main__ import MIN_JOBS, conclude
from scripts.soak.faults import plan_faults
from scripts.soak.record import Fault, Record, Stored
from scripts.soak.run import soak
from scripts.soak.workload import MIX, Kind, plan_jobs
from splitter.dev.process import Process
from tests.support.waiting import has_ended, until

# The soak has a time limit of its own, which must come first.
pytestmark = [pytest.mark.xdist_group("soak"), pytest.mark.timeout(480)]


@pytest.fixture(scope="module")
def soaked(tmp_path_factory):
    before = set(psutil.Process().children(recursive=True))
    record = soak(1, MIN_JOBS, tmp_path_factory.mktemp("soak"))
    assert set(psutil.Process().children(recursive=True)) <= before
    return record


@pytest.fixture
def record(soaked):
    return copy.deepcopy(soaked)


def test_the_service_comes_through(record, tmp_path, capsys):
    assert conclude(record, tmp_path, 1) == 0, capsys.readouterr().out
    assert sum(job.batch is None for job in record.confirmed.values()) == MIN_JOBS + 2 * len(Fault)
    assert len(checks.whole_results(of(record, Kind.LARGE_DOWNLOADED))[1]) > 1
    assert {"worker_crashed", "source_unavailable", "callback_timeout"} <= record.failed_attempts.keys()


def test_a_breach_is_named_and_fails_the_command(record, tmp_path, capsys):
    record.dead_letters = 2
    assert conclude(record, tmp_path, 1) == 1
    assert "dead letters: 2" in capsys.readouterr().out and tmp_path.exists()


def job_of(record, kind):
    return next(job for job in record.confirmed.values() if job.kind is kind)


def of(record, kind=Kind.INLINE):
    return record.deliveries[job_of(record, kind).id]


def keep(deliveries, wanted):
    deliveries[:] = [delivery for delivery in deliveries if wanted(delivery.body)]


def rewrite(deliveries, **fields):
    for delivery in deliveries:
        delivery.body.update(fields)


def add_another(deliveries, message_id=None, **fields):
    first = deliveries[0]
    deliveries.append(first._replace(message_id=message_id or first.message_id, body=first.body | fields))


def ignore_resubmit(record):
    del of(record, Kind.SENT_AGAIN)[1:]


def store(record, status):
    record.stored[job_of(record, Kind.INLINE).id] = Stored(status, 1)


def spare(record, fault, **fields):
    record.strikes = [hit._replace(**fields) if hit.fault is fault else hit for hit in record.strikes]


def grow(record):
    record.memory = [record.memory[0] + n * checks.MAX_GROWTH_BYTES for n in range(len(record.memory))]


CRASHED = {"status": "failed", "error": {"code": "worker_crashed"}}
DOCTORINGS = {
    checks.unanswered: {
        "a lost result": lambda r: r.deliveries.pop(job_of(r, Kind.INLINE).id),
        "a lost part": lambda r: keep(of(r, Kind.LARGE_INLINE), lambda part: part["part"] != 2),
        "a lost rejection": lambda r: keep(of(r, Kind.ID_REUSED), lambda part: part["revision"]),
        "a rejection alone": lambda r: keep(of(r, Kind.ID_REUSED), lambda part: not part["revision"]),
        "an ignored resubmit": ignore_resubmit,
    },
    checks.wrong_results: {
        "a job that failed for a fault": lambda r: rewrite(of(r, Kind.WITNESS), **CRASHED),
        "an ignored cancel": lambda r: rewrite(of(r, Kind.CANCELLED_BEHIND), status="succeeded"),
        "the wrong error": lambda r: rewrite(of(r, Kind.MISSING), **CRASHED),
        "a stored bad request": lambda r: rewrite(of(r, Kind.UNKNOWN_RULE), revision=1),
        "another's chunks": lambda r: rewrite(of(r), chunks=of(r, Kind.ENCODED)[0].body["chunks"]),
        "a lost chunk": lambda r: of(r)[0].body["chunks"].pop(),
        "a wrong offset": lambda r: of(r)[0].body["chunks"][0].update(start=1),
        "a wrong count": lambda r: rewrite(of(r), chunk_count=99),
        "another text": lambda r: rewrite(of(r), text="Another."),
        "a wrong summary": lambda r: of(r, Kind.ITEMS)[0].body["output"]["failures"].pop(),
        "a file of no batch": lambda r: rewrite(of(r, Kind.IN_A_FOLDER), batch=None),
        "a step run twice": lambda r: of(r, Kind.REVIEWED)[0].body["output"].append("again"),
        "a lost extra": lambda r: of(r, Kind.REVIEWED)[0].body["chunks"][0].pop("extra"),
        "lost metadata": lambda r: rewrite(of(r), metadata={}),
        "another's queue": lambda r: of(r).append(of(r)[0]._replace(queue_of="stranger")),
        "a result of no job": lambda r: r.deliveries.update(stray=of(r)),
    },
    checks.second_results: {
        "another body": lambda r: add_another(of(r), attempts=99),
        "another message id": lambda r: add_another(of(r), "other-1"),
        "another revision": lambda r: add_another(of(r), "other-1", revision=2),
    },
    checks.disagreements: {
        "another status": lambda r: store(r, "cancelled"),
        "a lost row": lambda r: r.stored.popitem(),
        "a row of no job": lambda r: r.stored.update(stray=Stored("succeeded", 1)),
    },
    checks.leftovers: {
        "a live job": lambda r: store(r, "suspended"),
        "an unsent part": lambda r: setattr(r, "unsent_parts", 1),
        "an unread message": lambda r: setattr(r, "unread_messages", 1),
        "a dead letter": lambda r: setattr(r, "dead_letters", 1),
    },
    checks.orphans: {"an orphan": lambda r: r.orphans.append(1234)},
    checks.memory_growth: {"a leak": grow, "no samples": lambda r: r.memory.clear()},
    checks.idle_faults: {
        "a fault left out": lambda r: r.strikes.pop(),
        "an outage with no jobs": lambda r: spare(r, Fault.KILL_BROKER, unanswered=0),
        "a stall that lost no lease": lambda r: spare(r, Fault.STALL_INSTANCE, witnesses_rerun=False),
    },
    checks.mishaps: {
        "a wait that ran out": lambda r: r.mishaps.append("waited"),
        "an internal error": lambda r: r.failed_attempts.update(["internal"]),
    },
}


@pytest.mark.parametrize(
    ("check", "doctor"),
    [
        pytest.param(check, doctor, id=name)
        for check in checks.CHECKS.values()
        for name, doctor in DOCTORINGS[check].items()
    ],
)
def test_a_check_notices(record, check, doctor):
    before = list(check(record))
    doctor(record)
    assert set(check(record)) - set(before)


def test_a_burst_or_a_warm_up_is_no_leak():
    samples = [50, 70, 90, 90, 91, 90, 91, 300, 90]
    assert not list(checks.memory_growth(Record(memory=[sample * checks.MiB for sample in samples])))


def test_an_error_in_a_log_is_a_mishap(tmp_path):
    (tmp_path / "elder-1.log").write_text("12:00 INFO    succeeded\n12:01 ERROR   the relay loop died\n")
    leftovers.read_logs(record := Record(), tmp_path)
    assert record.mishaps == ["elder-1.log: 12:01 ERROR   the relay loop died"]


async def test_a_child_that_outlives_its_parent_is_recorded_and_then_ended(tmp_path, monkeypatch):
    careless = [sys.executable, "-c", "import os, signal; os.fork(); signal.pause()"]
    monkeypatch.setattr(deployment, "Process", lambda _, log, env: Process(careless))
    monkeypatch.setattr(deployment, "ORPHAN_S", 0.1)
    instance = deployment.Instance("careless", {}, tmp_path, record := Record())
    instance.start()
    [child] = until(instance.process.children)
    await instance.end(signal.SIGKILL)
    assert record.orphans == [child.pid]
    until(lambda: has_ended(child))


@pytest.mark.parametrize("seed", range(20))
def test_a_seed_decides_a_plan_that_has_every_kind_of_job_and_fault(seed):
    jobs, faults = plan_jobs(random.Random(seed), MIN_JOBS), plan_faults(random.Random(seed), MIN_JOBS)
    assert (jobs, faults) == (plan_jobs(random.Random(seed), MIN_JOBS), plan_faults(random.Random(seed), MIN_JOBS))
    assert ({job.kind for job in jobs}, set(faults)) == (set(MIX), set(Fault))
