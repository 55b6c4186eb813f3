"""The ways back to `wait` that no run decides."""

from collections.abc import Collection
from uuid import UUID

from sqlalchemy import text

from splitter.jobs.job import NewJob, Run, Status
from splitter.store.database import Database
from splitter.store.rows import to_arrays

BATCH = 500

_TO_WAIT = "status = 'wait', due_at = null, aged_at = now()"

# What a job that had ended starts from when it runs again.
_AFRESH = """run = run + 1, attempts = 0, failures = 0, secret = gen_random_uuid(), answered = false, instance = null,
    error_code = null, result = null, queued_at = now(), aged_at = now(), started_at = null"""

_WAKE = text(f"""
    update jobs set {_TO_WAIT}
    where id = any(array(
        select id from jobs where status = 'retry_wait' and due_at <= now()
        order by due_at limit {BATCH} for update skip locked
    ))
    returning id
""")


async def wake_retries(database: Database) -> int:
    """Takes up to a batch of the jobs whose back-off is over."""
    return len(await database.run(_WAKE))


_RELEASE = text("""
    update jobs set status = 'wait', due_at = null
    where status = 'running' and due_at is not null and instance = :instance
        and (id, run) not in (select * from unnest(cast(:id as bigint[]), cast(:run as int[])))
    returning id
""")


async def release_unknown(database: Database, instance: str, known: Collection[Run]) -> int:
    """Hands back, at no cost, jobs that this instance claimed in a commit whose answer it never got."""
    return len(await database.run(_RELEASE, **to_arrays(("id", "run"), known), instance=instance))


# From any live status. An answer may beat the converter's own reply, while the job is still `running`: that run has
# kept the document and has nothing left to do, and its suspension is fenced out.
_RESUME = text(f"""
    with resumed as (
        update jobs set {_TO_WAIT}, answered = true, priority = least(priority + 1, 9)
        where id = :id and secret = :secret and finished_at is null and not answered
        returning id, revision
    )
    insert into conversions (job, revision, answer) select id, revision, :answer from resumed
    on conflict (job, revision) do update set answer = excluded.answer
""")


async def resume(database: Database, id: int, secret: UUID, answer: bytes) -> None:
    """Takes the first answer to a live job. Any other changes nothing."""
    await database.run(_RESUME, id=id, secret=secret, answer=answer)


_HASTEN = text(f"""
    update jobs set {_TO_WAIT}, priority = coalesce(cast(:priority as smallint), priority)
    where id = any(cast(:ids as bigint[])) and status = :status and (status <> 'running' or due_at < now())
    returning id
""")


async def hasten(database: Database, ids: Collection[int], status: Status, priority: int | None = None) -> int:
    """Takes those of the jobs that still have this live status, but none with a live lease."""
    return len(await database.run(_HASTEN, ids=ids, status=status, priority=priority))


_REVIVE = text(f"""
    update jobs set {_AFRESH}, status = 'wait', revision = revision + 1, finished_at = null,
        priority = coalesce(cast(:priority as smallint), priority)
    where id = any(cast(:ids as bigint[])) and status = :status and task_type is not null
    returning id
""")


async def revive(database: Database, ids: Collection[int], status: Status, priority: int | None = None) -> int:
    """Begins the next revision of those of the jobs that still have this status: `failed` or `cancelled`."""
    return len(await database.run(_REVIVE, ids=ids, status=status, priority=priority))


_REPLACE = text(f"""
    with replaced as (
        update jobs set {_AFRESH}, task_type = :task_type, priority = :priority, revision = :revision,
            status = cast(:status as text), finished_at = case when :status = 'cancelled' then now() end
        where id = :id and run = :run
        returning id
    )
    insert into requests (job, fingerprint, terms, source) select id, :fingerprint, :terms, :source from replaced
    on conflict (job) do update set fingerprint = excluded.fingerprint, terms = excluded.terms, source = excluded.source
    returning job
""")


async def replace(database: Database, old: Run, job: NewJob, status: Status, revision: int) -> bool:
    """Puts a submit in the place of an ended job or a placeholder, unless that has changed since it was read."""
    rows = await database.run(
        _REPLACE,
        id=old[0],
        run=old[1],
        status=status,
        revision=revision,
        task_type=job.task_type,
        priority=job.priority,
        fingerprint=job.fingerprint,
        terms=job.spec.encode(),
        source=job.source,
    )
    return bool(rows)
