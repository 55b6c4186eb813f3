"""The overview of the whole deployment, measured seldom enough that no number of open dashboards can slow it."""

import asyncio
import time
from dataclasses import dataclass
from datetime import datetime, timedelta

from splitter.store.database import Database
from splitter.store.operators import fleet, overview
from splitter.store.operators.fleet import Instance
from splitter.store.operators.overview import Held, Load, Minute

MINUTES = 60
MAX_BUSINESS_ROWS = 50
REST_FACTOR = 20  # a measurement serves for this many times what it took
MAX_REST_S = 30


@dataclass(slots=True)
class TaskType:
    task_type: str
    slots: int = 0  # of the live instances together
    wait: int = 0
    running: int = 0
    suspended: int = 0
    retry_wait: int = 0
    scheduled: int = 0
    oldest_wait_s: float | None = None

    def add(self, load: Load) -> None:
        self.wait += load.wait
        self.running += load.running
        self.suspended += load.suspended
        self.retry_wait += load.retry_wait
        self.scheduled += load.scheduled
        if load.oldest_wait_s is not None:
            self.oldest_wait_s = max(self.oldest_wait_s or 0, load.oldest_wait_s)


@dataclass(frozen=True, slots=True)
class HeldInAll:
    businesses: int
    parts: int
    oldest_s: float | None


@dataclass(frozen=True, slots=True)
class Overview:
    measured_at: datetime
    task_types: list[TaskType]
    businesses: list[Load]  # those with the most live jobs
    instances: list[Instance]
    paused: list[str]  # businesses with waiting jobs that their limit gives no slot
    held: list[Held]  # the businesses with the most
    held_in_all: HeldInAll
    throughput: list[Minute]


class Surveyor:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._latest: Overview | None = None
        self._stale_at = 0.0
        self._measuring = asyncio.Lock()

    async def overview(self) -> Overview:
        await self._database.ping()  # so that a kept overview does not hide an outage
        async with self._measuring:
            if not self._latest or time.monotonic() >= self._stale_at:
                started = time.monotonic()
                self._latest = await self.measure()
                self._stale_at = started + min(REST_FACTOR * (time.monotonic() - started), MAX_REST_S)
            return self._latest

    async def measure(self) -> Overview:
        """Every minute is counted afresh, as a job that ended in it may since have run again or been erased."""
        database = self._database
        now = await overview.read_clock(database)
        loads, instances = await overview.measure_loads(database), await fleet.list_instances(database)
        held = await overview.find_held(database)
        minutes = await overview.count_ended(database, now - timedelta(minutes=MINUTES - 1))
        return Overview(
            now,
            _by_task_type(loads, instances),
            loads[:MAX_BUSINESS_ROWS],
            instances,
            _find_paused(loads, instances),
            held[:MAX_BUSINESS_ROWS],
            HeldInAll(len(held), sum(each.parts for each in held), max((each.oldest_s for each in held), default=None)),
            minutes[-MINUTES:],
        )


def _find_paused(loads: list[Load], instances: list[Instance]) -> list[str]:
    waiting = (load for load in loads if load.wait)
    paused = (load for load in waiting if fleet.limit_of(fleet.serving(instances, load.task_type), load.business) == 0)
    return list(dict.fromkeys(load.business for load in paused))


def _by_task_type(loads: list[Load], instances: list[Instance]) -> list[TaskType]:
    names = {load.task_type for load in loads} | {name for instance in instances for name in instance.capacity}
    totals = {name: TaskType(name, sum(each.capacity.get(name, 0) for each in instances)) for name in sorted(names)}
    for load in loads:
        totals[load.task_type].add(load)
    return list(totals.values())
