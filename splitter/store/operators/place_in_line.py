"""Where a waiting job stands in line, and what could run it."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import text

from splitter.store.database import Database
from splitter.store.operators import fleet
from splitter.store.operators.fleet import Instance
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
    business_slots: int | None  # the limit of the job's business, if it has one
    is_at_limit: bool


_LINES = text("""
    select business, count(*) filter (where priority > :priority) as higher,
        count(*) filter (where priority = :priority) as equal,
        count(*) filter (where priority = :priority and (queued_at, id) < (:queued_at, :id)) as older
    from jobs where status = 'wait' and task_type = :task_type and priority >= :priority group by business
""")


async def measure(database: Database, job: Listed, instances: Sequence[Instance]) -> PlaceInLine:
    """The jobs of a business that is paused, or otherwise at its limit of slots, are ahead of no other's."""
    task_type = job.task_type or ""
    serving = fleet.serving(instances, task_type)
    slots = sum(instance.capacity[task_type] for instance in serving)

    def is_at_limit(business: str) -> bool:
        limit = fleet.limit_of(serving, business)
        in_use = sum(instance.running_by_business[business] for instance in serving)
        return limit is not None and limit <= in_use and limit < slots

    lines = await database.run(_LINES, task_type=task_type, priority=job.priority, queued_at=job.queued_at, id=job.id)
    own = [line for line in lines if line.business == job.business]
    others = [line for line in lines if line.business != job.business and not is_at_limit(line.business)]
    higher, older = sum(line.higher for line in own + others), sum(line.older for line in own)
    # Among equals, each other business gets a turn for each job ahead in the job's own line, and perhaps one more.
    turns = sum(min(line.equal, older + 1) for line in others)
    return PlaceInLine(
        higher + older + turns,
        higher,
        older,
        turns,
        len(instances),
        slots,
        sum(instance.running[task_type] for instance in instances),
        fleet.limit_of(serving, job.business),
        is_at_limit(job.business),
    )
