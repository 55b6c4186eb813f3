"""This instance's runs, each from its claim until the move that ends it is written."""

import asyncio
from collections.abc import Iterable
from contextlib import aclosing
from functools import partial

from splitter.jobs import states
from splitter.jobs.job import Run
from splitter.jobs.states import Move
from splitter.service import metrics
from splitter.service.admission import AdmissionQueue
from splitter.service.quick_groups import QuickGroups
from splitter.service.runner import Runner
from splitter.store.transitions import Claim


class Runs:
    def __init__(self, admission: AdmissionQueue, runner: Runner, quick_groups: QuickGroups) -> None:
        self._admission = admission
        self._runner = runner
        self._quick_groups = quick_groups
        self._working: dict[Run, asyncio.Task[None]] = {}
        self._ended: dict[Run, Move] = {}

    def leased(self) -> set[Run]:
        """Those at work, and those that have ended but are not yet written, which need their leases as much."""
        return self._working.keys() | self._ended.keys()

    def awaiting_process(self) -> set[Run]:
        return self._runner.awaiting_process

    def start(self, claims: Iterable[Claim]) -> None:
        for group, is_quick in self._quick_groups.divide(claims):
            task = asyncio.create_task(self._work(group))
            task.add_done_callback(partial(self._hand_back_unfinished, group))
            if is_quick:
                self._quick_groups.watch(task)
            for claim in group:
                self._working[claim.job.current_run] = task
                if _is_first_attempt(claim):
                    metrics.WAITING_TIME.labels(claim.job.task_type).observe(claim.waited_s)

    def stop(self, runs: Iterable[Run]) -> None:
        """Kills their work. Each job is handed back, unless it has moved on."""
        for run in runs:
            if task := self._working.get(run):
                task.cancel()

    async def gather_ended(self) -> list[Move]:
        if self._ended:
            await self._quick_groups.let_finish()
        return list(self._ended.values())

    def forget(self, ended: Iterable[Move]) -> None:
        for move in ended:
            del self._ended[move.job.current_run]

    async def _work(self, group: list[Claim]) -> None:
        async with aclosing(self._runner.run(group)) as moves:
            async for move in moves:
                self._end(move)

    def _end(self, move: Move) -> None:
        del self._working[move.job.current_run]
        self._ended[move.job.current_run] = move
        self._admission.release(move.job)

    def _hand_back_unfinished(self, group: list[Claim], _: object) -> None:
        for claim in group:
            if claim.job.current_run in self._working:
                self._end(states.hand_back(claim.job))


def _is_first_attempt(claim: Claim) -> bool:
    job, has_checkpoint = claim.job, claim.payload and claim.payload.checkpoint
    return not (job.step or job.failures or job.answered or has_checkpoint)
