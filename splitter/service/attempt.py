"""Running one claimed job on a worker, up to the move that ends the run."""

import asyncio
import logging
import signal
import time
from collections.abc import Awaitable

from splitter.jobs import states
from splitter.jobs.failure import Failure
from splitter.jobs.job import Job
from splitter.jobs.results import Result, new_result_id
from splitter.jobs.states import Move
from splitter.service import logs, metrics
from splitter.service.pool import Pool
from splitter.service.reports import Reports
from splitter.service.worker import Worker, WorkerDiedError
from splitter.store import claims, conversions, outbox
from splitter.store.claims import Claim
from splitter.store.database import Database
from splitter.tasks.protocol import Failed, Order, Postponed, Progress, Ready, Scanned, Succeeded, Suspended

log = logging.getLogger(__name__)


class Attempts:
    def __init__(self, database: Database, pools: dict[str, Pool], reports: Reports, callback_timeout_s: float) -> None:
        self._database = database
        self._pools = pools
        self._reports = reports
        self._callback_timeout_s = callback_timeout_s

    async def run(self, claim: Claim) -> Move:
        """Cancelling this kills the work."""
        job = claim.job
        try:
            async with self._pools[job.task_type].worker() as worker:
                return await self._work(claim, worker)
        except TimeoutError:
            return states.fail(job, Failure("timeout", f"the attempt ran past its {job.terms.timeout_s:g} s"))
        except WorkerDiedError as error:
            if error.status == -signal.SIGABRT:  # which is how native code reports that it was refused memory
                return states.fail(job, Failure("too_large", "the worker aborted, as it does at its memory limit"))
            return states.fail(job, Failure("worker_crashed", str(error)))
        except Exception as error:
            log.exception("an attempt broke down", extra=logs.about(job))
            return states.fail(job, Failure("internal", f"the service met a {type(error).__name__}"))

    async def _work(self, claim: Claim, worker: Worker) -> Move:
        job = claim.job
        if (order := await self._order(claim)) is None:
            return states.hand_back(job)
        started = time.monotonic()
        try:
            async with asyncio.timeout(job.terms.timeout_s) as clock:
                worker.send(order)
                del order  # its source may be large
                return await self._follow(job, worker, clock)
        finally:
            metrics.RUNNING_TIME.labels(job.task_type).observe(time.monotonic() - started)

    async def _order(self, claim: Claim) -> Order | None:
        job, terms = claim.job, claim.job.terms
        if (source := claim.source or await claims.load_source(self._database, job)) is None:
            return None
        order = Order(
            job.envelope, terms.plan, terms.include_text, terms.progress, terms.traceparent, job.token, source
        )
        if job.answered:
            document, answer = await conversions.load(self._database, job)
            return order._replace(document=document, answer=answer)
        return order

    async def _follow(self, job: Job, worker: Worker, clock: asyncio.Timeout) -> Move:
        while True:
            match await worker.receive():
                case Succeeded(parts, body):
                    result = Result(new_result_id(), parts, body)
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
                    await _off_the_clock(clock, conversions.keep_document(self._database, job, document))
                    worker.send(Ready())
                case Suspended():
                    return states.suspend(job, self._callback_timeout_s)
                case Postponed(retry_after_s):
                    return states.postpone(job, retry_after_s)

    async def _store_parts(self, job: Job, result: Result, worker: Worker, clock: asyncio.Timeout) -> None:
        for number in range(1, result.parts + 1):
            body = await worker.receive()
            await _off_the_clock(clock, outbox.store_ahead(self._database, job, result.id, number, body))


async def _off_the_clock(clock: asyncio.Timeout, storing: Awaitable[None]) -> None:
    """Waiting for the database is not the job's time, or an outage would spend its retries."""
    now = asyncio.get_running_loop().time
    left_s = (clock.when() or 0) - now()
    clock.reschedule(None)
    await storing
    clock.reschedule(now() + left_s)
