"""Telling of what has happened: in progress notes, the log and the metrics."""

import logging
from collections.abc import Sequence
from dataclasses import replace

from splitter.broker.publisher import Publisher
from splitter.jobs.job import Job, NewJob, Status
from splitter.jobs.progress import Stage, encode_note
from splitter.jobs.states import Move
from splitter.service import logs, metrics
from splitter.service.screening import Rejection

log = logging.getLogger(__name__)


class Reports:
    def __init__(self, publisher: Publisher) -> None:
        self._publisher = publisher

    def queued(self, job: NewJob) -> None:
        self.progress(job, Stage.QUEUED, 0)
        if log.isEnabledFor(logging.DEBUG):
            log.debug("stored", extra=logs.about(job))

    def files_queued(self, batch: Job, job_ids: Sequence[str]) -> None:
        if batch.spec.progress:
            for job_id in job_ids:
                self.progress(replace(batch, job_id=job_id, attempts=1), Stage.QUEUED, 0)

    def answered_at_once(self, job: NewJob, cancelled: bool) -> None:
        """The submit repeats an earlier one, or its cancel had come first."""
        if cancelled:
            metrics.FINISHED.labels(job.task_type, Status.CANCELLED).inc()
        log.info("cancelled on arrival" if cancelled else "submitted again", extra=logs.about(job))

    def rejected(self, rejections: Sequence[Rejection]) -> None:
        for envelope, failure, _, traceparent in rejections:
            metrics.REJECTIONS.labels(failure.code).inc()
            log.info(
                "rejected: %s", failure.code, extra=logs.context(envelope.business, envelope.job_id, 0, traceparent)
            )

    def progress(self, job: Job | NewJob, stage: str, percent: int) -> None:
        if job.spec.progress:
            note = encode_note(job.business, job.job_id, job.attempts if isinstance(job, Job) else 1, stage, percent)
            self._publisher.send_progress(job.business, note, job.spec.correlation_id, job.spec.traceparent)

    def moved(self, moves: Sequence[Move]) -> None:
        for move in moves:
            job, failure = move.job, move.failure
            if move.result:
                metrics.FINISHED.labels(job.task_type, move.to).inc()
            elif failure:
                metrics.RETRIES.labels(job.task_type, failure.code).inc()
            elif move.to is Status.SUSPENDED:
                self.progress(job, Stage.SUSPENDED, move.percent)
            elif move.next_task_type:
                metrics.STEPS.labels(job.task_type).inc()
            # A failure's message stays out of the log, since it may quote the document. The job's history has it.
            if failure:
                log.warning("%s: %s", move.to, failure.code, extra=logs.about(job))
            else:
                log.info(move.event or move.to, extra=logs.about(job))
