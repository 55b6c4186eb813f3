"""What is kept of a batch beside its job, from when its files have been listed.

Its jobs only point to it. Nothing is counted as they end, so they cost what other jobs do and share no row to wait for.
Instead, some instance *looks* at the batch every so often, for as long as it is open.
"""

from typing import NamedTuple

from sqlalchemy import text

from splitter.jobs.batch import FailedFile, Tally
from splitter.jobs.job import Job
from splitter.store.database import Database, Row
from splitter.store.rows import JOB_COLUMNS, to_job

LOOKS = 250  # in one statement
_GAP_S = 0.2  # before the next look
_GAP_S_PER_JOB = 30e-6  # and more for each live job, so that counting them takes a hundredth of the time at most


class Look(NamedTuple):
    id: int
    job: Job | None  # None if it has been forgotten
    files: int
    unstarted: int
    percent: int  # as last told
    live: int  # these two are counted only while it is suspended and all its files have started
    early_cancels: int  # jobs whose cancel came before them, and that have no result yet
    must_wait: bool  # its business's forgotten jobs, whose ids it may need, are still being erased


_OPEN = text("""
    insert into batches (job, business, revision, files, unstarted)
    select id, business, revision, :files, :files from jobs
    where id = :id and run = :run and status = 'running' for share
    on conflict (job) do update set revision = excluded.revision, files = :files, unstarted = :files,
        percent = default, clash_count = default, clashes = default, look_at = default
""")

_LOOK = text(f"""
    with due as (
        select job from batches where look_at <= now() order by look_at limit {LOOKS} for update skip locked
    ), seen as (
        select job, files, unstarted, percent, counted.*,
            (select true from batches where business = batch.business and forgotten limit 1) is true as must_wait
        from batches as batch cross join lateral (
            select count(*) as live, count(*) filter (where status = 'cancelled') as early_cancels from jobs
            where jobs.batch = batch.job and result is null
                and unstarted = 0 and (select status from jobs where id = batch.job) = 'suspended'
        ) as counted
        where job = any(array(table due))
    ), put_off as (
        update batches set look_at = now() + make_interval(secs => {_GAP_S} + {_GAP_S_PER_JOB} * live)
        from seen where batches.job = any(array(table due)) and batches.job = seen.job
    )
    select batch.*, seen.* from seen left join lateral (
        select {JOB_COLUMNS} from jobs join requests on requests.job = seen.job where jobs.id = seen.job limit 1
    ) as batch on true
""")

_LOOK_AGAIN = text("update batches set look_at = now() where job = :id")
_CLOSE = text(
    "update batches set look_at = null, unstarted = 0 where job = :id and revision <= :revision and not forgotten"
)
_SET_PERCENT = text("update batches set percent = :percent where job = :id and percent <> :percent returning job")

_TALLY = text("""
    select files, unstarted, clash_count, clashes, counted.* from batches cross join lateral (
        select count(*) as jobs, count(*) filter (where result is null) as live,
            count(*) filter (where status = 'succeeded') as succeeded,
            count(*) filter (where status = 'failed') as failed
        from jobs where batch = :id
    ) as counted
    where job = :id
""")

_FAILURES = text("""
    with failed as materialized (select id, job_id, revision from jobs where batch = :id and status = 'failed')
    select job_id, code, message from (table failed order by id limit :most) as first cross join lateral (
        select code, message from failures where job = first.id and revision = first.revision
        order by attempt desc limit 1
    ) as last
    order by id
""")


async def open_batch(database: Database, batch: Job, files: int) -> None:
    """Comes before the suspension, so that no batch is suspended with nobody to look at it."""
    await database.run(_OPEN, id=batch.id, run=batch.run, files=files)


async def look(database: Database) -> list[Look]:
    """At the batches that have gone longest without. Other instances leave them alone for a moment."""
    return [_to_look(row) for row in await database.run(_LOOK)]


def _to_look(row: Row) -> Look:
    return Look(row.job, None if row.id is None else to_job(row), *row[-6:])


async def look_again(database: Database, id: int) -> None:
    await database.run(_LOOK_AGAIN, id=id)


async def close_batch(database: Database, batch: Job) -> None:
    """It has ended, and needs no more looks unless a later revision has opened it again."""
    await database.run(_CLOSE, id=batch.id, revision=batch.revision)


async def set_percent(database: Database, id: int, percent: int) -> bool:
    """Whether that is news."""
    return bool(await database.run(_SET_PERCENT, id=id, percent=percent))


async def tally(database: Database, id: int, most_failures: int) -> Tally | None:
    """How the batch's jobs stand now, or None if it has never been listed. A forgotten job counts as cancelled."""
    if not (rows := await database.run(_TALLY, id=id)):
        return None
    [row] = rows
    failures = [FailedFile(*failure) for failure in await database.run(_FAILURES, id=id, most=most_failures)]
    failures += [FailedFile(job_id, "duplicate_job_id", "another job has this id") for job_id in row.clashes]
    total = max(row.files, row.jobs + row.clash_count)  # a retry may find that a file has gone, whose job remains
    failed = row.failed + row.clash_count
    cancelled = max(total - row.succeeded - failed - row.live - row.unstarted, 0)
    return Tally(total, row.succeeded, failed, cancelled, failures[:most_failures])
