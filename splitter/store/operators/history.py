"""All that the database knows of one job."""

import json
from dataclasses import dataclass
from datetime import datetime
from urllib.parse import urlsplit

import orjson
from sqlalchemy import text

from splitter.jobs.job import JobSpec, Status
from splitter.jobs.payload import NO_SOURCE
from splitter.store.database import Database
from splitter.store.operators import place_in_line, timeline
from splitter.store.operators.listing import LISTED_COLUMNS, Listed
from splitter.store.operators.place_in_line import PlaceInLine
from splitter.store.payloads import SMALL_BYTES

MAX_FAILURES = 100  # the latest; a job may ask for any number of retries


class NoSuchJobError(Exception):
    def __init__(self, business: str, job_id: str) -> None:
        super().__init__(f"{business} has no job {job_id}: it was never stored, or has passed its retention")


@dataclass(frozen=True, slots=True)
class Request:
    steps: list[str]  # their task types
    rule: str | None  # None if no step splits
    source: str | None  # a description, with no secret and none of the text
    timeout_s: float
    max_retries: int | None
    traceparent: str | None
    metadata: orjson.Fragment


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
class History:
    job: Listed
    request: Request | None  # None in a placeholder
    failures: list[FailedAttempt]
    timeline: list[timeline.Entry]
    parts: int  # of the current result
    unsent_parts: int  # of any revision's
    standing: PlaceInLine | None  # while the job waits
    now: datetime  # on the clock that the other times are from


_JOB = text(f"""
    select {LISTED_COLUMNS}, now(), coalesce(first_task_type, task_type), terms,
        octet_length(source) as source_bytes,
        case when octet_length(source) <= {SMALL_BYTES} then source end as source,
        (select count(*) from parts where result = jobs.result) as parts,
        (select count(*) from parts join outbox using (result, number) where job = jobs.id) as unsent_parts
    from jobs left join requests on requests.job = jobs.id
    where business = :business and job_id = :job_id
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
    *columns, now, first_task_type, terms, source_bytes, source, parts, unsent_parts = rows[0]
    job = Listed(*columns)
    return History(
        job,
        _to_request(JobSpec.decode(terms), first_task_type, _describe_source(source, source_bytes)) if terms else None,
        [FailedAttempt(*row) for row in reversed(await database.run(_FAILURES, id=job.id))],
        await timeline.load(database, job.id),
        parts,
        unsent_parts,
        await place_in_line.measure(database, job) if job.status == Status.WAIT else None,
        now,
    )


async def load_part(database: Database, business: str, job_id: str, number: int) -> bytes | None:
    """One message of the job's current result."""
    rows = await database.run(_PART, business=business, job_id=job_id, number=number)
    return rows[0].body if rows else None


def _to_request(spec: JobSpec, first_task_type: str, source: str | None) -> Request:
    steps, rule = [first_task_type, *spec.then], spec.rule if spec.plan is not None else None
    metadata = orjson.Fragment(spec.metadata)
    return Request(steps, rule, source, spec.timeout_s, spec.max_retries, spec.traceparent, metadata)


def _describe_source(stored: bytes | None, size: int) -> str | None:
    if stored == NO_SOURCE:
        return None
    source = json.loads(stored or "{}")
    if "url" in source:
        parts = urlsplit(source["url"])  # its user and its query may be credentials
        description = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"
    else:
        description = f"{source.get('filename', 'a document')} in the message ({size:,} bytes as sent)"
    return description.encode(errors="replace").decode()  # JSON cannot carry a lone surrogate on
