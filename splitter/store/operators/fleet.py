"""The live instances, as they last reported themselves."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import text

from splitter.settings import ANY_OTHER
from splitter.store.database import Database
from splitter.store.instances import GONE_AFTER


@dataclass(frozen=True, slots=True)
class Instance:
    name: str
    version: str
    capacity: dict[str, int]
    business_slots: dict[str, int | None]  # the limits, across task types
    has_broker: bool | None  # the first release does not say
    started_at: datetime
    seen_at: datetime
    running: Counter[str]  # by task type
    running_by_business: Counter[str]

    def limit_of(self, business: str) -> int | None:
        return self.business_slots.get(business, self.business_slots.get(ANY_OTHER))


_LIVE = text("""
    select name, version, capacity, business_slots, has_broker, started_at, seen_at, running.*
    from instances cross join lateral (
        select array_agg(task_type) as task_types, array_agg(business) as businesses from jobs
        where status = 'running' and due_at is not null and instance = name
    ) as running
    where seen_at >= now() - cast(:gone_after as interval) order by name
""")


async def list_instances(database: Database) -> list[Instance]:
    return [_to_instance(**row._asdict()) for row in await database.run(_LIVE, gone_after=GONE_AFTER)]


def _to_instance(task_types: list[str] | None, businesses: list[str] | None, **reported: Any) -> Instance:
    return Instance(**reported, running=Counter(task_types), running_by_business=Counter(businesses))


def serving(instances: Iterable[Instance], task_type: str) -> list[Instance]:
    return [instance for instance in instances if instance.capacity.get(task_type)]


def limit_of(instances: Sequence[Instance], business: str) -> int | None:
    """The most slots that these instances together give the business, if each of them has a limit for it."""
    limits = [limit for instance in instances if (limit := instance.limit_of(business)) is not None]
    return sum(limits) if limits and len(limits) == len(instances) else None


def lack_the_broker(instances: Sequence[Instance]) -> bool:
    return bool(instances) and all(instance.has_broker is False for instance in instances)
