"""Cancelling jobs, in whatever status they are."""

from collections.abc import Collection

from sqlalchemy import text

from splitter.jobs import states
from splitter.jobs.job import LIVE, JobAddress
from splitter.jobs.states import Move
from splitter.store import transitions
from splitter.store.database import Database
from splitter.store.rows import address_arrays, find_rows, to_job

_PLACEHOLDERS = text("""
    insert into jobs (business, job_id, status, priority, finished_at)
    select *, 'cancelled', 0, now() from unnest(cast(:business as text[]), cast(:job_id as text[]))
    on conflict do nothing
""")


async def cancel(database: Database, addresses: Collection[JobAddress]) -> list[Move]:
    """Gives a move for each job that was live. Its instance stops the work when the lease's renewal is refused."""
    written: list[Move] = []
    left = set(addresses)
    while left:  # again for those that moved between our read and our write
        live = {address: row for address, row in (await find_rows(database, left)).items() if row.status in LIVE}
        if live:
            written += await transitions.apply(database, [states.cancel(to_job(row)) for row in live.values()])
        left = live.keys() - {(move.job.business, move.job.job_id) for move in written}
    return written


async def cancel_now_or_on_arrival(database: Database, addresses: Collection[JobAddress]) -> list[Move]:
    """A cancel may overtake its job, when two instances take them. A placeholder then waits for the job."""
    await database.run(_PLACEHOLDERS, **address_arrays(addresses))
    return await cancel(database, addresses)
