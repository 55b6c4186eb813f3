import json
import uuid
from dataclasses import replace

import pytest

from splitter.jobs import states
from splitter.jobs.failure import PASSING_CODES, Failure, back_off
from splitter.jobs.job import Job, JobSpec, Status, parse_token


def running(failures=0, max_retries=None, outages=0):
    spec = JobSpec("auto", {}, False, False, 300, max_retries, "{}", None, None)
    return Job(
        255, "crm", "a", "split", Status.RUNNING, 5, 1, 1, failures + 1, failures, uuid.uuid4(), False, spec, outages
    )


@pytest.mark.parametrize(
    ("code", "max_retries", "attempts"),
    [
        ("unreadable", None, 1),
        ("too_large", 9, 1),
        ("timeout", None, 4),
        ("timeout", 0, 1),
        ("source_unavailable", None, 16),
        ("converter_unavailable", None, 16),
        ("source_unavailable", 2, 3),
    ],
)
def test_how_many_attempts_a_fault_gets(code, max_retries, attempts):
    jobs = [running(n, max_retries, outages=n * code.endswith("unavailable")) for n in range(attempts)]
    moves = [states.fail(job, Failure(code, "Why.", retry=code in PASSING_CODES)) for job in jobs]
    assert [move.to for move in moves] == [Status.RETRY_WAIT] * (attempts - 1) + [Status.FAILED]
    result = json.loads(moves[-1].result.body)
    assert (result["attempts"], result["error"]) == (attempts, {"code": code, "message": "Why."})


def test_back_off_doubles_with_jitter_up_to_five_minutes():
    for tries, usual in enumerate([1, 2, 4, 8]):
        delays = {back_off(tries) for _ in range(50)}
        assert len(delays) > 1 and all(0.8 * usual <= delay <= 1.2 * usual for delay in delays)
    assert back_off(10_000) == 300


def test_retry_after_lengthens_a_back_off_up_to_an_hour():
    assert (back_off(0, 40), back_off(0, 1e9), back_off(20, 1)) == (40, 3600, 300)


def test_an_expired_lease_spends_a_retry_and_adds_no_wait():
    move = states.expire(running())
    assert (move.to, move.failure.code) == (Status.WAIT, "worker_crashed")
    assert states.expire(running(max_retries=0)).to is Status.FAILED
    assert states.expire(replace(running(), status=Status.SUSPENDED)).failure.code == "callback_timeout"


def test_a_token_names_its_job_and_nothing_else_is_a_token():
    job = running()
    assert parse_token(job.token) == (job.id, job.secret)
    assert [parse_token(text) for text in ("", "0" * 32, "0" * 64, job.token + "\n", "٠" * 33)] == [None] * 5
