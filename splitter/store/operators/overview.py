"""The figures of the whole database that the dashboard shows."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import text

from splitter.store.database import Database

HELD_AFTER_S = 10  # a part that a queue takes is out of the outbox well within this


@dataclass(frozen=True, slots=True)
class Load:
    """The live jobs of one business and task type."""

    task_type: str
    business: str
    wait: int
    running: int
    suspended: int
    retry_wait: int
    scheduled: int  # those of `retry_wait` that wait for their `run_at`
    oldest_wait_s: float | None


@dataclass(frozen=True, slots=True)
class Held:
    business: str
    parts: int
    oldest_s: float


@dataclass(frozen=True, slots=True)
class Minute:
    """The jobs that ended in it."""

    start: datetime
    succeeded: int
    failed: int
    cancelled: int


# Each half reads one partial index, so that ended jobs cost nothing.
_LOADS = text("""
    select task_type, business, max(wait), max(running), max(suspended), max(retry_wait), max(scheduled), max(oldest_s)
    from (
        select task_type, business, count(*), 0, 0, 0, 0, date_part('epoch', now() - min(queued_at))
        from jobs where status = 'wait' group by task_type, business
        union all
        select task_type, business, 0, count(*) filter (where status = 'running'),
            count(*) filter (where status = 'suspended'), count(*) filter (where status = 'retry_wait'),
            count(*) filter (where status = 'retry_wait' and attempts = 0), null
        from jobs where due_at is not null group by task_type, business
    ) as halves (task_type, business, wait, running, suspended, retry_wait, scheduled, oldest_s)
    group by task_type, business
    order by max(wait) + max(running) + max(suspended) + max(retry_wait) desc, business, task_type
""")

_HELD = text(f"""
    select business, count(*), date_part('epoch', now() - min(queued_at)) from outbox
    where queued_at < now() - interval '{HELD_AFTER_S} seconds'
    group by business order by count(*) desc, business
""")

# One range of the index a minute, which spares the sort that grouping by an expression would get.
_ENDED = text("""
    select start, ended.* from generate_series(cast(:since as timestamptz), now(), interval '1 minute') as start
    cross join lateral (
        select count(*) filter (where status = 'succeeded'), count(*) filter (where status = 'failed'),
            count(*) filter (where status = 'cancelled')
        from jobs where finished_at >= start and finished_at < start + interval '1 minute' and task_type is not null
    ) as ended
""")

_NOW = text("select now()")


async def read_clock(database: Database) -> datetime:
    now: datetime = (await database.run(_NOW))[0][0]
    return now


async def measure_loads(database: Database) -> list[Load]:
    """Largest first."""
    return [Load(*row) for row in await database.run(_LOADS)]


async def find_held(database: Database) -> list[Held]:
    """The result parts that have not gone out, by business. Most first."""
    return [Held(*row) for row in await database.run(_HELD)]


async def count_ended(database: Database, since: datetime) -> list[Minute]:
    """Each minute from the one that holds `since` to the present one."""
    return [Minute(*row) for row in await database.run(_ENDED, since=since.replace(second=0, microsecond=0))]
