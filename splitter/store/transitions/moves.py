"""Writing the state machine's moves. The commit that ends a job also puts its result in the outbox."""

from collections.abc import Sequence

from sqlalchemy import text

from splitter.jobs.states import Move
from splitter.store.database import Database
from splitter.store.rows import to_arrays, to_bytes

# Defines `moved`, the moves that their fence let through. `hold_s` keeps a result of one part from other instances
# while this one sends it from memory. With `if_overdue`, a lease that was renewed meanwhile is safe.
MOVE = """
    moves as (
        select * from unnest(
            cast(:id as bigint[]), cast(:run as int[]), cast(:was as text[]), cast(:status as text[]),
            cast(:due_in_s as float8[]), cast(:code as text[]), cast(:message as text[]), cast(:result as uuid[]),
            cast(:parts as int[]), cast(:body as bytea[]), cast(:correlation_id as bytea[]), cast(:trace as text[])
        ) with ordinality as moves (
            id, run, was, status, due_in_s, code, message, result, parts, body, correlation_id, traceparent, position
        )
    ), moved as (
        update jobs set
            status = moves.status,
            due_at = now() + make_interval(secs => moves.due_in_s),
            failures = failures + cast(moves.code is not null as int),
            error_code = case when moves.status not in ('succeeded', 'cancelled')
                then coalesce(moves.code, error_code) end,
            result = moves.result,
            aged_at = now(),
            finished_at = case when moves.result is not null then now() end
        from moves
        where jobs.id = any(cast(:id as bigint[]))
            and jobs.id = moves.id and jobs.run = moves.run and jobs.status = moves.was and jobs.result is null
            and (not :if_overdue or jobs.due_at < now())
        returning moves.*, business, revision, failures, instance, started_at
    ), noted as (
        insert into failures (job, revision, attempt, instance, code, message, started_at)
        select id, revision, failures, instance, code, message, started_at from moved where code is not null
    ), kept as (
        insert into parts (result, number, job, correlation_id, traceparent, body)
        select result, 1, id, correlation_id, traceparent, body from moved where body is not null
    ), queued as (
        insert into outbox (result, number, business, due_at)
        select result, generate_series(1, parts), business,
            now() + make_interval(secs => case when body is null then 0 else cast(:hold_s as float8) end)
        from moved
    )
"""
_COLUMNS = (
    *("id", "run", "was", "status", "due_in_s", "code", "message"),
    *("result", "parts", "body", "correlation_id", "trace"),
)
_APPLY = text(f"with {MOVE} select position from moved")


async def apply(database: Database, moves: Sequence[Move], *, if_overdue: bool = False) -> list[Move]:
    """Gives the moves that were written. The others lost a race."""
    rows = await database.run(_APPLY, **parameters(moves), if_overdue=if_overdue, hold_s=0)
    return [moves[row.position - 1] for row in rows]


def parameters(moves: Sequence[Move]) -> dict[str, Sequence[object]]:
    return to_arrays(_COLUMNS, map(_record, moves))


def _record(move: Move) -> tuple[object, ...]:
    job, failure = move.job, move.failure
    return (
        *(job.id, job.run, job.status, move.to, move.due_in_s),
        *((failure.code, failure.message) if failure else (None, None)),
        *(move.result or (None, 0, None)),
        *(to_bytes(job.spec.correlation_id), job.spec.traceparent),
    )
