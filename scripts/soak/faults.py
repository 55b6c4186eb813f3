"""The faults, and how each is brought about and ended.

When one begins, each instance is running a witness: a job whose download lasts until we open the gate.
"""

import asyncio
import random
import signal
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress

import asyncpg
import psutil

from splitter.dev.server import Server

from .cable import Cable
from .deployment import LEASE_S, LOCK_TIMEOUT_S, Deployment, Instance
from .record import Fault
from .waiting import until

JOBS_PER_CYCLE = 2500  # a cycle has each fault once

# These must cost no job a retry, so their witnesses are given none.
FREE_OF_COST = {Fault.DRAIN_INSTANCE, Fault.KILL_DATABASE, Fault.KILL_BROKER, Fault.READ_ONLY, Fault.LOCK}

Finish = Callable[[], Awaitable[None]]


def plan_faults(rng: random.Random, jobs: int) -> list[Fault]:
    faults = [fault for _ in range(max(1, jobs // JOBS_PER_CYCLE)) for fault in rng.sample(list(Fault), len(Fault))]
    # RabbitMQ cannot recover a quorum queue if it is killed in the queue's first second.
    if faults[0] is Fault.KILL_BROKER:
        faults[:2] = faults[1], faults[0]
    return faults


async def strike(fault: Fault, site: Deployment, either: Instance, finish_witnesses: Finish) -> None:
    """Returns once all is well again. `either` suffers the faults that an instance outlives."""
    strikes: dict[Fault, Callable[[], Awaitable[None]]] = {
        Fault.KILL_INSTANCE: lambda: _restart(site.junior, signal.SIGKILL),
        Fault.DRAIN_INSTANCE: lambda: _restart(site.junior, signal.SIGTERM),
        Fault.KILL_WORKERS: lambda: _kill_workers(either),
        Fault.STALL_INSTANCE: lambda: _stall(either, finish_witnesses),
        Fault.KILL_DATABASE: lambda: _crash(site.database, site, down_s=LEASE_S),  # every lease runs out
        Fault.KILL_BROKER: lambda: _crash(site.broker, site, down_s=0),
        Fault.READ_ONLY: lambda: _stop_writes(site),
        Fault.LOCK: lambda: _lock_results(site, finish_witnesses),
        Fault.BLACK_HOLE: lambda: _silence(site.cables, finish_witnesses),
    }
    await strikes[fault]()
    await site.until_ready()
    await finish_witnesses()


async def _restart(instance: Instance, by: signal.Signals) -> None:
    await instance.end(by)
    instance.start()


async def _kill_workers(instance: Instance) -> None:
    for worker in instance.process.children():
        with suppress(psutil.NoSuchProcess):
            worker.kill()


async def _stall(instance: Instance, finish_witnesses: Finish) -> None:
    """Its workers go on, so it wakes with results for jobs that its peer has taken over since."""
    instance.process.suspend()
    await finish_witnesses()
    instance.process.resume()


async def _crash(server: Server, site: Deployment, down_s: float) -> None:
    await asyncio.to_thread(server.kill)
    await _outlast(site, down_s)
    await asyncio.to_thread(server.start)


async def _stop_writes(site: Deployment) -> None:
    async with _session(site) as session:
        await session.execute("alter system set default_transaction_read_only = on")
        await session.execute("select pg_reload_conf()")  # reaches the open sessions too
        await _outlast(site, LEASE_S)
        await session.execute("alter system reset default_transaction_read_only")
        await session.execute("select pg_reload_conf()")


async def _lock_results(site: Deployment, finish_witnesses: Finish) -> None:
    """As building an index does, for longer than a lease. The witnesses end meanwhile, and cannot be written."""
    async with _session(site) as session:
        await session.execute("begin; lock table parts in share mode")
        unlock = session.execute(f"select pg_sleep({LEASE_S + 2 * LOCK_TIMEOUT_S}); commit")
        await asyncio.gather(finish_witnesses(), unlock)


async def _silence(cables: list[Cable], finish_witnesses: Finish) -> None:
    for cable in cables:
        cable.silence()
    await finish_witnesses()
    await until(lambda: not any(cable.sockets <= cable.silenced for cable in cables), "new connections")


async def _outlast(site: Deployment, seconds: float) -> None:
    """Waits that long, and until both instances say that they are not ready."""

    async def noticed() -> bool:
        return not (await site.elder.is_ready() or await site.junior.is_ready())

    await asyncio.gather(until(noticed, "/readyz to show an outage"), asyncio.sleep(seconds))


@asynccontextmanager
async def _session(site: Deployment) -> AsyncIterator["asyncpg.Connection[asyncpg.Record]"]:
    connection = await asyncpg.connect(site.database.url, server_settings={"lock_timeout": "0"})
    try:
        yield connection
    finally:
        await connection.close()
