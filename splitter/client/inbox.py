"""Holds deliveries, unacked, until the caller has handled them. None goes back to the queue while the client lives."""

import asyncio
import time
from collections import OrderedDict
from collections.abc import Hashable

from splitter.client.parcel import Delivery, Job, Parcel

# Repeats follow an outage closely. Much later, the same message is an operator's resend, which is wanted.
REPEAT_S = 600


class Inbox:
    def __init__(self, whole: bool) -> None:
        self.whole = whole  # whether parts are joined
        self.stirred = asyncio.Event()  # tells the consumer to look at `starved` again
        self._parcels: dict[Job, dict[Hashable, Parcel]] = {}
        self._ready: OrderedDict[Parcel, None] = OrderedDict()  # oldest first
        self._handled: OrderedDict[Hashable, float] = OrderedDict()  # when, by identity
        self._waiters: dict[Job | None, set[asyncio.Event]] = {}

    @property
    def starved(self) -> bool:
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
        parcels = self._parcels.setdefault((part.business, part.job_id), {})
        parcel = parcels.setdefault(key, Parcel(key, delivery, size))
        parcel.add(delivery)
        self._offer(parcel)

    def take_oldest(self) -> list[Parcel]:
        return self._take([next(iter(self._ready))]) if self._ready else []

    def take_answer(self, job: Job, correlation_id: str | None) -> list[Parcel]:
        """The best answer to a submit, if one is here, and after it the job's results that it supersedes."""
        ready = [parcel for parcel in self._of(job) if parcel.ready]
        answers = [parcel for parcel in ready if parcel.answers(correlation_id)]
        if not answers:
            return []
        best = max(answers, key=lambda parcel: (parcel.is_for(correlation_id), parcel.revision))
        ready.remove(best)
        return self._take([best, *(old for old in ready if old not in answers or 0 < old.revision <= best.revision)])

    async def changed(self, job: Job | None) -> None:
        """Returns when there may be something to take: of this job, or of any."""
        event = asyncio.Event()
        self._waiters.setdefault(job, set()).add(event)
        self.stirred.set()
        try:
            await event.wait()
        finally:
            self._waiters[job].remove(event)
            if not self._waiters[job]:
                del self._waiters[job]

    def wake(self, *jobs: Job | None) -> None:
        """Those who wait for these jobs, or everyone."""
        for job in jobs or self._waiters:
            for event in self._waiters.get(job, ()):
                event.set()

    def put_back(self, parcels: list[Parcel]) -> None:
        for parcel in parcels:
            parcel.taken = False
            self._offer(parcel)
            self._ready.move_to_end(parcel, last=False)

    async def finish(self, parcels: list[Parcel]) -> None:
        deliveries = [delivery for parcel in parcels for delivery in parcel.deliveries]
        for parcel in parcels:
            self._remove(parcel)
        for delivery in deliveries:
            self._handled.setdefault(delivery.identity, time.monotonic())
        # In one burst: the parts of a result that is half acked can never be joined again.
        await asyncio.shield(asyncio.gather(*(delivery.ack() for delivery in deliveries)))

    def outdate(self, job: Job) -> None:
        for parcel in self._of(job):
            parcel.outdated = True

    def disconnected(self) -> None:
        """The broker has taken everything back. What the caller is busy with stays, to gather its redeliveries."""
        for parcel in [parcel for job in self._parcels for parcel in self._of(job) if not parcel.taken]:
            self._remove(parcel)

    def _of(self, job: Job) -> list[Parcel]:
        return list(self._parcels.get(job, {}).values())

    def _offer(self, parcel: Parcel) -> None:
        if parcel.ready:
            self._ready[parcel] = None
            self.wake(parcel.job, None)

    def _take(self, parcels: list[Parcel]) -> list[Parcel]:
        for parcel in parcels:
            parcel.taken = True
            del self._ready[parcel]
        return parcels

    def _remove(self, parcel: Parcel) -> None:
        self._ready.pop(parcel, None)
        del self._parcels[parcel.job][parcel.key]
        if not self._parcels[parcel.job]:
            del self._parcels[parcel.job]

    def _forget_handled(self) -> None:
        while self._handled and next(iter(self._handled.values())) < time.monotonic() - REPEAT_S:
            self._handled.popitem(last=False)
