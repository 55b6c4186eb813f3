"""What an operator does to one job. Unlike a business, an operator hears when there was nothing to do."""

from sqlalchemy import text

from splitter.jobs.states import Move
from splitter.store import cancels
from splitter.store.database import Database
from splitter.store.operators.history import NoSuchJobError
from splitter.store.operators.requeue import HASTEN, REVIVE
from splitter.store.rows import find_row


class WrongStatusError(Exception):
    """The job's status does not allow this. The message says which it is."""


_JOB = "business = :business and job_id = :job_id and task_type is not null"
_REVIVE = text(f"update jobs set {REVIVE} where {_JOB} and status in ('failed', 'cancelled') returning id")
_HASTEN = text(f"update jobs set {HASTEN}, aged_at = now() where {_JOB} and status = 'retry_wait' returning id")


async def retry(database: Database, business: str, job_id: str) -> None:
    """Runs a failed or cancelled job afresh, or ends a job's back-off."""
    for statement in _HASTEN, _REVIVE:
        if await database.run(statement, business=business, job_id=job_id):
            return
    raise await _refusal(database, business, job_id, "only a failed, cancelled or retry_wait job can be retried")


async def cancel(database: Database, business: str, job_id: str) -> Move:
    if move := await cancels.cancel(database, business, job_id):
        return move
    raise await _refusal(database, business, job_id, "a job that has ended cannot be cancelled")


async def _refusal(database: Database, business: str, job_id: str, rule: str) -> Exception:
    row = await find_row(database, business, job_id)
    if row is None:
        return NoSuchJobError(business, job_id)
    if row.terms is None:
        return WrongStatusError(f"{business} has no job {job_id}: only a cancel has come for that id")
    return WrongStatusError(f"the status of {job_id} is {row.status}, and {rule}")
