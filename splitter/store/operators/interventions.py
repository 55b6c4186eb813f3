"""What an operator does to one job. Unlike a business, an operator hears when there was nothing to do."""

from splitter.jobs.job import Status
from splitter.jobs.states import Move
from splitter.store import cancels, erasure, transitions
from splitter.store.database import Database
from splitter.store.operators.history import NoSuchJobError
from splitter.store.rows import find_row


class WrongStatusError(Exception):
    """The job's status does not allow this. The message says which it is."""


async def retry(database: Database, business: str, job_id: str) -> None:
    """Runs a failed or cancelled job afresh, or ends a job's wait for its time."""
    if row := await find_row(database, business, job_id):
        if row.status == Status.RETRY_WAIT and await transitions.hasten(database, [row.id], row.status):
            return
        if row.status in (Status.FAILED, Status.CANCELLED) and await transitions.revive(database, [row.id], row.status):
            return
    raise await _refusal(database, business, job_id, "only a failed, cancelled or retry_wait job can be retried")


async def cancel(database: Database, business: str, job_id: str) -> Move:
    if moves := await cancels.cancel(database, [(business, job_id)]):
        return moves[0]
    raise await _refusal(database, business, job_id, "a job that has ended cannot be cancelled")


async def forget(database: Database, business: str, job_id: str) -> None:
    if not await erasure.forget(database, [(business, job_id)], in_full=True):
        raise NoSuchJobError(business, job_id)


async def _refusal(database: Database, business: str, job_id: str, rule: str) -> Exception:
    row = await find_row(database, business, job_id)
    if row is None:
        return NoSuchJobError(business, job_id)
    if row.terms is None:
        return WrongStatusError(f"{business} has no job {job_id}: only a cancel has come for that id")
    return WrongStatusError(f"the status of {job_id} is {row.status}, and {rule}")
