"""Running claimed jobs on a worker, each up to the move that ends its run."""

import asyncio
import logging
import math
import time
from collections.abc import AsyncGenerator, Awaitable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace

from splitter.handlers.assignment import Assignment
from splitter.handlers.base import Handler
from splitter.jobs import states
from splitter.jobs.failure import Failure
from splitter.jobs.job import UNREADABLE_SPEC, Job, Run
from splitter.jobs.results import OutboundResult, new_result_id
from splitter.jobs.states import Move
from splitter.jobs.tokens import make_token
from splitter.service import logs, metrics, quick_groups
from splitter.service.reports import Reports
from splitter.settings import Settings
from splitter.store import batches, outbox, payloads, transitions
from splitter.store.database import Database
from splitter.store.transitions import Claim
from splitter.workers import protocol
from splitter.workers.parent import HandlerImportError, Worker, WorkerDiedError
from splitter.workers.pool import Pool

log = logging.getLogger(__name__)


class Runner:
    def __init__(
        self,
        database: Database,
        handlers: Mapping[str, Handler],
        pools: Mapping[str, Pool],
        reports: Reports,
        settings: Settings,
    ) -> None:
        self._database = database
        self._handlers = handlers
        self._pools = pools
        self._reports = reports
        self._callback_timeout_s = settings.callback_timeout_s
        self._max_timeout_s = settings.max_timeout_s
        self.awaiting_process: set[Run] = set()

    async def run(self, group: Sequence[Claim]) -> AsyncGenerator[Move]:
        """Runs the jobs in turn on one worker, and yields the move that ends each. Cancelling this kills the work.

        A crash or a timeout is laid only on a job that ran alone. Those of a group are left without an end.
        """
        first = group[0].job
        if first.spec is UNREADABLE_SPEC:
            yield states.fail(first, Failure("internal", "the stored job cannot be decoded: submit it again"))
            return
        for claim in group:
            self._cap_timeout(claim.job)
        runs = {claim.job.current_run for claim in group}
        self.awaiting_process |= runs
        try:
            async with self._pools[first.task_type].worker() as worker:
                self.awaiting_process -= runs
                worker.send([await self._assign(claim) for claim in group])
                with _timing(first.task_type, len(group)):
                    async with asyncio.timeout(quick_groups.timeout_of(group)) as clock:
                        for claim in group:
                            yield await self._follow(claim.job, worker, clock)
        except Exception as error:
            if len(group) == 1:
                yield states.fail(first, _explain(first, error))
        finally:
            self.awaiting_process -= runs

    def _cap_timeout(self, job: Job) -> None:
        """Not done at intake, so that a new ceiling also holds for the jobs that are stored."""
        if self._max_timeout_s and job.spec.timeout_s > self._max_timeout_s:
            job.spec = replace(job.spec, timeout_s=self._max_timeout_s)

    async def _assign(self, claim: Claim) -> Assignment:
        job, spec = claim.job, claim.job.spec
        return Assignment(
            job.envelope,
            job.run,
            job.step,
            job.step >= len(spec.then),
            spec.is_batch,
            spec.plan,
            spec.include_text,
            spec.progress,
            spec.timeout_s,
            spec.traceparent,
            make_token(job, self._handlers[job.task_type].kind),
            claim.payload or await payloads.load(self._database, job),
        )

    async def _follow(self, job: Job, worker: Worker, clock: asyncio.Timeout) -> Move:
        while True:
            match await worker.receive():
                case protocol.Succeeded(parts, body):
                    result = OutboundResult(new_result_id(), parts, body)
                    if body is None:
                        await self._store_parts(job, result, worker, clock)
                    return states.succeed(job, result)
                case protocol.Listed(files):
                    await _off_the_clock(clock, self._open_batch(job, files))
                    return states.suspend(job, math.inf)
                case protocol.Advanced(checkpoint):
                    return states.advance(job, checkpoint)
                case protocol.Suspended(timeout_s, checkpoint, percent):
                    deadline_s = self._callback_timeout_s if timeout_s is None else timeout_s
                    return states.suspend(job, deadline_s, checkpoint, percent)
                case protocol.Snoozed(seconds, checkpoint):
                    return states.snooze(job, seconds, checkpoint)
                case protocol.Failed(failure, checkpoint, trace):
                    if trace:
                        log.error("a worker met a fault:\n%s", trace, extra=logs.about(job))
                    return states.fail(job, failure, checkpoint)
                case request:
                    await _off_the_clock(clock, self._serve(job, worker, request))

    async def _serve(self, job: Job, worker: Worker, request: object) -> None:
        match request:
            case protocol.Progress(stage, percent):
                self._reports.progress(job, stage, percent)
            case protocol.PutPage(number, body):
                await payloads.put_page(self._database, job, number, body)
            case protocol.GetPage(number):
                worker.send(await payloads.get_page(self._database, job, number))
            case protocol.SaveCheckpoint(checkpoint, pages):
                await payloads.save_checkpoint(self._database, job, checkpoint, pages)
                worker.send(None)

    async def _open_batch(self, batch: Job, files: int) -> None:
        """Its first page of jobs starts at once. The loop in `loops/batches.py` starts the rest, and takes no slot."""
        await batches.open_batch(self._database, batch, files)
        self._reports.files_queued(batch, await transitions.start_files(self._database, batch))

    async def _store_parts(self, job: Job, result: OutboundResult, worker: Worker, clock: asyncio.Timeout) -> None:
        for number in range(1, result.parts + 1):
            body = await worker.receive()
            await _off_the_clock(clock, outbox.store_ahead(self._database, job, result.id, number, body))


@contextmanager
def _timing(task_type: str, jobs: int) -> Iterator[None]:
    started = time.monotonic()
    try:
        yield
    finally:
        histogram, each_s = metrics.RUNNING_TIME.labels(task_type), (time.monotonic() - started) / jobs
        for _ in range(jobs):
            histogram.observe(each_s)


def _explain(job: Job, error: Exception) -> Failure:
    match error:
        case TimeoutError():
            return Failure("timeout", f"the attempt ran past its {job.spec.timeout_s:g} s", retry=True)
        case WorkerDiedError(was_out_of_memory=True):
            return Failure("too_large", "the worker aborted near its memory limit")
        case WorkerDiedError():
            return Failure("worker_crashed", str(error), retry=True)
        case HandlerImportError():
            return Failure("internal", str(error), retry=True)
    log.error("an attempt broke down", exc_info=error, extra=logs.about(job))
    return Failure("internal", f"the service met a {type(error).__name__}", retry=True)


async def _off_the_clock(clock: asyncio.Timeout, storing: Awaitable[None]) -> None:
    """Waiting for the database is not the job's time, or an outage would spend its retries."""
    now = asyncio.get_running_loop().time
    left_s = (clock.when() or 0) - now()
    clock.reschedule(None)
    await storing
    clock.reschedule(now() + left_s)
