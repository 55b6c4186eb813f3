"""The faults, and how each is brought about and ended.

When one begins, each instance is running a witness: a job whose download lasts until we open the gate.
"""

import asyncio
import random
import signal
from collections.abc import Awaitable, Callable
from contextlib import suppress

import psutil

from splitter.dev.server import Server

from .deployment import LEASE_S, Deployment, Instance
from .record import Fault
from .waiting import until

JOBS_PER_CYCLE = 2500  # a cycle has each fault once

# These must cost no job a retry, so their witnesses are given none.
FREE_OF_COST = {Fault.DRAIN_INSTANCE, Fault.KILL_DATABASE, Fault.KILL_BROKER}


def plan_faults(rng: random.Random, jobs: int) -> list[Fault]:
    faults = [fault for _ in range(max(1, jobs // JOBS_PER_CYCLE)) for fault in rng.sample(list(Fault), len(Fault))]
    # RabbitMQ cannot recover a quorum queue if it is killed in the queue's first second.
    if faults[0] is Fault.KILL_BROKER:
        faults[:2] = faults[1], faults[0]
    return faults


async def strike(
    fault: Fault, site: Deployment, either: Instance, finish_witnesses: Callable[[], Awaitable[None]]
) -> None:
    """Returns once all is well again. `either` suffers the faults that an instance outlives."""
    match fault:
        case Fault.KILL_INSTANCE | Fault.DRAIN_INSTANCE:
            await site.junior.end(signal.SIGKILL if fault is Fault.KILL_INSTANCE else signal.SIGTERM)
            site.junior.start()
        case Fault.KILL_WORKERS:
            for worker in either.process.children():
                with suppress(psutil.NoSuchProcess):
                    worker.kill()
        case Fault.STALL_INSTANCE:
            # Its workers go on, so it wakes with results for jobs that its peer has taken over since.
            either.process.suspend()
            await finish_witnesses()
            either.process.resume()
        case Fault.KILL_DATABASE:
            await _crash(site.database, site, down_s=LEASE_S)  # every lease runs out
        case Fault.KILL_BROKER:
            await _crash(site.broker, site, down_s=0)
    await site.until_ready()
    await finish_witnesses()


async def _crash(server: Server, site: Deployment, down_s: float) -> None:
    async def noticed() -> bool:
        return not (await site.elder.is_ready() or await site.junior.is_ready())

    await asyncio.to_thread(server.kill)
    await asyncio.gather(until(noticed, "/readyz to show an outage"), asyncio.sleep(down_s))
    await asyncio.to_thread(server.start)
