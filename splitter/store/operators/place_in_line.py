"""Where a waiting job stands in line, and what could run it."""

from dataclasses import dataclass

from sqlalchemy import text

from splitter.store.database import Database
from splitter.store.instances import GONE_AFTER
from splitter.store.operators.listing import Listed


@dataclass(frozen=True, slots=True)
class PlaceInLine:
    ahead: int  # the next three together
    higher_priority: int
    same_business: int
    other_businesses: int  # an estimate, as only the instances know whose turn is next
    instances: int  # that are alive
    slots: int  # theirs, for the job's task type
    slots_in_use: int


# Among equals, each other business gets a turn for each job ahead in the job's own line, and perhaps one more.
_PLACE = text("""
    with own (jobs) as (
        select count(*) from jobs
        where status = 'wait' and task_type = :task_type and priority = :priority and business = :business
            and (queued_at, id) < (:queued_at, :id)
    ), others (jobs) as (
        select count(*) from jobs
        where status = 'wait' and task_type = :task_type and priority = :priority and business <> :business
        group by business
    ), live as (
        select name, cast(capacity ->> :task_type as int) as slots from instances
        where seen_at >= now() - cast(:gone_after as interval)
    )
    select
        (select count(*) from jobs where status = 'wait' and task_type = :task_type and priority > :priority),
        (select jobs from own),
        (select cast(coalesce(sum(least(others.jobs, own.jobs + 1)), 0) as bigint) from others, own),
        (select count(*) from live),
        (select coalesce(sum(slots), 0) from live),
        (
            select count(*) from jobs
            where status = 'running' and due_at is not null and task_type = :task_type
                and instance in (select name from live)
        )
""")


async def measure(database: Database, job: Listed) -> PlaceInLine:
    [counts] = await database.run(
        _PLACE,
        task_type=job.task_type,
        priority=job.priority,
        business=job.business,
        queued_at=job.queued_at,
        id=job.id,
        gone_after=GONE_AFTER,
    )
    return PlaceInLine(sum(counts[:3]), *counts)
