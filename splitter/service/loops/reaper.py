"""The reaper: acts on the deadlines that have passed, whichever instance set them."""

import asyncio
import time

from splitter.jobs import states
from splitter.jobs.job import Status
from splitter.service.admission import AdmissionQueue
from splitter.service.completer import Completer
from splitter.service.runs import Runs
from splitter.store import leases, transitions
from splitter.store.database import Database
from splitter.store.transitions import returns

TICK_S = 0.5


class Reaper:
    def __init__(
        self,
        database: Database,
        admission: AdmissionQueue,
        runs: Runs,
        completer: Completer,
        lease_s: float,
        callback_timeout_s: float,
    ) -> None:
        self._database = database
        self._admission = admission
        self._runs = runs
        self._completer = completer
        # While the database was away, no lease could be renewed and no callback taken. Both get this long to catch up.
        self._grace_s = {Status.RUNNING: lease_s, Status.SUSPENDED: min(lease_s, callback_timeout_s)}
        self._longest_gap_s = TICK_S + lease_s / 2
        self._interruptions = database.interruptions
        self._heard_at = self._steady_since = time.monotonic()

    async def run(self) -> None:
        while True:
            woken = await transitions.wake_retries(self._database)
            expired = await self._expire()
            if woken or expired:
                self._admission.fire_start_events()
            if woken < returns.BATCH and expired < leases.BATCH:
                await asyncio.sleep(TICK_S)

    async def _expire(self) -> int:
        if not (statuses := self._past_their_grace()):
            return 0
        overdue = await leases.find_overdue(self._database, statuses)
        statuses = self._past_their_grace()  # that very statement may have waited out an outage
        ours = self._runs.leased()
        lost = [job for job in overdue if job.status in statuses and job.current_run not in ours]
        if not (decided := [states.expire(job) for job in lost]):
            return 0
        written = await transitions.apply(self._database, decided, if_overdue=True)
        self._completer.follow_up(written)
        return len(written)

    def _past_their_grace(self) -> list[Status]:
        """Call it right after a statement. A long gap since the last means a frozen database, or a frozen us."""
        now = time.monotonic()
        if self._interruptions != self._database.interruptions or now - self._heard_at > self._longest_gap_s:
            self._interruptions, self._steady_since = self._database.interruptions, now
        self._heard_at = now
        return [status for status, grace_s in self._grace_s.items() if now - self._steady_since >= grace_s]
