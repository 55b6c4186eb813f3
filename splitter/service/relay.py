"""The relay: from the outbox to the broker. A part leaves the outbox only after the broker has confirmed it."""

import asyncio
import logging
import random
import time
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from uuid import UUID

from splitter.broker.publisher import Publisher
from splitter.jobs.results import Part
from splitter.jobs.states import Move
from splitter.store import outbox
from splitter.store.database import Database
from splitter.store.outbox import Entry

log = logging.getLogger(__name__)

SWEEP_S = 1
PROBE_S = 3  # how often one part asks whether a business that took nothing has bound a queue since
MAX_OFFERED_BYTES = 32 * 2**20


class Relay:
    def __init__(self, database: Database, publisher: Publisher) -> None:
        self._database = database
        self._publisher = publisher
        self._offered: list[Entry] = []
        self._offered_bytes = 0
        self._confirmed: list[tuple[UUID, int, datetime]] = []  # and not yet marked
        self._probe_at: dict[str, float] = {}  # for the businesses whose last part was not taken
        self._sweep_at = 0.0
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
                self.sweep_now()

    def sweep_now(self) -> None:
        self._sweep_at = 0
        self._wake.set()

    async def run(self) -> None:
        while True:
            self._wake.clear()
            offered, self._offered, self._offered_bytes = self._offered, [], 0
            await self._send(offered)
            if time.monotonic() >= self._sweep_at:
                self._sweep_at = time.monotonic() + SWEEP_S
                await self._sweep()
            if self._closing and not self._wake.is_set():
                self._closed.set()
            with suppress(TimeoutError):
                async with asyncio.timeout(self._sweep_at - time.monotonic()):
                    await self._wake.wait()

    async def close(self) -> None:
        """Returns once all that can be sent now is sent, and marked so."""
        self._closing = True
        self.sweep_now()
        await self._closed.wait()

    def _offer(self, entry: Entry) -> None:
        if self._offered_bytes < MAX_OFFERED_BYTES:
            self._offered.append(entry)
            self._offered_bytes += len(entry.part.body)
            self._wake.set()

    async def _sweep(self) -> None:
        """Sends one batch of what no instance is sending: large results, repeats, held parts, a dead peer's."""
        if confirmed := self._confirmed.copy():
            await outbox.mark_sent(self._database, confirmed)
            self._confirmed.clear()
        if not self._publisher.connected:
            return
        wanted = self._quotas(await outbox.find_due_businesses(self._database))
        if wanted and (entries := await outbox.take(self._database, wanted)):
            await self._send(entries)
            self.sweep_now()

    def _quotas(self, businesses: list[str]) -> dict[str, int]:
        """Shuffled, so that no business's backlog always fills the batch first."""
        now = time.monotonic()
        self._probe_at = {name: at for name, at in self._probe_at.items() if at > now - 10 * PROBE_S}
        random.shuffle(businesses)
        return {
            business: 1 if business in self._probe_at else outbox.BATCH
            for business in businesses
            if self._probe_at.get(business, 0) <= now
        }

    async def _send(self, entries: list[Entry]) -> None:
        if not entries or not self._publisher.connected:
            return
        taken = await self._publisher.send_parts([entry.part for entry in entries])
        refusing = set()
        for (part, queued_at), was_taken in zip(entries, taken, strict=True):
            if was_taken:
                self._confirmed.append((part.result, part.number, queued_at))
                self._probe_at.pop(part.business, None)
            else:
                refusing.add(part.business)
        for business in refusing if self._publisher.connected else ():  # else it was the broker that went
            if business not in self._probe_at:
                log.warning("no queue took a result for %s, which is kept until one does", business)
            self._probe_at[business] = time.monotonic() + PROBE_S
