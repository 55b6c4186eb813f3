"""The admission queue: a fixed number of slots for each task type, and the start events that ask to fill them.

It holds no waiting job. A start event is only a hint to look for one, so none is lost with the process, and any
number of them become one claim for all the slots that are free.
"""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from splitter.jobs.job import Job
from splitter.service.fairness import BusinessLimits, Turns
from splitter.store.transitions import FreeSlots

POLL_S = 1  # another instance, or an operator, may have put a job in `wait`


@dataclass(slots=True)
class Lane:
    """The slots of one task type."""

    capacity: int
    in_use: int = 0
    turns: Turns = field(default_factory=Turns)


class AdmissionQueue:
    def __init__(self, capacity: Mapping[str, int], limits: BusinessLimits) -> None:
        self._lanes = {task_type: Lane(slots) for task_type, slots in capacity.items() if slots}
        self._limits = limits
        self._start_events: dict[str, None] = {}  # task types, in the order that they came
        self._fired = asyncio.Event()
        self._refill: asyncio.TimerHandle | None = None
        self.is_open = True

    def fire_start_event(self, task_type: str) -> None:
        if task_type in self._lanes:
            self._start_events[task_type] = None
            self._fired.set()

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

    async def wait_for_start_event(self) -> None:
        while not self._start_events:
            self._fired.clear()
            await self._fired.wait()

    def take_start_event(self) -> FreeSlots:
        """What the oldest start event may claim."""
        del self._start_events[task_type := next(iter(self._start_events))]
        lane = self._lanes[task_type]
        free = lane.capacity - lane.in_use if self.is_open else 0
        return FreeSlots(task_type, free, lane.turns.last_served, self._limits.allowances(free))

    def occupy(self, offered: FreeSlots, claimed: Sequence[Job]) -> None:
        lane = self._lanes[offered.task_type]
        lane.in_use += len(claimed)
        lane.turns.record(claimed)
        for job in claimed:
            self._limits.started(job.business)
        if offered.allowances:
            self._look_again_for_limited(offered, len(claimed))

    def release(self, job: Job) -> None:
        self._lanes[job.task_type].in_use -= 1
        self.fire_start_event(job.task_type)
        if self._limits.ended(job.business):
            self.fire_start_events()  # its limit holds across task types

    def slots_in_use(self, task_type: str) -> int:
        return self._lanes[task_type].in_use if task_type in self._lanes else 0

    def _look_again_for_limited(self, offered: FreeSlots, claimed: int) -> None:
        if 0 < claimed < offered.slots:  # a claim stops above a limited business's second priority
            self.fire_start_event(offered.task_type)
        if self._refill:
            self._refill.cancel()
        if (delay_s := self._limits.next_refill_s()) is not None:
            self._refill = asyncio.get_running_loop().call_later(delay_s + 0.002, self.fire_start_events)
