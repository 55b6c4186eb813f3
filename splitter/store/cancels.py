"""Cancelling jobs, in whatever status they are."""

from collections.abc import Collection

from sqlalchemy import text

from splitter.jobs import states
from splitter.jobs.batch import PAGE_FILES
from splitter.jobs.job import LIVE, Job, JobAddress
from splitter.jobs.states import Move
from splitter.store import batches, transitions
from splitter.store.database import Database
from splitter.store.rows import JOB_COLUMNS, address_arrays, find_rows, to_job

_PLACEHOLDERS = text("""
    insert into jobs (business, job_id, status, priority, finished_at)
    select *, 'cancelled', 0, now() from unnest(cast(:business as text[]), cast(:job_id as text[]))
    on conflict do nothing
""")

# A batch's jobs that have no result, those that are at work before those that wait.
_OPEN_JOBS = text(f"""
    select {JOB_COLUMNS} from (
        select * from jobs where batch = :id and result is null and (status = 'cancelled' or not :only_cancelled)
        order by batch, result, status limit {PAGE_FILES}
    ) as jobs cross join lateral (select * from requests where job = jobs.id limit 1) as requests
    where (select revision from jobs where id = :id) = :revision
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
    for batch in [move.job for move in written if move.job.spec.is_batch]:
        written += await cancel_more_of(database, batch)
    return written


async def cancel_more_of(database: Database, batch: Job) -> list[Move]:
    """Cancels a page of a cancelled batch's jobs, and leaves any others to its next look."""
    found, written = await _cancel_page(database, batch, only_cancelled=False)
    if len(written) == found < PAGE_FILES:
        await batches.close_batch(database, batch)
    else:
        await batches.look_again(database, batch.id)
    return written


async def answer_early_cancels_of(database: Database, batch: Job) -> list[Move]:
    """Gives a result to each of the batch's jobs that was cancelled on arrival."""
    return (await _cancel_page(database, batch, only_cancelled=True))[1]


async def _cancel_page(database: Database, batch: Job, only_cancelled: bool) -> tuple[int, list[Move]]:
    rows = await database.run(_OPEN_JOBS, id=batch.id, revision=batch.revision, only_cancelled=only_cancelled)
    return len(rows), await transitions.apply(database, [states.cancel(to_job(row)) for row in rows])


async def cancel_now_or_on_arrival(database: Database, addresses: Collection[JobAddress]) -> list[Move]:
    """A cancel may overtake its job, when two instances take them. A placeholder then waits for the job."""
    await database.run(_PLACEHOLDERS, **address_arrays(addresses))
    return await cancel(database, addresses)
