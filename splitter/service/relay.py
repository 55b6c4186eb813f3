"""The relay: from the outbox to the broker. A part leaves the outbox only after the broker has confirmed it."""

import asyncio
import logging
import time
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import datetime

from splitter.broker.publisher import Publisher, Verdict
from splitter.jobs.failure import Failure
from splitter.jobs.results import Part
from splitter.jobs.states import Move
from splitter.service.pacing import Pacing
from splitter.service.reports import Reports
from splitter.store import outbox, transitions
from splitter.store.database import Database
from splitter.store.outbox import Entry

log = logging.getLogger(__name__)

SWEEP_S = 1
MAX_SEARCH_GAP_S = 3
MAX_OFFERED_BYTES = 32 * 2**20


class Relay:
    """Small results are *offered* from memory. *Sweeps* read all others from the outbox, a batch at a time."""

    def __init__(self, database: Database, publisher: Publisher, reports: Reports) -> None:
        self._database = database
        self._publisher = publisher
        self._reports = reports
        self._offered: list[Entry] = []
        self._offered_bytes = 0
        self._confirmed: list[outbox.Sending] = []  # and not yet marked
        self._pacing = Pacing()
        self._sweep_at = self._search_at = 0.0
        self._wake = asyncio.Event()
        self._closing = False
        self._closed = asyncio.Event()

    def send_results(self, written: Sequence[Move], held_since: datetime | None) -> None:
        """`held_since` is the time of a commit that left its small results for us to send from memory.

        That saves reading them back. A sweep finds all others, and any that we drop.
        """
        for move in written:
            job, result = move.job, move.result
            if result and result.body and held_since:
                part = Part(result.id, 1, job.business, result.body, job.spec.correlation_id, job.spec.traceparent)
                self._offer(Entry(part, held_since))
            elif result:
                self.sweep_now([job.business])

    def sweep_now(self, businesses: Iterable[str]) -> None:
        """These have new parts in the outbox."""
        self._pacing.add(businesses, time.monotonic())
        self._wake.set()

    async def run(self) -> None:
        while True:
            self._wake.clear()
            await self._send_offered()
            if time.monotonic() >= self._next_sweep_at():
                self._sweep_at = time.monotonic() + SWEEP_S
                await self._sweep()
            if self._closing and not self._wake.is_set() and self._next_sweep_at() > time.monotonic():
                self._closed.set()
            with suppress(TimeoutError):
                async with asyncio.timeout(self._next_sweep_at() - time.monotonic()):
                    await self._wake.wait()

    async def close(self) -> None:
        """Returns once all that can be sent now is sent, and marked so."""
        self._closing = True
        self._sweep_at = self._search_at = 0
        self._wake.set()
        await self._closed.wait()

    def _next_sweep_at(self) -> float:
        return min(self._sweep_at, self._pacing.next_at) if self._publisher.connected else self._sweep_at

    def _offer(self, entry: Entry) -> None:
        if self._offered_bytes < MAX_OFFERED_BYTES:
            self._offered.append(entry)
            self._offered_bytes += len(entry.part.body)
            self._wake.set()

    async def _send_offered(self) -> None:
        """What is for a full queue waits its turn in the outbox."""
        offered, self._offered, self._offered_bytes = self._offered, [], 0
        held_back = [entry for entry in offered if self._pacing.is_full(entry.part.business)]
        await self._send([entry for entry in offered if not self._pacing.is_full(entry.part.business)])
        await self._put_back(held_back)

    async def _sweep(self) -> None:
        if confirmed := self._confirmed.copy():
            await outbox.mark_sent(self._database, confirmed)
            self._confirmed.clear()
        if not self._publisher.connected:
            return
        if time.monotonic() >= self._search_at:
            await self._search()
        if not (quotas := self._pacing.take_turns(outbox.BATCH, time.monotonic())):
            return
        entries = await outbox.take(self._database, quotas)
        counts = Counter(entry.part.business for entry in entries)
        batch_is_full = len(entries) == outbox.BATCH or sum(len(e.part.body) for e in entries) >= outbox.BATCH_BYTES
        self.sweep_now(name for name, quota in quotas.items() if batch_is_full or counts[name] == quota)
        await self._send(entries)

    async def _search(self) -> None:
        """Finds what nobody told us of: a dead peer's parts, or an operator's. That is dearer the more are held."""
        self._pacing.add(await outbox.find_due_businesses(self._database), now := time.monotonic())
        self._pacing.forget_idle(now)
        self._search_at = now + min(len(self._pacing.paced) / 1000, MAX_SEARCH_GAP_S) + SWEEP_S / 2

    async def _send(self, entries: list[Entry]) -> None:
        if not entries or not self._publisher.connected:
            return
        verdicts = await self._publisher.send_parts([entry.part for entry in entries])
        now, refusing = time.monotonic(), {}
        for entry, verdict in zip(entries, verdicts, strict=True):
            business = entry.part.business
            if verdict is Verdict.TAKEN:
                self._confirmed.append(entry.sending)
                self._pacing.took(business, now)
            elif verdict is not Verdict.TOO_LARGE or not await self._fail_job_of(entry.part):
                refusing[business] = verdict
        if self._publisher.connected:  # else it was the broker that went
            for business, verdict in refusing.items():
                self._pause(business, now, is_full=verdict is Verdict.REFUSED)
            await self._put_back(
                [e for e, verdict in zip(entries, verdicts, strict=True) if verdict is Verdict.REFUSED]
            )

    def _pause(self, business: str, now: float, is_full: bool) -> None:
        if business not in self._pacing.paced:
            log.warning("no queue took a result for %s, which is kept until one does", business)
        self._pacing.refused(business, now, is_full=is_full)

    async def _put_back(self, entries: list[Entry]) -> None:
        if entries:
            await outbox.release(self._database, [entry.sending for entry in entries])
            self.sweep_now(entry.part.business for entry in entries)

    async def _fail_job_of(self, part: Part) -> bool:
        message = f"a part of the result is {len(part.body):,} bytes, which is over the broker's max_message_size"
        if move := await transitions.withdraw(self._database, part, Failure("too_large", message)):
            self._reports.moved([move])
            self.sweep_now([part.business])
        return move is not None
