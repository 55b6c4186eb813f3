"""All that the database knows of one job."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import text

from splitter.jobs.batch import Tally
from splitter.jobs.job import Event, Status
from splitter.store import batches
from splitter.store.database import Database
from splitter.store.operators import fleet, place_in_line, requested, timeline
from splitter.store.operators.listing import LISTED_COLUMNS, Listed
from splitter.store.operators.place_in_line import PlaceInLine
from splitter.store.operators.requested import Request
from splitter.store.operators.timeline import FailedAttempt

MAX_FAILURES = 100  # of a job's attempts the latest, and of a batch's files the first


class NoSuchJobError(Exception):
    def __init__(self, business: str, job_id: str) -> None:
        super().__init__(f"{business} has no job {job_id}: it was never stored, or has been erased")


@dataclass(frozen=True, slots=True)
class History:
    job: Listed
    request: Request | None  # None in a placeholder
    failures: list[FailedAttempt]
    timeline: list[timeline.Entry]
    run_at: datetime | None  # if the present revision was put off
    files: Tally | None  # of a batch, once they are listed
    parts: int  # of the current result
    unsent_parts: int  # of any revision's
    broker_is_away: bool  # for every live instance
    standing: PlaceInLine | None  # while the job waits
    now: datetime  # on the clock that the other times are from


_JOB = text(f"""
    select {LISTED_COLUMNS}, now(),
        (
            select queued_at from history
            where job = jobs.id and revision = jobs.revision and event = '{Event.SCHEDULED}'
        ) as run_at,
        (select count(*) from parts where result = jobs.result) as parts,
        (select count(*) from parts join outbox using (result, number) where job = jobs.id) as unsent_parts
    from jobs where business = :business and job_id = :job_id
""")

_FAILURES = text(f"""
    select revision, attempt, instance, code, message, started_at, failed_at, task_type from failures
    where job = :id order by revision desc, attempt desc limit {MAX_FAILURES}
""")

_PART = text("""
    select body from jobs join parts using (result)
    where business = :business and job_id = :job_id and number = :number
""")


async def load(database: Database, business: str, job_id: str) -> History:
    rows = await database.run(_JOB, business=business, job_id=job_id)
    if not rows:
        raise NoSuchJobError(business, job_id)
    *columns, now, run_at, parts, unsent_parts = rows[0]
    job = Listed(*columns)
    request, instances = await requested.load(database, job.id), await fleet.list_instances(database)
    failures = [FailedAttempt(*row) for row in reversed(await database.run(_FAILURES, id=job.id))]
    return History(
        job,
        request,
        failures,
        await timeline.load(database, job, request, failures) if request else [],
        run_at,
        await batches.tally(database, job.id, MAX_FAILURES) if request and request.is_batch else None,
        parts,
        unsent_parts,
        fleet.lack_the_broker(instances),
        await place_in_line.measure(database, job, instances) if job.status == Status.WAIT else None,
        now,
    )


async def load_part(database: Database, business: str, job_id: str, number: int) -> bytes | None:
    """One message of the job's current result."""
    rows = await database.run(_PART, business=business, job_id=job_id, number=number)
    return rows[0].body if rows else None
