"""Taking back a success whose result cannot be sent."""

from dataclasses import replace

from sqlalchemy import text

from splitter.jobs import states
from splitter.jobs.failure import Failure
from splitter.jobs.job import Status
from splitter.jobs.results import Part
from splitter.jobs.states import Move
from splitter.store.database import Database
from splitter.store.rows import JOB_COLUMNS, to_bytes, to_job
from splitter.store.transitions.history import noting

_FIND = text(f"""
    select {JOB_COLUMNS} from jobs join requests on requests.job = jobs.id
    where jobs.id = (select job from parts where result = :result and number = :number) and jobs.result = :result
""")

_WITHDRAW = text(f"""
    with withdrawn as (
        update jobs set status = 'failed', revision = revision + 1, run = run + 1, result = :result, error_code = :code
        where id = :id and result = :unsendable
        returning *
    ), failed as (
        insert into failures (job, revision, attempt, step, task_type, instance, code, message, started_at)
        select id, revision, attempts, step, task_type, instance, :code, :message, started_at from withdrawn
    ), noted as ({noting("'failed'", "withdrawn")}),
    unqueued as (delete from outbox where result = :unsendable and exists (table withdrawn)),
    dropped as (delete from parts where result = :unsendable and exists (table withdrawn)),
    stored as (
        insert into parts (result, number, job, correlation_id, traceparent, body)
        select result, 1, id, :correlation_id, :traceparent, :body from withdrawn
    )
    insert into outbox (result, number, business) select result, 1, business from withdrawn returning result
""")


async def withdraw(database: Database, part: Part, failure: Failure) -> Move | None:
    """None unless the part is of its job's present success.

    The failure is the next revision, as other parts of the success may have gone out.
    """
    rows = await database.run(_FIND, result=part.result, number=part.number)
    if not rows or (job := to_job(rows[0])).status is not Status.SUCCEEDED:
        return None
    move = states.fail(replace(job, revision=job.revision + 1), failure)
    assert move.result
    written = await database.run(
        _WITHDRAW,
        id=job.id,
        unsendable=part.result,
        result=move.result.id,
        body=move.result.body,
        code=failure.code,
        message=failure.message,
        correlation_id=to_bytes(part.correlation_id),
        traceparent=part.traceparent,
    )
    return move if written else None
