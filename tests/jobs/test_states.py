import json
import uuid
from dataclasses import replace

import pytest

from splitter.jobs import states
from splitter.jobs.failure import PASSING_CODES, Failure, back_off
from splitter.jobs.job import UNREADABLE_SPEC, Job, JobSpec, Status
from splitter.jobs.tokens import make_token, parse_token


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
    assert (result["attempts"], result["error"]) == (attempts, {"code": code, "message": "Why.", "task_type": "split"})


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


def test_each_step_has_its_own_retries():
    job = replace(running(failures=3, max_retries=1), step=1, earlier_failures=3)
    move = states.fail(job, Failure("busy", "", retry=True))
    assert move.to is Status.RETRY_WAIT and move.due_in_s < 1.5
    assert states.fail(replace(job, failures=4), move.failure).to is Status.FAILED


def test_a_token_names_its_job_and_nothing_else_is_a_token():
    job = running()
    text = make_token(job, "split")
    assert text == f"{job.secret.hex}ff" and parse_token(text).is_proved_by(job.secret)
    assert [parse_token(text) for text in ("", "0" * 32, "0" * 64, text + "\n", "٠" * 33)] == [None] * 5


def test_one_token_does_not_give_away_another():
    job = running()
    text = make_token(job, "any")
    assert job.secret.hex not in text and parse_token(text).is_proved_by(job.secret)
    for forged in text.replace("-0-", "-1-"), text.replace("any", "split"), text.partition("-")[0]:
        assert not parse_token(forged).is_proved_by(job.secret)


def test_an_ordinary_spec_has_only_the_keys_of_the_first_release_and_any_spec_may_have_more():
    spec = running().spec
    stored = json.loads(spec.encode())
    assert (
        " ".join(stored) == "rule plan include_text progress timeout_s max_retries metadata correlation_id traceparent"
    )
    assert JobSpec.decode(json.dumps(stored | {"later": 1}).encode()) == spec
    for broken in b"{", b"[]", b"{}", json.dumps(stored | {"timeout_s": "long"}).encode():
        assert JobSpec.decode(broken) is UNREADABLE_SPEC
