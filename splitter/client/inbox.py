"""Holds deliveries, unacked, until the caller has handled them. None goes back to the queue while the client lives."""

import asyncio
import time
from collections import OrderedDict
from collections.abc import Hashable

from splitter.client.held import Delivery, HeldResult
from splitter.jobs.job import JobAddress

# Repeats follow an outage closely. Much later, the same message is an operator's resend, which is wanted.
REPEAT_S = 600


class Inbox:
    def __init__(self, whole: bool) -> None:
        self.whole = whole  # whether parts are joined
        self.activity = asyncio.Event()  # tells the consumer to look at `caller_waits` again
        self._held: dict[JobAddress, dict[Hashable, HeldResult]] = {}
        self._ready: OrderedDict[HeldResult, None] = OrderedDict()  # oldest first
        self._handled: OrderedDict[Hashable, float] = OrderedDict()  # when, by identity
        self._waiters: dict[JobAddress | None, set[asyncio.Event]] = {}

    @property
    def caller_waits(self) -> bool:
        """Whether a caller waits for something that is not here."""
        return any(not event.is_set() for events in self._waiters.values() for event in events)

    async def add(self, delivery: Delivery) -> None:
        self._forget_handled()
        if delivery.identity in self._handled:
            await delivery.ack()
            return
        part = delivery.part
        size = part.parts if self.whole else 1
        key = (part.revision, part.parts, delivery.correlation_id) if size > 1 else delivery.identity
        results = self._held.setdefault((part.business, part.job_id), {})
        held = results.setdefault(key, HeldResult(key, delivery, size))
        held.add(delivery)
        self._offer(held)

    def take_oldest(self) -> list[HeldResult]:
        return self._take([next(iter(self._ready))]) if self._ready else []

    def take_oldest_of(self, batch: JobAddress) -> list[HeldResult]:
        """Among the results of a batch's jobs."""
        oldest = next((held for held in self._ready if held.batch == batch), None)
        return self._take([oldest]) if oldest else []

    def take_answer(self, job: JobAddress, correlation_id: str | None) -> list[HeldResult]:
        """The best answer to a submit, if one is here, and after it the job's results that it supersedes."""
        ready = [held for held in self._of(job) if held.ready]
        answers = [held for held in ready if held.answers(correlation_id)]
        if not answers:
            return []
        best = max(answers, key=lambda held: (held.is_for(correlation_id), held.revision))
        ready.remove(best)
        return self._take([best, *(old for old in ready if old not in answers or 0 < old.revision <= best.revision)])

    async def changed(self, job: JobAddress | None) -> None:
        """Returns when there may be something to take: of this job, or of any."""
        event = asyncio.Event()
        self._waiters.setdefault(job, set()).add(event)
        self.activity.set()
        try:
            await event.wait()
        finally:
            self._waiters[job].remove(event)
            if not self._waiters[job]:
                del self._waiters[job]

    def wake(self, *jobs: JobAddress | None) -> None:
        """Those who wait for these jobs, or everyone."""
        for job in jobs or self._waiters:
            for event in self._waiters.get(job, ()):
                event.set()

    def put_back(self, results: list[HeldResult]) -> None:
        for held in results:
            held.taken = False
            self._offer(held)
            self._ready.move_to_end(held, last=False)

    async def finish(self, results: list[HeldResult]) -> None:
        deliveries = [delivery for held in results for delivery in held.deliveries]
        for held in results:
            self._remove(held)
        for delivery in deliveries:
            self._handled.setdefault(delivery.identity, time.monotonic())
        # In one burst: the parts of a result that is half acked can never be joined again.
        await asyncio.shield(asyncio.gather(*(delivery.ack() for delivery in deliveries)))

    def outdate(self, job: JobAddress) -> None:
        for held in self._of(job):
            held.outdated = True

    def has_doubtful_failure(self, job: JobAddress) -> bool:
        return any(held.ready and held.is_doubtful_failure for held in self._of(job))

    def disconnected(self) -> None:
        """The broker has taken everything back. What the caller is busy with stays, to gather its redeliveries."""
        for held in [held for job in self._held for held in self._of(job) if not held.taken]:
            self._remove(held)

    def _of(self, job: JobAddress) -> list[HeldResult]:
        return list(self._held.get(job, {}).values())

    def _offer(self, held: HeldResult) -> None:
        if held.ready:
            self._ready[held] = None
            self.wake(held.job, held.batch, None)

    def _take(self, results: list[HeldResult]) -> list[HeldResult]:
        for held in results:
            held.taken = True
            del self._ready[held]
        return results

    def _remove(self, held: HeldResult) -> None:
        self._ready.pop(held, None)
        del self._held[held.job][held.key]
        if not self._held[held.job]:
            del self._held[held.job]

    def _forget_handled(self) -> None:
        while self._handled and next(iter(self._handled.values())) < time.monotonic() - REPEAT_S:
            self._handled.popitem(last=False)
