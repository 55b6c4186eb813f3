"""The completer: one commit after another writes the runs that have ended, and claims jobs for the free slots."""

import asyncio
from collections.abc import Sequence
from datetime import datetime

from splitter.jobs.job import Status
from splitter.jobs.states import Move
from splitter.service.admission import AdmissionQueue
from splitter.service.relay import Relay
from splitter.service.reports import Reports
from splitter.service.runs import Runs
from splitter.store import transitions
from splitter.store.database import Database


class Completer:
    def __init__(
        self,
        database: Database,
        admission: AdmissionQueue,
        runs: Runs,
        relay: Relay,
        reports: Reports,
        instance: str,
        lease_s: float,
    ) -> None:
        self._database = database
        self._admission = admission
        self._runs = runs
        self._relay = relay
        self._reports = reports
        self._instance = instance
        self._lease_s = lease_s
        self._interruptions = 0
        self._drained = asyncio.Event()

    async def run(self) -> None:
        """A run that ends frees its slot, and so fires a start event too."""
        while True:
            await self._admission.wait_for_start_event()
            await self._turn_over()
            if not self._admission.is_open and not self._runs.leased():
                self._drained.set()

    async def drain(self) -> None:
        """Admits no more, and returns once every run has ended and that is written."""
        self._admission.is_open = False
        self._admission.fire_start_events()
        await self._drained.wait()

    def follow_up(self, written: Sequence[Move], held_since: datetime | None = None) -> None:
        """What comes after any move's commit, be it ours, a cancel's or the reaper's."""
        self._runs.stop([move.job.current_run for move in written])
        self._relay.send_results(written, held_since)
        self._reports.moved(written)
        for move in written:
            if move.to in (Status.WAIT, Status.SUSPENDED):  # whose answer may have come already
                self._admission.fire_start_event(move.next_task_type or move.job.task_type)

    async def _turn_over(self) -> None:
        ended = await self._runs.gather_ended()
        free = self._admission.take_start_event()
        if not free.slots and not ended:
            return
        try:
            written, claims, at = await transitions.turn_over(
                self._database, ended, free, self._instance, self._lease_s
            )
        finally:  # should the write raise, these moves are dropped and their leases run out, or one could block all
            self._runs.forget(ended)
        self.follow_up(written, held_since=at)
        self._admission.occupy(free, [claim.job for claim in claims])
        self._runs.start(claims)
        if not self._admission.is_open:  # a drain began meanwhile
            self._runs.stop([claim.job.current_run for claim in claims])
        if self._interruptions != self._database.interruptions:
            await self._release_unknown_claims()

    async def _release_unknown_claims(self) -> None:
        self._interruptions = self._database.interruptions
        if await transitions.release_unknown(self._database, self._instance, self._runs.leased()):
            self._admission.fire_start_events()
