"""Publish to stored, with two instances under a steady stream and every slot busy."""

import asyncio
import socket
import time
from collections.abc import Sequence
from itertools import islice
from statistics import median, quantiles

from splitter.dev.ports import HOST

from ..splitting.corpora import table
from . import load
from .documents import readable_documents
from .jobs import new_job, small_jobs
from .options import Options
from .peers.work import BUSINESS
from .report import spread
from .systems import USUAL_CAPACITY, Message, Splitter
from .testbed import PATIENCE_S, BenchmarkError, Site, Testbed

INSTANCES = 2
JOBS_A_SECOND = 500
BLOCKERS_A_SECOND = 100  # more large documents than the slots can get through
LOOK_S = 0.005  # by which a time may be overstated

URGENT = 9
RUNNING = "select count(*) from jobs where status = 'running'"
STORED = "select job_id from jobs where business = $1 and job_id = any($2)"
OVERTAKERS = f"select count(*) from jobs where priority < {URGENT} and status <> 'wait'"


async def measure(testbed: Testbed, options: Options) -> str:
    largest = max(readable_documents(options.data), key=lambda path: path.stat().st_size)
    with socket.create_server((HOST, 0)) as silent:  # connections wait in its backlog, unanswered
        origin = f"http://{HOST}:{silent.getsockname()[1]}/"
        rows = [
            ["Waiting for a download", *await _run(testbed, options, origin, f"{origin}document.txt")],
            [f"Splitting `{largest.name}`", *await _run(testbed, options, largest.parent.as_uri(), largest.as_uri())],
        ]
    title = f"Publish to stored, ms: {INSTANCES} instances, {JOBS_A_SECOND} jobs a second"
    return table(title, ["Every slot is", "Median", "p99", "Longest"], rows)


async def _run(testbed: Testbed, options: Options, allowed: str, blocking_url: str) -> list[str]:
    supply = small_jobs(options.data)
    lengths = [1] + [options.seconds] * options.rounds  # the first is a warm-up
    async with testbed.site() as site:
        system = Splitter(site, options, allowed)
        streams = [[system.message(job) for job in islice(supply, JOBS_A_SECOND * seconds)] for seconds in lengths]
        for _ in range(INSTANCES):
            await system.start()
        await _fill_slots(system, blocking_url, BLOCKERS_A_SECOND * sum(lengths))
        await site.database.execute("set enable_seqscan = off")  # the table is young, and our looks must stay cheap
        _, *rounds = [await _stream(site, messages) for messages in streams]
        if await site.database.fetchval(OVERTAKERS):
            raise BenchmarkError("a slot was free while intake was being measured")
    tails = [quantiles(times, n=100, method="inclusive")[98] for times in rounds]
    return [spread([median(times) for times in rounds], 1), spread(tails, 1), f"{max(map(max, rounds)):.1f}"]


async def _fill_slots(system: Splitter, url: str, count: int) -> None:
    async def all_busy() -> bool:
        return bool(await system.site.database.fetchval(RUNNING) == INSTANCES * USUAL_CAPACITY)

    await load.flood(system.site, [system.message(new_job({"url": url}, []), priority=URGENT) for _ in range(count)])
    await system.site.until(all_busy, "every slot to be busy")


async def _stream(site: Site, messages: Sequence[Message]) -> list[float]:
    """Milliseconds from when each job was due to be sent, so that a late sender hides nothing, until it is seen."""
    unseen: dict[str | None, float] = {}
    watcher = asyncio.create_task(_watch(site, unseen, len(messages)))
    started = time.perf_counter()
    confirms = []
    for number, message in enumerate(messages):
        due = started + number / JOBS_A_SECOND
        await asyncio.sleep(max(0, due - time.perf_counter()))
        unseen[message[1].message_id] = due
        confirms.append(asyncio.create_task(load.publish(site, message)))
    await asyncio.gather(*confirms)
    try:
        return await asyncio.wait_for(watcher, PATIENCE_S)
    except TimeoutError:
        raise BenchmarkError(f"{len(unseen)} jobs were never stored") from None


async def _watch(site: Site, unseen: dict[str | None, float], count: int) -> list[float]:
    """A row's own timestamp is from before its commit. What another connection can see has been committed."""
    times: list[float] = []
    while len(times) < count:
        await asyncio.sleep(LOOK_S)
        rows = await site.database.fetch(STORED, BUSINESS, list(unseen))
        now = time.perf_counter()
        times += [(now - unseen.pop(row["job_id"])) * 1e3 for row in rows]
    return times
