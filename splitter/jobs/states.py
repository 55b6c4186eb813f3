"""Where each outcome takes a job. docs/architecture.md has the diagram.

The store writes a `Move` only if the job still has the status and the run that the move was decided on, so of two
moves that race, the first to commit wins.
"""

from dataclasses import dataclass

from splitter.jobs.failure import OUTAGE_RETRIES, OUTAGES, RETRIES, Failure, back_off
from splitter.jobs.job import Job, Status
from splitter.jobs.results import OutboundResult, empty_result


@dataclass(frozen=True, slots=True)
class Move:
    job: Job
    to: Status
    due_in_s: float | None = None  # the time to the retry, or to the callback's deadline
    failure: Failure | None = None  # spends a retry, and goes into the job's history
    result: OutboundResult | None = None


def succeed(job: Job, result: OutboundResult) -> Move:
    return Move(job, Status.SUCCEEDED, result=result)


def fail(job: Job, failure: Failure) -> Move:
    """To a retry while the fault may pass and one is left, else to the end."""
    if failure.retry and _has_a_retry(job, failure.code):
        return Move(job, Status.RETRY_WAIT, back_off(job.failures, failure.retry_after_s), failure)
    return Move(job, Status.FAILED, failure=failure, result=empty_result(job.envelope, Status.FAILED, failure))


def suspend(job: Job, deadline_s: float) -> Move:
    return Move(job, Status.SUSPENDED, deadline_s)


def postpone(job: Job, retry_after_s: float | None) -> Move:
    """The converter is busy, which is no fault of the job."""
    delay_s = back_off(min(job.run - 1, 6)) if retry_after_s is None else back_off(0, retry_after_s)
    return Move(job, Status.RETRY_WAIT, delay_s)


def hand_back(job: Job) -> Move:
    """The instance is stopping, which is no fault of the job."""
    return Move(job, Status.WAIT)


def cancel(job: Job) -> Move:
    return Move(job, Status.CANCELLED, result=empty_result(job.envelope, Status.CANCELLED))


def expire(job: Job) -> Move:
    """The job's lease, or the deadline for its callback, has passed."""
    if job.status is Status.SUSPENDED:
        return fail(job, Failure("callback_timeout", "the converter did not answer in time", retry=True))
    move = fail(job, Failure("worker_crashed", "the instance that ran the job stopped renewing its lease", retry=True))
    # The lease was back-off enough.
    return Move(job, Status.WAIT, failure=move.failure) if move.to is Status.RETRY_WAIT else move


def _has_a_retry(job: Job, code: str) -> bool:
    """The two defaults are counted apart, so that waiting out an outage leaves the retries for a crash."""
    if job.spec.max_retries is not None:
        return job.failures < job.spec.max_retries
    return job.outages < OUTAGE_RETRIES if code in OUTAGES else job.failures - job.outages < RETRIES
