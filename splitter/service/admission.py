"""The admission queue: a fixed number of slots for each task type, filled from the database by start events.

It holds no waiting job. A start event is only a hint to look for one, so none is lost with the process, and any
number of them become one claim for all the slots that are free.
"""

import asyncio
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import partial

from splitter.jobs import states
from splitter.jobs.job import Job
from splitter.jobs.states import Move
from splitter.service import metrics
from splitter.service.fairness import BusinessLimits, Turns
from splitter.service.grouping import groups_of, is_quick
from splitter.service.reports import Reports
from splitter.service.runner import Attempts
from splitter.store import claims, leases
from splitter.store.claims import Claim, FreeSlots
from splitter.store.database import Database
from splitter.store.leases import Run

POLL_S = 1  # another instance, or an operator, may have put a job in `wait`
GATHER_S = 0.02  # how long a commit waits for the quick jobs under way, as it costs as much as several of them


@dataclass(slots=True)
class Lane:
    """The slots of one task type."""

    capacity: int
    in_use: int = 0
    turns: Turns = field(default_factory=Turns)


class AdmissionQueue:
    def __init__(
        self,
        database: Database,
        capacity: Mapping[str, int],
        limits: BusinessLimits,
        attempts: Attempts,
        reports: Reports,
        instance: str,
        lease_s: float,
    ) -> None:
        self._database = database
        self._limits = limits
        self._attempts = attempts
        self._reports = reports
        self._instance = instance
        self._lease_s = lease_s
        self._lanes = {task_type: Lane(slots) for task_type, slots in capacity.items() if slots}
        self.running: dict[Run, asyncio.Task[None]] = {}
        self._quick: set[asyncio.Task[None]] = set()
        self._ended: list[Move] = []  # not yet written
        self._start_events: dict[str, None] = {}  # task types, in the order that they came
        self._wake = asyncio.Event()
        self._empty = asyncio.Event()
        self._refill: asyncio.TimerHandle | None = None
        self._admitting = True
        self._interruptions = 0

    def fire_start_event(self, task_type: str) -> None:
        if task_type in self._lanes:
            self._start_events[task_type] = None
            self._wake.set()

    def fire_start_events(self) -> None:
        for task_type in self._lanes:
            self.fire_start_event(task_type)

    def boot_recovery(self) -> None:
        """Restarts the backlog with no new message: one start event for each slot."""
        for task_type, lane in self._lanes.items():
            for _ in range(lane.capacity):
                self.fire_start_event(task_type)

    async def poll(self) -> None:
        while True:
            await asyncio.sleep(POLL_S)
            self.fire_start_events()

    async def run(self) -> None:
        while True:
            if self._ended or self._start_events:
                if self._ended and self._quick:
                    await asyncio.wait(self._quick, timeout=GATHER_S)
                await self._turn_over()
                continue
            if not self.running and not self._admitting:
                self._empty.set()
            self._wake.clear()
            await self._wake.wait()

    def slots_in_use(self, task_type: str) -> int:
        return self._lanes[task_type].in_use if task_type in self._lanes else 0

    def stop_runs(self, runs: Collection[Run]) -> None:
        """Kills their work. Each job is handed back, unless it has moved on."""
        for run in runs:
            if attempt := self.running.get(run):
                attempt.cancel()

    async def close(self) -> None:
        """Admits no more, and returns once every run has ended and that is written."""
        self._admitting = False
        self._wake.set()
        await self._empty.wait()

    async def _turn_over(self) -> None:
        """One commit writes all the runs that have ended, and fills one task type's free slots."""
        task_type = next(iter(self._start_events or self._lanes))
        self._start_events.pop(task_type, None)
        lane = self._lanes[task_type]
        free = lane.capacity - lane.in_use if self._admitting else 0
        if not free and not self._ended:
            return
        # Should the write raise, these moves are dropped and their leases run out: one bad move must not block all.
        ended, self._ended = self._ended, []
        demand = FreeSlots(task_type, free, lane.turns.last_served, self._limits.allowances(free))
        moved, claimed, at = await claims.turn_over(self._database, ended, demand, self._instance, self._lease_s)
        if not self._admitting:  # a drain began meanwhile
            self._ended += [states.hand_back(claim.job) for claim in claimed]
            claimed = []
        for group in groups_of(claimed):
            self._start(group)
        lane.turns.record(claim.job for claim in claimed)
        self._reports.moved(moved, held_since=at)
        if demand.allowances:
            self._look_again_for_limited(task_type, len(claimed), free)
        if self._interruptions != self._database.interruptions:
            await self._release_unknown_claims()

    def _start(self, group: list[Claim]) -> None:
        attempt = asyncio.create_task(self._attempts.run(group, self._end))
        attempt.add_done_callback(partial(self._hand_back_unfinished, [claim.job for claim in group]))
        if is_quick(group[0]):
            self._quick.add(attempt)
            attempt.add_done_callback(self._quick.discard)
        for job, _, waited_s in group:
            self.running[job.id, job.run] = attempt
            self._lanes[job.task_type].in_use += 1
            self._limits.started(job.business)
            if not job.failures and not job.answered:
                metrics.WAITING_TIME.labels(job.task_type).observe(waited_s)

    def _end(self, move: Move) -> None:
        job = move.job
        del self.running[job.id, job.run]
        self._ended.append(move)
        self._lanes[job.task_type].in_use -= 1
        self.fire_start_event(job.task_type)
        if self._limits.ended(job.business):
            self.fire_start_events()  # its limit holds across task types

    def _hand_back_unfinished(self, jobs: list[Job], _: object) -> None:
        for job in jobs:
            if (job.id, job.run) in self.running:
                self._end(states.hand_back(job))

    def _look_again_for_limited(self, task_type: str, claimed: int, free: int) -> None:
        if 0 < claimed < free:  # a claim stops above a limited business's second priority
            self.fire_start_event(task_type)
        if self._refill:
            self._refill.cancel()
        if (delay_s := self._limits.next_refill_s()) is not None:
            self._refill = asyncio.get_running_loop().call_later(delay_s + 0.002, self.fire_start_events)

    async def _release_unknown_claims(self) -> None:
        self._interruptions = self._database.interruptions
        known = [*self.running, *((move.job.id, move.job.run) for move in self._ended)]
        if await leases.release_unknown(self._database, self._instance, known):
            self.fire_start_events()
