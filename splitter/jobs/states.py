"""Where each outcome takes a job. docs/architecture.md has the diagram.

The store writes a `Move` only if the job still has the status and the run that the move was decided on, so of two
moves that race, the first to commit wins.
"""

import math
from dataclasses import dataclass

from splitter.jobs.failure import OUTAGE_RETRIES, OUTAGES, RETRIES, Failure, back_off
from splitter.jobs.job import Event, Job, Status
from splitter.jobs.results import OutboundResult, empty_result

MAX_DELAY_S = 10 * 365 * 86400  # keeps every deadline within PostgreSQL's dates


@dataclass(frozen=True, slots=True)
class Move:
    job: Job
    to: Status
    event: Event | None = None  # for the job's history. A failed attempt and a success are known without one
    due_in_s: float | None = None  # the time to the retry, or to the callback's deadline, which may be infinite
    failure: Failure | None = None  # spends a retry
    result: OutboundResult | None = None
    checkpoint: bytes | None = None  # replaces the job's
    next_task_type: str | None = None  # begins the next step
    suspension: int | None = None  # becomes the job's latest, with no answer yet
    percent: int = 0  # how far the step had come


def succeed(job: Job, result: OutboundResult) -> Move:
    return Move(job, Status.SUCCEEDED, result=result)


def advance(job: Job, checkpoint: bytes) -> Move:
    """To the next step. It skips a suspension, so that a token which this step gave out answers nothing there."""
    return Move(
        job,
        Status.WAIT,
        Event.ADVANCED,
        checkpoint=checkpoint,
        next_task_type=job.spec.then[job.step],
        suspension=job.next_suspension + 1,
    )


def fail(job: Job, failure: Failure, checkpoint: bytes | None = None) -> Move:
    """To a retry while the fault may pass and one is left, else to the end."""
    if failure.retry and _has_a_retry(job, failure.code):
        delay_s = back_off(job.step_failures, failure.retry_after_s)
        return Move(job, Status.RETRY_WAIT, due_in_s=delay_s, failure=failure, checkpoint=checkpoint)
    result = empty_result(job.envelope, Status.FAILED, failure, job.task_type)
    return Move(job, Status.FAILED, Event.FAILED, failure=failure, result=result)


def suspend(job: Job, deadline_s: float, checkpoint: bytes | None = None, percent: int = 0) -> Move:
    """If its answer has come already, the store sends the job on to `wait`."""
    due_in_s = max(deadline_s, 0) if deadline_s <= MAX_DELAY_S else math.inf
    return Move(
        job,
        Status.SUSPENDED,
        Event.SUSPENDED,
        due_in_s,
        checkpoint=checkpoint,
        suspension=job.next_suspension,
        percent=percent,
    )


def snooze(job: Job, seconds: float, checkpoint: bytes | None = None) -> Move:
    if seconds <= 0:
        return Move(job, Status.WAIT, Event.SNOOZED, checkpoint=checkpoint)
    return Move(job, Status.RETRY_WAIT, Event.SNOOZED, min(seconds, MAX_DELAY_S), checkpoint=checkpoint)


def hand_back(job: Job) -> Move:
    """The run was stopped, through no fault of the job."""
    return Move(job, Status.WAIT, Event.HANDED_BACK)


def cancel(job: Job) -> Move:
    return Move(job, Status.CANCELLED, Event.CANCELLED, result=empty_result(job.envelope, Status.CANCELLED))


def expire(job: Job) -> Move:
    """The job's lease, or the deadline for its callback, has passed."""
    if job.status is Status.SUSPENDED:
        return fail(job, Failure("callback_timeout", "no callback came in time", retry=True))
    move = fail(job, Failure("worker_crashed", "the instance that ran the job stopped renewing its lease", retry=True))
    # The lease was back-off enough.
    return Move(job, Status.WAIT, failure=move.failure) if move.to is Status.RETRY_WAIT else move


def _has_a_retry(job: Job, code: str) -> bool:
    """The two defaults are counted apart, so that waiting out an outage leaves the retries for a crash."""
    if job.spec.max_retries is not None:
        return job.step_failures < job.spec.max_retries
    return job.outages < OUTAGE_RETRIES if code in OUTAGES else job.step_failures - job.outages < RETRIES
