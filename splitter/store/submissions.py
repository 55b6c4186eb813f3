"""Storing submitted jobs, a batch at a time."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from enum import Enum, auto

from sqlalchemy import text

from splitter.jobs import states
from splitter.jobs.job import ENDED, Event, JobAddress, NewJob, Status
from splitter.store import erasure, outbox, transitions
from splitter.store.database import Database, Row
from splitter.store.rows import (
    ADDRESSED,
    FIRST_DUE_AT,
    FIRST_STATUS,
    SUBMITTED,
    address_arrays,
    find_rows,
    submitted_arrays,
    to_job,
)
from splitter.store.transitions.history import noting


class Reception(Enum):
    """What became of a submit."""

    STORED = auto()
    REPEATED = auto()  # the same job is under way, or its result goes out again
    CANCELLED = auto()  # its cancel had come first
    CONFLICT = auto()  # another job has its id
    NO_ROOM = auto()  # its business has too many jobs waiting


class _Write(Enum):
    INSERT = auto()
    REPLACE = auto()  # a failed job
    RESEND = auto()  # an ended job's result
    FILL = auto()  # a placeholder, which the next round cancels
    CANCEL = auto()
    ERASE = auto()  # a job of a forgotten batch, whose turn to go had not come


_AFTER = {
    _Write.INSERT: Reception.STORED,
    _Write.REPLACE: Reception.STORED,
    _Write.RESEND: Reception.REPEATED,
    _Write.CANCEL: Reception.CANCELLED,
}

_INSERT = text(f"""
    with submitted as (
        select * from {SUBMITTED}
    ), stored as (
        insert into jobs (business, job_id, task_type, priority, status, due_at, queued_at)
        select business, job_id, task_type, priority, {FIRST_STATUS}, {FIRST_DUE_AT}, greatest(now(), run_at)
        from submitted
        on conflict (business, job_id) do nothing
        returning id, business, job_id
    ), kept as (
        insert into requests (job, fingerprint, terms, source, inputs)
        select id, fingerprint, terms, source, inputs from stored join submitted using (business, job_id)
    )
    select business, job_id from stored
""")

# A statement of its own, which costs other jobs nothing. Without it, a job seems to have been accepted at its `run_at`.
_SCHEDULED = f"(select jobs.* from {ADDRESSED}) as jobs where status = 'retry_wait' and attempts = 0"
_NOTE_SCHEDULED = text(noting(f"'{Event.SCHEDULED}'", f"{_SCHEDULED} for key share"))

# By the indexes of waiting jobs and of those that are for later.
_NOT_STARTED = text("""
    select business, (
        select count(*) from (
            select from unnest(cast(:task_types as text[])) as lane, generate_series(0, 9) as level
            cross join lateral (
                select from jobs
                where status = 'wait' and task_type = lane and priority = level and business = asked.business
                    and attempts = 0
                order by queued_at, id limit most
            ) as waiting
            union all
            (select from jobs where status = 'retry_wait' and attempts = 0 and business = asked.business limit most)
            limit most
        ) as found
    ) as jobs
    from unnest(cast(:business as text[]), cast(:most as bigint[])) as asked (business, most)
""")


async def count_not_started(database: Database, most: Mapping[str, int], task_types: Collection[str]) -> dict[str, int]:
    """Counts each business's jobs only up to so many."""
    rows = await database.run(_NOT_STARTED, business=list(most), most=list(most.values()), task_types=list(task_types))
    return {row.business: row.jobs for row in rows}


async def submit(database: Database, jobs: Sequence[NewJob], room: Mapping[str, int] | None = None) -> list[Reception]:
    """`room` is how many more jobs each business with a limit may add.

    It goes in rounds. Each reads the stored jobs, decides on every submit that is left, and makes one statement of
    each kind of write. A submit is left for the next round if its write lost a race, or an earlier submit writes to
    its job. The first round skips the read where it can, so a batch of new jobs takes one statement.
    """
    room = dict(room or {})
    receptions: dict[int, Reception] = {}
    must_read = any(room.get(name, count) < count for name, count in Counter(job.business for job in jobs).items())
    while left := {index: job for index, job in enumerate(jobs) if index not in receptions}:
        stored = await find_rows(database, (job.address for job in left.values())) if must_read else {}
        receptions |= await _round(database, left, stored, room)
        must_read = True
    if later := [job.address for index, job in enumerate(jobs) if job.run_at and receptions[index] is Reception.STORED]:
        await database.run(_NOTE_SCHEDULED, **address_arrays(later))
    return [receptions[index] for index in range(len(jobs))]


async def _round(
    database: Database, jobs: Mapping[int, NewJob], stored: Mapping[JobAddress, Row], room: dict[str, int]
) -> dict[int, Reception]:
    receptions = {}
    writes: defaultdict[_Write, dict[int, NewJob]] = defaultdict(dict)
    planned: dict[JobAddress, _Write] = {}
    unclaimed = room.copy()
    for index, job in jobs.items():
        decision = _decide(job, stored.get(job.address), has_room=unclaimed.get(job.business, 1) > 0)
        if job.address in planned and not (planned[job.address] is decision is _Write.RESEND):
            continue
        if isinstance(decision, Reception):
            receptions[index] = decision
        else:
            planned[job.address], writes[decision][index] = decision, job
            _use_room(unclaimed, job, decision)
    for write, batch in writes.items():
        written = await _write(database, write, {job.address: job for job in batch.values()}, stored)
        for index, job in batch.items():
            if job.address in written and write in _AFTER:
                receptions[index] = _AFTER[write]
                _use_room(room, job, write)
    return receptions


def _decide(job: NewJob, old: Row | None, has_room: bool) -> Reception | _Write:
    if old is None:
        return _Write.INSERT if has_room else Reception.NO_ROOM
    if old.is_forgotten:
        return _Write.ERASE
    if old.terms is None:
        return _Write.FILL
    if old.status == Status.CANCELLED and old.result is None:
        return _Write.CANCEL
    is_repeat = old.fingerprint == job.fingerprint
    if old.status == Status.FAILED:
        return _Write.REPLACE if has_room or is_repeat else Reception.NO_ROOM
    if not is_repeat:
        return Reception.CONFLICT
    return _Write.RESEND if old.status in ENDED else Reception.REPEATED


def _use_room(room: dict[str, int], job: NewJob, write: _Write) -> None:
    if job.business in room and _AFTER.get(write) is Reception.STORED:
        room[job.business] -= 1


async def _write(
    database: Database, write: _Write, jobs: Mapping[JobAddress, NewJob], stored: Mapping[JobAddress, Row]
) -> set[JobAddress]:
    """Gives those that were written."""
    if write is _Write.INSERT:
        return {(row[0], row[1]) for row in await database.run(_INSERT, **submitted_arrays(jobs.values()))}
    if write is _Write.ERASE:
        await erasure.erase(database, [stored[address].id for address in jobs])
        return set(jobs)
    pairs = [(stored[address], job) for address, job in jobs.items()]
    if write is _Write.RESEND:
        ids = await outbox.repeat(database, [(old.id, old.result, job.spec) for old, job in pairs])
    elif write is _Write.CANCEL:
        moves = await transitions.apply(database, [states.cancel(to_job(old)) for old, _ in pairs])
        ids = {move.job.id for move in moves}
    else:
        replacements = {(old.id, old.run): job for old, job in pairs}
        ids = await transitions.replace(database, replacements, as_cancelled=write is _Write.FILL)
    return {job.address for old, job in pairs if old.id in ids}
