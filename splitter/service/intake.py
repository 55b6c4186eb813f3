"""Intake: store what has arrived, then ack it. It never waits for a slot."""

import asyncio
import logging
import time
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import TypeVar

from aiormq.abc import DeliveredMessage

from splitter.broker.consumer import Consumer
from splitter.broker.publisher import Publisher
from splitter.handlers.registry import issuer_of
from splitter.jobs.failure import Failure
from splitter.jobs.job import JobAddress, NewJob
from splitter.jobs.results import Part, empty_result
from splitter.jobs.tokens import Token
from splitter.service import metrics
from splitter.service.admission import AdmissionQueue
from splitter.service.backlogs import Backlogs
from splitter.service.completer import Completer
from splitter.service.relay import Relay
from splitter.service.reports import Reports
from splitter.service.screening import (
    UNKNOWN_TOKEN,
    Cancel,
    DeadLetter,
    Forget,
    Rejection,
    Resumption,
    Screened,
    Screening,
    reject,
)
from splitter.store import answers, cancels, erasure, outbox, submissions
from splitter.store.database import Database
from splitter.store.submissions import Reception

log = logging.getLogger(__name__)

_REFUSALS = {
    Reception.CONFLICT: Failure(
        "duplicate_job_id", "this job_id is taken by a job with another source, rule, options, steps or include_text"
    ),
    Reception.NO_ROOM: Failure("backlog_full", "this business has as many jobs waiting as it may: submit again later"),
}

_T = TypeVar("_T")


class Intake:
    def __init__(
        self,
        database: Database,
        consumer: Consumer,
        publisher: Publisher,
        screening: Screening,
        backlogs: Backlogs,
        admission: AdmissionQueue,
        completer: Completer,
        relay: Relay,
        reports: Reports,
    ) -> None:
        self._database = database
        self._consumer = consumer
        self._publisher = publisher
        self._screening = screening
        self._backlogs = backlogs
        self._admission = admission
        self._completer = completer
        self._relay = relay
        self._reports = reports
        self.between_batches = asyncio.Lock()

    async def run(self) -> None:
        while True:
            await self._take(await self._consumer.batch())

    async def _take(self, batch: list[DeliveredMessage]) -> None:
        """Each kind of message is handled in bulk, so that no kind costs the others more than jobs do."""
        async with self.between_batches:
            started = time.monotonic()
            requests = [self._screening.screen(message) for message in batch]
            await self._reject(_only(Rejection, requests))
            for wave in _waves(requests):
                await self._store(_only(NewJob, wave))
                await self._cancel(_only(Cancel, wave))
                await self._forget(_only(Forget, wave))
            unknown = await self._resume(_only(Resumption, requests))
            outcomes = [
                UNKNOWN_TOKEN if isinstance(each, Resumption) and each.token in unknown else each for each in requests
            ]
            letters = [
                (message, why) for message, why in zip(batch, outcomes, strict=True) if isinstance(why, DeadLetter)
            ]
            left_to_the_broker = [] if await self._send_dead(letters) else [message for message, _ in letters]
            await self._consumer.ack(batch, except_for={message.delivery_tag for message in left_to_the_broker})
            metrics.INTAKE_TIME.observe(time.monotonic() - started)

    async def _store(self, jobs: list[NewJob]) -> None:
        room = await self._backlogs.room_for(job.business for job in jobs)
        rejections = []
        for job, reception in zip(jobs, await submissions.submit(self._database, jobs, room), strict=True):
            if reception is Reception.STORED:
                self._backlogs.stored(job.business)
                self._reports.queued(job)
                self._admission.fire_start_event(job.task_type)
            elif reception in _REFUSALS:
                rejections.append(reject(job, _REFUSALS[reception]))
            else:
                self._relay.sweep_now([job.business])
                self._reports.answered_at_once(job, cancelled=reception is Reception.CANCELLED)
        await self._reject(rejections)

    async def _cancel(self, requests: list[Cancel]) -> None:
        if requests:
            self._completer.follow_up(await cancels.cancel_now_or_on_arrival(self._database, requests))

    async def _forget(self, requests: list[Forget]) -> None:
        if requests:
            log.info("forgot %d jobs", await erasure.forget(self._database, requests))

    async def _resume(self, requests: list[Resumption]) -> set[Token]:
        """Gives the tokens that no job has."""
        tokens = {request.token for request in requests}
        awaited = await answers.find_awaited(self._database, tokens) if tokens else {}
        unknown = tokens - awaited.keys()
        for token, answer in requests:
            if awaited.pop(token, False):
                await answers.take(self._database, token, answer, resume_early=issuer_of(token).resumes_on_early_answer)
                self._admission.fire_start_events()
        return unknown

    async def _reject(self, rejections: list[Rejection]) -> None:
        if rejections:
            await outbox.add_rejections(self._database, [_to_part(rejection) for rejection in rejections])
            self._relay.sweep_now(rejection.envelope.business for rejection in rejections)
            self._reports.rejected(rejections)

    async def _send_dead(self, letters: list[tuple[DeliveredMessage, DeadLetter]]) -> bool:
        for letter, count in Counter(letter for _, letter in letters).items():
            metrics.DEAD_LETTERS.labels(letter.kind).inc(count)
            log.warning("%d of the messages go to the dead-letter queue: %s", count, letter.reason)
        return not letters or await self._publisher.send_dead_letters([(m, letter.reason) for m, letter in letters])


def _only(kind: type[_T], requests: Sequence[Screened]) -> list[_T]:
    return [request for request in requests if isinstance(request, kind)]


def _waves(requests: Sequence[Screened]) -> list[list[Screened]]:
    """Groups the requests so that, within a wave, the order of the kinds does not matter.

    A cancel may be for the submit before it or the one after, so a job's requests move on a wave at each change of
    kind: `submit a, cancel a, submit b, cancel c` gives `[submit a, submit b, cancel c], [cancel a]`.
    """
    waves: defaultdict[int, list[Screened]] = defaultdict(list)
    latest: dict[JobAddress, tuple[type, int]] = {}
    for request in requests:
        if isinstance(request, NewJob | Cancel | Forget):
            address = request.business, request.job_id
            kind, wave = latest.get(address, (type(request), 0))
            wave += kind is not type(request)
            latest[address] = type(request), wave
            waves[wave].append(request)
    return list(waves.values())


def _to_part(rejection: Rejection) -> Part:
    envelope, failure, correlation_id, traceparent = rejection
    result = empty_result(envelope, "rejected", failure)
    return Part(result.id, 1, envelope.business, result.body or b"", correlation_id, traceparent)
