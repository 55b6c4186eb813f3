"""What an instance with no jobs costs."""

import asyncio
import time
from itertools import islice

from ..splitting.corpora import table
from . import cpu, load
from .jobs import small_jobs
from .options import Options
from .systems import Splitter
from .testbed import BenchmarkError, Testbed

WARM_UP_JOBS = 100  # so that its workers exist


async def measure(testbed: Testbed, options: Options) -> str:
    """One long stretch, as a median of short ones would leave out the chores that come seldom."""
    async with testbed.site() as site:
        system = Splitter(site, options)
        program = await system.start()
        await load.warm_up(system, list(islice(small_jobs(options.data), WARM_UP_JOBS)))
        pids = program.pid, testbed.postgres.pid, testbed.rabbitmq.pid
        before, started = [sum(cpu.usage(pid)) for pid in pids], time.monotonic()
        await asyncio.sleep(options.rounds * options.seconds)
        if not program.running:
            raise BenchmarkError("the idle instance has exited")
        after, seconds = [sum(cpu.usage(pid)) for pid in pids], time.monotonic() - started
    shares = [(end - start) / seconds for start, end in zip(before, after, strict=True)]
    row = ["Share of a core", *(f"{share:.2%}" for share in shares)]
    header = ["", "Instance and workers", "PostgreSQL", "RabbitMQ"]
    return table(f"Idle for {seconds:.0f} s", header, [row])
