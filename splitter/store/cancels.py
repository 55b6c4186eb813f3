"""Cancelling a job, in whatever status it is."""

from sqlalchemy import text

from splitter.jobs import states
from splitter.jobs.job import LIVE
from splitter.jobs.states import Move
from splitter.store import transitions
from splitter.store.database import Database
from splitter.store.rows import find_row, to_job

_PLACEHOLDER = text("""
    insert into jobs (business, job_id, status, priority, finished_at)
    values (:business, :job_id, 'cancelled', 0, now())
    on conflict do nothing
""")


async def cancel(database: Database, business: str, job_id: str) -> Move | None:
    """None unless a live job was cancelled. Its instance stops the work when the lease's renewal is refused."""
    while (row := await find_row(database, business, job_id)) and row.status in LIVE:
        if written := await transitions.apply(database, [states.cancel(to_job(row))]):
            return written[0]
    return None


async def cancel_now_or_on_arrival(database: Database, business: str, job_id: str) -> Move | None:
    """A cancel may overtake its job, when two instances take them. A placeholder then waits for the job."""
    await database.run(_PLACEHOLDER, business=business, job_id=job_id)
    return await cancel(database, business, job_id)
