"""Running claimed jobs on a worker, each up to the move that ends its run."""

import asyncio
import logging
import signal
import time
from collections.abc import AsyncGenerator, Awaitable, Iterator, Sequence
from contextlib import contextmanager

from splitter.jobs import states
from splitter.jobs.failure import Failure
from splitter.jobs.job import Job
from splitter.jobs.results import OutboundResult, new_result_id
from splitter.jobs.states import Move
from splitter.service import logs, metrics, quick_groups
from splitter.service.reports import Reports
from splitter.store import answers, outbox, rows
from splitter.store.database import Database
from splitter.store.transitions import Claim
from splitter.workers.parent import Worker, WorkerDiedError
from splitter.workers.pool import Pool
from splitter.workers.protocol import Failed, Order, Postponed, Progress, Ready, Scanned, Succeeded, Suspended

log = logging.getLogger(__name__)


class Runner:
    def __init__(self, database: Database, pools: dict[str, Pool], reports: Reports, callback_timeout_s: float) -> None:
        self._database = database
        self._pools = pools
        self._reports = reports
        self._callback_timeout_s = callback_timeout_s

    async def run(self, group: Sequence[Claim]) -> AsyncGenerator[Move]:
        """Runs the jobs in turn on one worker, and yields the move that ends each. Cancelling this kills the work.

        A crash or a timeout is laid only on a job that ran alone. Those of a group are left without an end.
        """
        first, alone = group[0].job, len(group) == 1
        try:
            async with self._pools[first.task_type].worker() as worker:
                worker.send([await self._order(claim) for claim in group])
                with _timing(first.task_type, len(group)):
                    async with asyncio.timeout(quick_groups.timeout_of(group)) as clock:
                        for claim in group:
                            yield await self._follow(claim.job, worker, clock)
        except Exception as error:
            if alone:
                yield states.fail(first, _explain(first, error))

    async def _order(self, claim: Claim) -> Order:
        job, spec = claim.job, claim.job.spec
        source = claim.source or await rows.load_source(self._database, job)
        kept = await answers.load(self._database, job) if job.answered else (None, None)
        return Order(
            job.envelope, spec.plan, spec.include_text, spec.progress, spec.traceparent, job.token, source, *kept
        )

    async def _follow(self, job: Job, worker: Worker, clock: asyncio.Timeout) -> Move:
        while True:
            match await worker.receive():
                case Succeeded(parts, body):
                    result = OutboundResult(new_result_id(), parts, body)
                    if body is None:
                        await self._store_parts(job, result, worker, clock)
                    return states.succeed(job, result)
                case Progress(stage, percent):
                    self._reports.progress(job, stage, percent)
                case Failed(failure, trace):
                    if trace:
                        log.error("a worker met a fault:\n%s", trace, extra=logs.about(job))
                    return states.fail(job, failure)
                case Scanned(document):
                    await _off_the_clock(clock, answers.keep_document(self._database, job, document))
                    worker.send(Ready())
                case Suspended():
                    return states.suspend(job, self._callback_timeout_s)
                case Postponed(retry_after_s):
                    return states.postpone(job, retry_after_s)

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
    if isinstance(error, TimeoutError):
        return Failure("timeout", f"the attempt ran past its {job.spec.timeout_s:g} s", retry=True)
    if not isinstance(error, WorkerDiedError):
        log.error("an attempt broke down", exc_info=error, extra=logs.about(job))
        return Failure("internal", f"the service met a {type(error).__name__}", retry=True)
    if error.status == -signal.SIGABRT:  # which is how native code reports that it was refused memory
        return Failure("too_large", "the worker aborted, as it does at its memory limit")
    return Failure("worker_crashed", str(error), retry=True)


async def _off_the_clock(clock: asyncio.Timeout, storing: Awaitable[None]) -> None:
    """Waiting for the database is not the job's time, or an outage would spend its retries."""
    now = asyncio.get_running_loop().time
    left_s = (clock.when() or 0) - now()
    clock.reschedule(None)
    await storing
    clock.reschedule(now() + left_s)
