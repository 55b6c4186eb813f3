"""The ways back to `wait` that no run decides."""

from collections.abc import Collection, Mapping

from sqlalchemy import text

from splitter.jobs.job import Event, NewJob, Run, Status
from splitter.jobs.tokens import Token
from splitter.store.database import Database
from splitter.store.rows import FIRST_DUE_AT, FIRST_STATUS, SUBMITTED, submitted_arrays, to_arrays
from splitter.store.transitions.history import noting

BATCH = 500

_TO_WAIT = "status = 'wait', due_at = null, aged_at = now()"

# What a job that had ended starts from when it runs again.
AFRESH = """run = jobs.run + 1, attempts = 0, failures = 0, secret = gen_random_uuid(), answered = false,
    instance = null, error_code = null, result = null, aged_at = now(), started_at = null,
    step = 0, first_task_type = null, earlier_failures = 0, suspension = 0, checkpoint = null"""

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


_AWAITS_THE_ANSWER = """id = :id and run = :run and status = :status
    and suspension + cast(answered as int) = :suspension and early_answer is null"""
_NOTE_THE_ANSWER = noting(f"'{Event.ANSWERED}'", "taken")

# The answer to a plain token goes where an instance of the first release would look for it.
_RESUME = text(f"""
    with taken as (
        update jobs set {_TO_WAIT}, priority = least(priority + 1, 9), suspension = :suspension, answered = true,
            answer = case when not :is_plain then cast(:answer as bytea) end
        where {_AWAITS_THE_ANSWER}
        returning *
    ), noted as ({_NOTE_THE_ANSWER}), shared as (
        insert into conversions (job, revision, answer) select id, revision, :answer from taken where :is_plain
        on conflict (job, revision) do update set answer = excluded.answer
    )
    select id from taken
""")

_HOLD = text(f"""
    with taken as (
        update jobs set early_answer = :answer where {_AWAITS_THE_ANSWER}
        returning id, revision, step, attempts, suspension + cast(answered as int) as suspension, task_type, instance,
            queued_at, started_at
    ), noted as ({_NOTE_THE_ANSWER})
    select id from taken
""")


async def resume(database: Database, seen: Run, status: Status, token: Token, answer: bytes) -> bool:
    """False if the job has moved since it was seen. A run that is under way is fenced out."""
    fence = {"id": seen[0], "run": seen[1], "status": status, "suspension": token.suspension}
    return bool(await database.run(_RESUME, **fence, is_plain=token.is_plain, answer=answer))


async def hold_answer(database: Database, seen: Run, status: Status, token: Token, answer: bytes) -> bool:
    """As `resume`, but the job stays as it is until it suspends."""
    fence = {"id": seen[0], "run": seen[1], "status": status, "suspension": token.suspension}
    return bool(await database.run(_HOLD, **fence, answer=answer))


_HASTEN = text(f"""
    with taken as (
        update jobs set {_TO_WAIT}, priority = coalesce(cast(:priority as smallint), priority),
            queued_at = least(queued_at, now())
        where id = any(cast(:ids as bigint[])) and status = :status and (status <> 'running' or due_at < now())
        returning *
    ), noted as ({noting(f"'{Event.REQUEUED}'", "taken where :status <> 'wait'")})
    select id from taken
""")


async def hasten(database: Database, ids: Collection[int], status: Status, priority: int | None = None) -> int:
    """Takes those of the jobs that still have this live status, but none with a live lease."""
    return len(await database.run(_HASTEN, ids=ids, status=status, priority=priority))


_REVIVE = text(f"""
    update jobs set {AFRESH}, status = 'wait', queued_at = now(), revision = revision + 1, finished_at = null,
        task_type = coalesce(first_task_type, task_type), priority = coalesce(cast(:priority as smallint), priority)
    where id = any(cast(:ids as bigint[])) and status = :status and task_type is not null
    returning id
""")


async def revive(database: Database, ids: Collection[int], status: Status, priority: int | None = None) -> int:
    """Begins the next revision of those of the jobs that still have this status: `failed` or `cancelled`."""
    return len(await database.run(_REVIVE, ids=ids, status=status, priority=priority))


_REPLACE = text(f"""
    with replaced as (
        update jobs set {AFRESH}, task_type = submitted.task_type, priority = submitted.priority,
            queued_at = greatest(now(), run_at), revision = revision + cast(not :as_cancelled as int),
            status = case when :as_cancelled then 'cancelled' else {FIRST_STATUS} end,
            due_at = case when not :as_cancelled then {FIRST_DUE_AT} end,
            finished_at = case when :as_cancelled then now() end
        from {SUBMITTED} join unnest(cast(:id as bigint[]), cast(:run as int[])) with ordinality
            as seen (seen_id, seen_run, position) using (position)
        where id = any(cast(:id as bigint[])) and id = seen_id and run = seen_run
        returning id, fingerprint, terms, source, inputs
    )
    insert into requests (job, fingerprint, terms, source, inputs) table replaced
    on conflict (job) do update
        set fingerprint = excluded.fingerprint, terms = excluded.terms, source = excluded.source,
            inputs = excluded.inputs
    returning job
""")


async def replace(database: Database, jobs: Mapping[Run, NewJob], *, as_cancelled: bool) -> set[int]:
    """Puts submits in the places of failed jobs or, `as_cancelled`, of placeholders.

    Gives the ids of those that had not changed since they were read.
    """
    arrays = to_arrays(("id", "run"), jobs) | submitted_arrays(jobs.values())
    return {row.job for row in await database.run(_REPLACE, **arrays, as_cancelled=as_cancelled)}
