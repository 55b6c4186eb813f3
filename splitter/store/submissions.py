"""Storing submitted jobs."""

from collections.abc import Sequence
from enum import Enum, auto

from sqlalchemy import text

from splitter.jobs import states
from splitter.jobs.job import ENDED, NewJob, Status
from splitter.store import outbox, transitions
from splitter.store.database import Database, Row
from splitter.store.rows import find_row, to_arrays, to_job


class Reception(Enum):
    """What became of a submit."""

    STORED = auto()
    REPEATED = auto()  # the same job is under way, or its result goes out again
    CANCELLED = auto()  # its cancel had come first
    CONFLICT = auto()  # another job has its id


_INSERT = text("""
    with submitted as (
        select * from unnest(
            cast(:business as text[]), cast(:job_id as text[]), cast(:task_type as text[]), cast(:priority as int[]),
            cast(:fingerprint as bytea[]), cast(:terms as bytea[]), cast(:source as bytea[]),
            cast(:inputs as bytea[])
        ) as submitted (business, job_id, task_type, priority, fingerprint, terms, source, inputs)
    ), stored as (
        insert into jobs (business, job_id, task_type, priority, status)
        select business, job_id, task_type, priority, 'wait' from submitted
        on conflict (business, job_id) do nothing
        returning id, business, job_id
    ), kept as (
        insert into requests (job, fingerprint, terms, source, inputs)
        select id, fingerprint, terms, source, inputs from stored join submitted using (business, job_id)
    )
    select business, job_id from stored
""")
_COLUMNS = ("business", "job_id", "task_type", "priority", "fingerprint", "terms", "source", "inputs")


async def submit(database: Database, jobs: Sequence[NewJob]) -> list[Reception]:
    """One statement stores all that are new. Those with a used id then follow, one by one and in order."""
    firsts = {(job.business, job.job_id): job for job in reversed(jobs)}
    stored = await _insert(database, [job for job in jobs if firsts[job.business, job.job_id] is job])
    receptions = []
    for job in jobs:
        is_new = (job.business, job.job_id) in stored
        stored.discard((job.business, job.job_id))
        receptions.append(Reception.STORED if is_new else await _resubmit(database, job))
    return receptions


async def _insert(database: Database, jobs: Sequence[NewJob]) -> set[tuple[str, str]]:
    rows = await database.run(_INSERT, **to_arrays(_COLUMNS, map(_record, jobs)))
    return {(row[0], row[1]) for row in rows}


def _record(job: NewJob) -> tuple[object, ...]:
    spec = job.spec.encode()
    return job.business, job.job_id, job.task_type, job.priority, job.fingerprint, spec, job.source, job.inputs


async def _resubmit(database: Database, job: NewJob) -> Reception:
    """Looks again whenever the stored job changes between our read and our write."""
    while True:
        old = await find_row(database, job.business, job.job_id)
        if old is None:  # retention has just removed it
            if await _insert(database, [job]):
                return Reception.STORED
        elif reception := await _settle_with_stored(database, job, old):
            return reception


async def _settle_with_stored(database: Database, job: NewJob, old: Row) -> Reception | None:
    if old.terms is None:
        await transitions.replace(database, (old.id, old.run), job, Status.CANCELLED, revision=1)
        return None
    if old.status == Status.CANCELLED and old.result is None:  # a placeholder that has its job now
        return Reception.CANCELLED if await transitions.apply(database, [states.cancel(to_job(old))]) else None
    if old.status == Status.FAILED:
        replaced = await transitions.replace(database, (old.id, old.run), job, Status.WAIT, old.revision + 1)
        return Reception.STORED if replaced else None
    if old.fingerprint != job.fingerprint:
        return Reception.CONFLICT
    if old.status in ENDED and not await outbox.repeat(database, old.id, old.result, job.spec):
        return None
    return Reception.REPEATED
