"""A soak from start to end: rounds that each send a share of the jobs, and have one fault in the midst of them."""

import asyncio
import logging
import random
import signal
from collections.abc import AsyncIterator, Coroutine
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

import uvloop
from aiohttp import web

from splitter.dev.ports import HOST, free_port

from . import checks, faults, leftovers
from .businesses import Businesses
from .converter import Converter
from .deployment import TOPOLOGY, Deployment, deployment
from .record import Fault, Record, Strike
from .sources import Sources
from .waiting import StuckError, until
from .workload import BUSINESSES, FOLLOWED_UP, LATE_BUSINESS, RETRIES, Job, plan_jobs, plan_witness

log = logging.getLogger(__name__)

WAVE = 20  # jobs sent side by side, which is faster than the service ends them
QUIET_S = 0.5
TIME_LIMIT_S, TIME_LIMIT_PER_ROUND_S = 120, 30  # at least six times what a quiet machine needs


def soak(seed: int, count: int, logs: Path) -> Record:
    record, port = Record(), free_port()
    with deployment(f"http://{HOST}:{port}", logs, record) as site:
        try:
            uvloop.run(Soak(random.Random(seed), count, site, port, record).run())
        except* (StuckError, TimeoutError) as stuck:
            record.mishaps += [str(error) or "the run passed its time limit" for error in stuck.exceptions]
    leftovers.read_logs(record, logs)
    return record


class Soak:
    def __init__(self, rng: random.Random, count: int, site: Deployment, port: int, record: Record) -> None:
        self._rng, self._site, self._port, self._record = rng, site, port, record
        self._faults = faults.plan_faults(rng, count)
        self._planned = plan_jobs(rng, count)
        self._jobs = {each.id: each for job in self._planned for each in (job, *job.files)}  # and later witnesses
        self._to_follow_up = [job for job in self._planned if job.kind in FOLLOWED_UP]
        self._businesses = Businesses(site.broker.url, f"http://{HOST}:{port}", site.inbox, record)
        self._sources = Sources(self._jobs)
        self._group = asyncio.TaskGroup()
        self._errands: set[asyncio.Task[None]] = set()  # messages and callbacks on their way

    async def run(self) -> None:
        await self._site.start()
        rounds = len(self._faults)
        async with asyncio.timeout(TIME_LIMIT_S + rounds * TIME_LIMIT_PER_ROUND_S), self._serving(), self._group:
            receiving = self._group.create_task(self._businesses.run())
            for business in set(BUSINESSES) - {LATE_BUSINESS}:
                await self._businesses.bind(business)
            for number, fault in enumerate(self._faults):
                log.info("round %d of %d: %s", number + 1, rounds, fault)
                if number == rounds // 2:
                    await self._businesses.bind(LATE_BUSINESS)
                await self._round(number, fault, self._planned[number::rounds])
            log.info("waiting for the last results")
            await self._wind_down()
            receiving.cancel()

    async def _round(self, number: int, fault: Fault, jobs: list[Job]) -> None:
        witnesses = await self._seat_witnesses(number, fault)

        async def finish_witnesses() -> None:
            self._sources.gate.set()
            await until(lambda: all(map(self._has_result, witnesses)), f"results after the fault: {fault}")

        moment = int(len(jobs) * self._rng.uniform(0.3, 0.9))
        await self._send(jobs[:moment])
        rest = self._spawn(self._send(jobs[moment:]))
        unanswered = sum(job.business != LATE_BUSINESS and not self._has_result(job) for job in jobs[:moment])
        either = self._rng.choice([self._site.elder, self._site.junior])
        await faults.strike(fault, self._site, either, finish_witnesses)
        await rest
        rerun = any(self._sources.requests[job.id] > 1 for job in witnesses)
        self._record.strikes.append(Strike(fault, unanswered, rerun))
        self._record.memory.append(self._site.elder.process.memory_info().rss)

    async def _seat_witnesses(self, number: int, fault: Fault) -> list[Job]:
        """An instance has one slot for them, so two that run at once are on both."""
        retries = 0 if fault in faults.FREE_OF_COST else RETRIES
        witnesses = [plan_witness(f"witness-{number + 1}{letter}", retries) for letter in "ab"]
        self._jobs.update({job.id: job for job in witnesses})
        self._sources.gate.clear()
        await self._send(witnesses)
        await until(lambda: all(self._sources.requests[job.id] for job in witnesses), "both instances to take a job")
        return witnesses

    async def _send(self, jobs: list[Job]) -> None:
        self._follow_up()
        for start in range(0, len(jobs), WAVE):
            await asyncio.wait([self._spawn(self._businesses.send(job)) for job in jobs[start : start + WAVE]])

    def _follow_up(self) -> None:
        for job in [job for job in self._to_follow_up if self._has_result((job.files or [job])[0])]:
            self._to_follow_up.remove(job)
            self._spawn(self._businesses.follow_up(job))

    async def _wind_down(self) -> None:
        """Goes on even if the service does not come to rest, so that the checks can say what is amiss."""
        try:
            await self._until_at_rest()
        except StuckError as error:
            self._record.mishaps.append(str(error))
        await asyncio.gather(self._site.elder.end(signal.SIGTERM), self._site.junior.end(signal.SIGTERM))
        await until(self._has_received_all, "the businesses' queues to empty")
        await leftovers.read_servers(self._record, self._site.database.url, self._businesses)

    async def _until_at_rest(self) -> None:
        """A slow machine may have a long backlog by now, so we lose patience only when results stop coming."""
        while True:
            answered = len(self._record.deliveries)
            try:
                return await until(self._is_at_rest, "the service to come to rest")
            except StuckError:
                if len(self._record.deliveries) == answered:
                    raise

    async def _is_at_rest(self) -> bool:
        """Looks twice, as the broker does not count a message that an instance has in hand."""
        for _ in range(2):
            await asyncio.sleep(QUIET_S)
            self._follow_up()
            if self._errands or any(checks.unanswered(self._record)):
                return False
            await leftovers.read_servers(self._record, self._site.database.url, self._businesses)
            if any(checks.leftovers(self._record)):
                return False
        return True

    async def _has_received_all(self) -> bool:
        return not any([await self._businesses.depth(TOPOLOGY.results(business)) for business in BUSINESSES])

    def _has_result(self, job: Job) -> bool:
        return job.id in self._record.deliveries

    def _spawn(self, errand: Coroutine[Any, Any, None]) -> "asyncio.Task[None]":
        task = self._group.create_task(errand)
        self._errands.add(task)
        task.add_done_callback(self._errands.discard)
        return task

    @asynccontextmanager
    async def _serving(self) -> AsyncIterator[None]:
        app = web.Application()
        app.router.add_get("/sources/{job_id:.+}", self._sources.serve)
        converter = Converter(self._jobs, self._businesses, self._spawn)
        app.router.add_post("/convert", converter.serve)
        app.router.add_post("/review", converter.review)
        runner = web.AppRunner(app, handler_cancellation=True, shutdown_timeout=0.1)
        await runner.setup()
        try:
            await web.TCPSite(runner, HOST, self._port).start()
            yield
        finally:
            await runner.cleanup()
