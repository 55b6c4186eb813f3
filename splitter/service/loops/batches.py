"""Sees batches through: starts their jobs, counts them, and ends, cancels or erases them.

All of it goes a page at a time, with the batches taking turns. Any instance can go on where another stopped.
"""

import asyncio

from splitter.jobs import states
from splitter.jobs.batch import MAX_FAILURES, percent_ended
from splitter.jobs.job import ENDED, Job, Status
from splitter.jobs.progress import Stage
from splitter.jobs.results import Content, OutboundResult, encode_parts, new_result_id
from splitter.service.admission import AdmissionQueue
from splitter.service.completer import Completer
from splitter.service.reports import Reports
from splitter.store import batches, cancels, erasure, transitions
from splitter.store.batches import Look
from splitter.store.database import Database

TICK_S = 0.5


class Batches:
    def __init__(self, database: Database, admission: AdmissionQueue, completer: Completer, reports: Reports) -> None:
        self._database = database
        self._admission = admission
        self._completer = completer
        self._reports = reports

    async def run(self) -> None:
        while True:
            if not any([await self._move_on(look) for look in await batches.look(self._database)]):
                await asyncio.sleep(TICK_S)

    async def _move_on(self, look: Look) -> bool:
        """Whether there was anything to do, in which case there may be more."""
        batch = look.job
        if batch is None:
            await erasure.forget_more_of(self._database, look.id)
        elif batch.status is Status.CANCELLED:
            self._completer.follow_up(await cancels.cancel_more_of(self._database, batch))
        elif batch.status in ENDED:
            await batches.close_batch(self._database, batch)
        elif batch.status is not Status.SUSPENDED or (look.unstarted and look.must_wait):
            return False
        elif look.unstarted:
            await self._start_files(batch)
        elif look.early_cancels:
            self._completer.follow_up(await cancels.answer_early_cancels_of(self._database, batch))
        else:
            await self._tell_percent(batch, look.percent, percent_ended(look.files, look.live))
            return not look.live and await self._finish(batch)
        return True

    async def _start_files(self, batch: Job) -> None:
        self._reports.files_queued(batch, await transitions.start_files(self._database, batch))
        self._admission.fire_start_event(batch.task_type)

    async def _tell_percent(self, batch: Job, told: int, percent: int) -> None:
        if percent != told and await batches.set_percent(self._database, batch.id, percent):
            self._reports.progress(batch, Stage.SUSPENDED, percent)

    async def _finish(self, batch: Job) -> bool:
        tally = await batches.tally(self._database, batch.id, MAX_FAILURES)
        if tally is None or tally.live:  # somebody has just retried one of its jobs
            return False
        [body] = encode_parts(batch.envelope, Content(output=tally.encode()))
        move = states.succeed(batch, OutboundResult(new_result_id(), 1, body))
        self._completer.follow_up(await transitions.apply(self._database, [move]))
        return True
