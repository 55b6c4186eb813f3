"""What has happened to a job, in order.

The table `history` has only what would otherwise be lost. The rest comes from the job's row and its failures, so a job
that runs once and succeeds writes nothing for this.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import text

from splitter.jobs.job import Event
from splitter.store.database import Database, Row
from splitter.store.operators.listing import Listed
from splitter.store.operators.requested import Request
from splitter.store.operators.wording import span

MAX_ENTRIES = 200  # the latest


@dataclass(frozen=True, slots=True)
class FailedAttempt:
    revision: int
    attempt: int
    instance: str | None
    code: str
    message: str
    started_at: datetime | None
    failed_at: datetime
    task_type: str | None


@dataclass(frozen=True, slots=True)
class Entry:
    at: datetime
    revision: int
    event: str  # an `Event`, or `accepted`, `started`, `attempt_failed` or `succeeded`
    summary: str
    message: str | None = None  # of a failed attempt
    last_at: datetime | None = None  # of an `Event`, which may have happened several times in a row


_WORDINGS: dict[str, str] = {
    Event.SCHEDULED: "Put off for {delay} by its run_at",
    Event.ADVANCED: "Went on to step {step}, {task_type}",
    Event.ANSWERED: "Its callback came",
    Event.SNOOZED: "Snoozed by its handler",
    Event.HANDED_BACK: "Handed back by its instance, at no cost",
    Event.REQUEUED: "Put in line by an operator",
}
_OF_A_SPLIT: dict[str, str] = {
    Event.SUSPENDED: "Went to the converter",
    Event.ANSWERED: "The converter answered",
    Event.SNOOZED: "The converter was busy",
}
_OF_A_BATCH: dict[str, str] = {Event.SUSPENDED: "Listed its files"}

_NOTES = text(f"select * from history where job = :id order by revision desc, at desc limit {MAX_ENTRIES}")


async def load(database: Database, job: Listed, request: Request, failures: Sequence[FailedAttempt]) -> list[Entry]:
    notes = await database.run(_NOTES, id=job.id)
    # The sort keeps this order among the things that one commit did.
    entries = [
        *_beginnings(job, notes),
        *_starts([job, *failures, *notes]),
        *map(_tell_failure, failures),
        *(_tell_note(note, request) for note in notes),
    ]
    # An end that has no note is a success, or the first release's.
    if job.finished_at and not any((note.revision, note.event) == (job.revision, job.status) for note in notes):
        entries.append(Entry(job.finished_at, job.revision, job.status, job.status.capitalize()))
    return sorted(entries, key=lambda entry: (entry.revision, entry.at))[-MAX_ENTRIES:]


def _beginnings(job: Listed, notes: Sequence[Row]) -> Iterator[Entry]:
    """Each revision's earliest time: one that was put off is `queued_at` its `run_at`, but has a note from before."""
    times = [(job.revision, job.queued_at), *((note.revision, min(note.queued_at, note.at)) for note in notes)]
    for revision, at in dict(sorted(times, reverse=True)).items():
        yield Entry(at, revision, "accepted", "Accepted" if revision == 1 else f"Revision {revision} began")


def _starts(records: Sequence[Listed | FailedAttempt | Row]) -> Iterator[Entry]:
    """Each record names the run that was the latest by then."""
    for at, revision, instance in {(each.started_at, each.revision, each.instance) for each in records}:
        if at:
            yield Entry(at, revision, "started", f"Started on {instance}")


def _tell_failure(failure: FailedAttempt) -> Entry:
    summary = f"Attempt {failure.attempt} failed with {failure.code}"
    return Entry(failure.failed_at, failure.revision, "attempt_failed", summary, failure.message)


def _tell_note(note: Row, request: Request) -> Entry:
    wordings = _WORDINGS
    if (note.step, note.task_type) == (0, request.steps[0]):  # an earlier revision may have been another kind of job
        wordings = wordings | (_OF_A_BATCH if request.is_batch else _OF_A_SPLIT if request.only_splits else {})
    wording = wordings.get(note.event) or note.event.capitalize()
    summary = wording.format(step=note.step + 1, task_type=note.task_type, delay=span(note.at, note.queued_at))
    if note.times > 1:
        summary += f" ({note.times:,} times, over {span(note.at, note.last_at)})"
    return Entry(note.at, note.revision, note.event, summary, last_at=note.last_at)
