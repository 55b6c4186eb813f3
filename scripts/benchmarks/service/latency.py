"""Publish to result, for one job at a time on an idle system."""

import asyncio
import time
from collections.abc import Iterable
from contextlib import AsyncExitStack
from itertools import islice
from statistics import median

from ..splitting.corpora import table
from . import load
from .jobs import Job, check, small_jobs
from .options import OURS, TITLES, Options
from .report import spread
from .systems import SYSTEMS, System
from .testbed import Testbed

WARM_UP_JOBS = 100
JOBS_A_ROUND = 30
PAUSE_S = 0.025  # so that a job does not meet the writes and acks that follow the result before it


async def measure(testbed: Testbed, options: Options) -> str:
    supplies = {name: small_jobs(options.data) for name in options.systems}
    medians: dict[str, list[float]] = {name: [] for name in options.systems}
    async with AsyncExitStack() as opened:
        systems = {name: SYSTEMS[name](await opened.enter_async_context(testbed.site()), options) for name in medians}
        for name, system in systems.items():
            await system.start()
            await load.warm_up(system, list(islice(supplies[name], WARM_UP_JOBS)))
        for _ in range(options.rounds):
            for name, system in systems.items():
                medians[name].append(await _median_ms(system, islice(supplies[name], JOBS_A_ROUND)))
    rows = [[TITLES[name], spread(times), _against(name, medians)] for name, times in medians.items()]
    return table("Publish to result on an idle system", ["System", "Median, ms", "Splitter ÷ it"], rows)


async def _median_ms(system: System, jobs: Iterable[Job]) -> float:
    times = []
    async with load.Inbox(system.site) as inbox:
        for job in jobs:
            message = system.message(job)
            await asyncio.sleep(PAUSE_S)
            started = time.perf_counter()
            confirmed = asyncio.create_task(load.publish(system.site, message))
            body = await inbox.next()
            times.append(time.perf_counter() - started)
            await confirmed
            check([job], [body])
    return median(times) * 1e3


def _against(name: str, medians: dict[str, list[float]]) -> str:
    return f"{median(medians[OURS]) / median(medians[name]):.2f}" if name != OURS and OURS in medians else ""
