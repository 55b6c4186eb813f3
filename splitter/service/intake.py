"""Intake: store what has arrived, then ack it. It never waits for a slot."""

import asyncio
import logging
import time
from itertools import groupby

from aiormq.abc import DeliveredMessage

from splitter.broker.consumer import Consumer
from splitter.broker.publisher import Publisher
from splitter.handlers.registry import issuer_of
from splitter.jobs.job import NewJob
from splitter.jobs.results import Part, empty_result
from splitter.service import metrics
from splitter.service.admission import AdmissionQueue
from splitter.service.completer import Completer
from splitter.service.relay import Relay
from splitter.service.reports import Reports
from splitter.service.screening import (
    UNKNOWN_TOKEN,
    Cancel,
    DeadLetter,
    Rejection,
    Resumption,
    Screened,
    Screening,
    reject_duplicate,
)
from splitter.store import answers, cancels, outbox, submissions
from splitter.store.database import Database
from splitter.store.submissions import Reception

log = logging.getLogger(__name__)


class Intake:
    def __init__(
        self,
        database: Database,
        consumer: Consumer,
        publisher: Publisher,
        screening: Screening,
        admission: AdmissionQueue,
        completer: Completer,
        relay: Relay,
        reports: Reports,
    ) -> None:
        self._database = database
        self._consumer = consumer
        self._publisher = publisher
        self._screening = screening
        self._admission = admission
        self._completer = completer
        self._relay = relay
        self._reports = reports
        self.between_batches = asyncio.Lock()

    async def run(self) -> None:
        while True:
            await self._take(await self._consumer.batch())

    async def _take(self, batch: list[DeliveredMessage]) -> None:
        async with self.between_batches:
            started = time.monotonic()
            screened = [(self._screening.screen(message), message) for message in batch]
            await self._reject([request for request, _ in screened if isinstance(request, Rejection)])
            # In the order that they came, as a cancel may be for the job before it, or the one after.
            others = (pair for pair in screened if not isinstance(pair[0], Rejection))
            unburied: set[int | None] = set()
            for are_jobs, neighbours in groupby(others, key=lambda pair: isinstance(pair[0], NewJob)):
                if are_jobs:
                    await self._store([job for job, _ in neighbours if isinstance(job, NewJob)])
                    continue
                for request, message in neighbours:
                    if (letter := await self._carry_out(request)) and not await self._bury(message, letter):
                        unburied.add(message.delivery_tag)
            await self._consumer.ack(batch, except_for=unburied)
            metrics.INTAKE_TIME.observe(time.monotonic() - started)

    async def _store(self, jobs: list[NewJob]) -> None:
        conflicts = []
        for job, reception in zip(jobs, await submissions.submit(self._database, jobs), strict=True):
            if reception is Reception.STORED:
                self._reports.queued(job)
                self._admission.fire_start_event(job.task_type)
            elif reception is Reception.CONFLICT:
                conflicts.append(reject_duplicate(job))
            else:
                self._relay.sweep_now()
                self._reports.answered_at_once(job, cancelled=reception is Reception.CANCELLED)
        await self._reject(conflicts)

    async def _carry_out(self, request: Screened) -> DeadLetter | None:
        match request:
            case Cancel(business, job_id):
                if move := await cancels.cancel_now_or_on_arrival(self._database, business, job_id):
                    self._completer.follow_up([move])
            case Resumption(token, answer) if await answers.knows(self._database, token):
                await answers.take(self._database, token, answer, resume_early=issuer_of(token).resumes_on_early_answer)
                self._admission.fire_start_events()
            case Resumption():
                return UNKNOWN_TOKEN
            case DeadLetter():
                return request
        return None

    async def _reject(self, rejections: list[Rejection]) -> None:
        if rejections:
            await outbox.add_rejections(self._database, [_to_part(rejection) for rejection in rejections])
            self._relay.sweep_now()
            self._reports.rejected(rejections)

    async def _bury(self, message: DeliveredMessage, letter: DeadLetter) -> bool:
        metrics.DEAD_LETTERS.labels(letter.kind).inc()
        log.warning("a message goes to the dead-letter queue: %s", letter.reason)
        return await self._publisher.send_dead_letter(message, letter.reason)


def _to_part(rejection: Rejection) -> Part:
    envelope, failure, correlation_id, traceparent = rejection
    result = empty_result(envelope, "rejected", failure)
    return Part(result.id, 1, envelope.business, result.body or b"", correlation_id, traceparent)
