"""Writing the moves that `jobs/states.py` decides. The commit that ends a job also puts its result in the outbox."""

from collections.abc import Sequence

from sqlalchemy import text

from splitter.jobs.states import Move
from splitter.store.database import Database
from splitter.store.rows import to_arrays, to_bytes
from splitter.store.transitions.history import noting

_COLUMNS = {
    "id": "bigint",
    "run": "int",
    "was": "text",
    "status": "text",
    "event": "text",
    "due_in_s": "float8",
    "code": "text",
    "message": "text",
    "kept": "bytea",
    "next_task_type": "text",
    "next_suspension": "int",
    "result": "uuid",
    "parts": "int",
    "body": "bytea",
    "correlation_id": "bytea",
    "traceparent": "text",
}

# Only the row can say this, since the answer may have come after the move was decided.
_IS_ANSWERED = "(moves.status = 'suspended' and early_answer is not null)"
# A run that waited for a process may do its work before the next renewal of its lease says that it has started.
_HAS_WORKED = "(moves.was = 'running' and coalesce(moves.event not in ('cancelled', 'handed_back'), true))"

# Defines `moved`, the moves that their fence let through. `hold_s` keeps a result of one part from other instances
# while this one sends it from memory. With `if_overdue`, a lease that was renewed meanwhile is safe.
MOVE = f"""
    moves as (
        select * from unnest({", ".join(f"cast(:{name} as {kind}[])" for name, kind in _COLUMNS.items())})
        with ordinality as moves ({", ".join(_COLUMNS)}, position)
    ), moved as (
        update jobs set
            status = case when {_IS_ANSWERED} then 'wait' else moves.status end,
            due_at = case when {_IS_ANSWERED} then null when due_in_s = 'infinity' then 'infinity'
                else now() + make_interval(secs => due_in_s) end,
            aged_at = now(),
            started_at = coalesce(started_at, case when {_HAS_WORKED} then now() end),
            result = moves.result,
            finished_at = case when moves.result is not null then now() end,
            checkpoint = case when moves.result is null then coalesce(kept, checkpoint) end,

            failures = failures + cast(code is not null as int),
            error_code = case when moves.status not in ('succeeded', 'cancelled') and next_task_type is null
                then coalesce(code, error_code) end,

            step = step + cast(next_task_type is not null as int),
            task_type = coalesce(next_task_type, task_type),
            first_task_type = coalesce(first_task_type, case when next_task_type is not null then task_type end),
            earlier_failures = case when next_task_type is null then earlier_failures else failures end,

            suspension = coalesce(next_suspension, suspension),
            priority = least(priority + cast({_IS_ANSWERED} as int), 9),
            answered = {_IS_ANSWERED} or answered and next_suspension is null,
            answer = case when {_IS_ANSWERED} then early_answer
                when next_suspension is null and moves.result is null then answer end,
            early_answer = case when next_suspension is null and moves.result is null then early_answer end
        from moves
        where jobs.id = any(cast(:id as bigint[]))
            and jobs.id = moves.id and jobs.run = moves.run and jobs.status = moves.was and jobs.result is null
            and (not :if_overdue or jobs.due_at < now())
        returning moves.*, business, revision, step, task_type, attempts, failures, suspension, instance, queued_at,
            started_at
    ), failed as (
        insert into failures (job, revision, attempt, step, task_type, instance, code, message, started_at)
        select id, revision, failures, step, task_type, instance, code, message, started_at
        from moved where code is not null
    ), noted as (
        {noting("event", "moved where event is not null")}
    ), tidied as (
        delete from pages where job = any(array(select id from moved where result is not null))
    ), stored as (
        insert into parts (result, number, job, correlation_id, traceparent, body)
        select result, 1, id, correlation_id, traceparent, body from moved where body is not null
    ), queued as (
        insert into outbox (result, number, business, due_at)
        select result, generate_series(1, parts), business,
            now() + make_interval(secs => case when body is null then 0 else cast(:hold_s as float8) end)
        from moved
    )
"""
_APPLY = text(f"with {MOVE} select position from moved")
_AT_ONCE = 50  # the statement's time grows with the square of its moves: 500 would take 0.3 s


async def apply(database: Database, moves: Sequence[Move], *, if_overdue: bool = False) -> list[Move]:
    """Gives the moves that were written. The others lost a race."""
    written = []
    for start in range(0, len(moves), _AT_ONCE):
        some = moves[start : start + _AT_ONCE]
        rows = await database.run(_APPLY, **parameters(some), if_overdue=if_overdue, hold_s=0)
        written += [some[row.position - 1] for row in rows]
    return written


def parameters(moves: Sequence[Move]) -> dict[str, Sequence[object]]:
    return to_arrays(list(_COLUMNS), map(_record, moves))


def _record(move: Move) -> tuple[object, ...]:
    job, failure = move.job, move.failure
    return (
        *(job.id, job.run, job.status, move.to, move.event, move.due_in_s),
        *((failure.code, failure.message) if failure else (None, None)),
        *(move.checkpoint, move.next_task_type, move.suspension),
        *(move.result or (None, 0, None)),
        *(to_bytes(job.spec.correlation_id), job.spec.traceparent),
    )
