"""Between rows and the vocabulary of jobs."""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime

from sqlalchemy import text

from splitter.jobs.failure import OUTAGES
from splitter.jobs.job import Job, JobAddress, JobSpec, NewJob, Status
from splitter.store.database import Database, Row

# For `to_job`, from `jobs` joined with `requests`.
JOB_COLUMNS = f"""jobs.id, jobs.business, jobs.job_id, jobs.task_type, jobs.status, jobs.priority, jobs.revision,
    jobs.run, jobs.attempts, jobs.failures, jobs.secret, jobs.answered, requests.terms,
    case when jobs.failures = 0 then 0 else (
        select count(*) from failures
        where job = jobs.id and failures.revision = jobs.revision and attempt > jobs.earlier_failures
            and code in {OUTAGES}
    ) end as outages, jobs.step, jobs.earlier_failures, jobs.suspension,
    case when jobs.batch is not null then (select job_id from jobs as its where id = jobs.batch) end as batch_id"""

# The `jobs` that `address_arrays` names. The limit keeps it to one look-up each, whatever the planner believes.
ADDRESSED = """unnest(cast(:business as text[]), cast(:job_id as text[])) as address (business, job_id)
    cross join lateral (
        select * from jobs where business = address.business and job_id = address.job_id limit 1
    ) as jobs"""

# The jobs of `submitted_arrays`, and how each begins. One that is for later is also `queued_at` that time.
SUBMITTED = """unnest(
    cast(:business as text[]), cast(:job_id as text[]), cast(:task_type as text[]), cast(:priority as int[]),
    cast(:run_at as timestamptz[]), cast(:fingerprint as bytea[]), cast(:terms as bytea[]), cast(:source as bytea[]),
    cast(:inputs as bytea[])
) with ordinality as submitted (
    business, job_id, task_type, priority, run_at, fingerprint, terms, source, inputs, position
)"""
FIRST_STATUS = "case when run_at > now() then 'retry_wait' else 'wait' end"
FIRST_DUE_AT = "case when run_at > now() then run_at end"

# Senders write the very last moment for "never". asyncpg would store that as `infinity`, from which no age follows.
_LATEST_TIME = datetime(9999, 12, 31, 23, 59, 59, tzinfo=UTC)

_FIND = text(f"""
    select {JOB_COLUMNS}, requests.fingerprint, jobs.result,
        (select forgotten from batches where job = jobs.batch) as is_forgotten
    from {ADDRESSED} left join lateral (select * from requests where job = jobs.id limit 1) as requests on true
""")


def to_job(row: Row) -> Job:
    id, business, job_id, task_type, status, priority, revision, run, attempts, failures, secret, answered = row[:12]
    return Job(
        id,
        business,
        job_id,
        task_type,
        Status(status),
        priority,
        revision,
        run,
        attempts,
        failures,
        secret,
        answered,
        JobSpec.decode(row[12]),
        *row[13:18],
    )


async def find_row(database: Database, business: str, job_id: str) -> Row | None:
    return (await find_rows(database, [(business, job_id)])).get((business, job_id))


async def find_rows(database: Database, addresses: Iterable[JobAddress]) -> dict[JobAddress, Row]:
    """What `to_job` takes, with `fingerprint`, `result` and `is_forgotten`. A placeholder has no `terms`."""
    return {(row.business, row.job_id): row for row in await database.run(_FIND, **address_arrays(addresses))}


def address_arrays(addresses: Iterable[JobAddress]) -> dict[str, Sequence[object]]:
    return to_arrays(("business", "job_id"), sorted(set(addresses)))  # one order, so that writers do not deadlock


def submitted_arrays(jobs: Iterable[NewJob]) -> dict[str, Sequence[object]]:
    records = (
        (
            *job.address,
            job.task_type,
            job.priority,
            job.run_at and min(job.run_at, _LATEST_TIME),
            job.fingerprint,
            job.spec.encode(),
            job.source,
            job.inputs,
        )
        for job in jobs
    )
    names = "business", "job_id", "task_type", "priority", "run_at", "fingerprint", "terms", "source", "inputs"
    return to_arrays(names, records)


def to_arrays(names: Sequence[str], records: Iterable[Sequence[object]]) -> dict[str, Sequence[object]]:
    """One array a column, for `unnest`: the statement is then the same for a batch of any size."""
    return dict(zip(names, list(zip(*records, strict=True)) or [()] * len(names), strict=True))


def to_bytes(correlation_id: str | None) -> bytes | None:
    return None if correlation_id is None else correlation_id.encode()
