"""The slow loops: aging, retention, saying that this instance lives, and giving back what it no longer needs."""

import asyncio
import ctypes
import time
from collections.abc import Awaitable, Callable, Collection

from splitter.settings import Settings
from splitter.store import instances, upkeep
from splitter.store.database import Database
from splitter.workers.pool import Pool


async def age_waiting_jobs(database: Database, aging_s: float) -> None:
    while True:
        await upkeep.age(database, aging_s)
        await asyncio.sleep(min(max(aging_s / 4, 0.25), 5))


async def enforce_retention(database: Database, days: float) -> None:
    keep_s = days * 86400
    while True:
        await upkeep.remove_expired(database, keep_s)
        await asyncio.sleep(min(max(keep_s / 10, 1), 60))


async def report_alive(
    database: Database, name: str, settings: Settings, has_broker: Callable[[], Awaitable[bool]]
) -> None:
    """Out of turn too, when the broker goes or comes."""
    business_slots = {business: limit.slots for business, limit in settings.business_limits.items()}
    while True:
        had_broker, due = await has_broker(), time.monotonic() + instances.REPORT_EVERY_S
        await instances.report(database, name, settings.capacity, business_slots, had_broker)
        while time.monotonic() < due and await has_broker() == had_broker:
            await asyncio.sleep(1)


async def trim_pools(pools: Collection[Pool]) -> None:
    while True:
        await asyncio.sleep(10)
        for pool in pools:
            pool.trim()


async def return_memory() -> None:
    """After a burst of large messages, glibc keeps the freed heap for good unless it is asked. musl does not."""
    trim = getattr(ctypes.CDLL(None), "malloc_trim", lambda _: 0)
    while True:
        await asyncio.sleep(2)
        trim(ctypes.c_size_t(0))
