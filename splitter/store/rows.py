"""Between rows and the vocabulary of jobs."""

from collections.abc import Iterable, Sequence

from sqlalchemy import text

from splitter.jobs.failure import OUTAGES
from splitter.jobs.job import Job, JobSpec, Status
from splitter.store.database import Database, Row

# For `to_job`, from `jobs` joined with `requests`.
JOB_COLUMNS = f"""jobs.id, jobs.business, jobs.job_id, jobs.task_type, jobs.status, jobs.priority, jobs.revision,
    jobs.run, jobs.attempts, jobs.failures, jobs.secret, jobs.answered, requests.terms,
    case when jobs.failures = 0 then 0 else (
        select count(*) from failures
        where job = jobs.id and failures.revision = jobs.revision and attempt > jobs.earlier_failures
            and code in {OUTAGES}
    ) end as outages, jobs.step, jobs.earlier_failures, jobs.suspension"""

_FIND = text(f"""
    select {JOB_COLUMNS}, requests.fingerprint, jobs.result
    from jobs left join requests on requests.job = jobs.id
    where jobs.business = :business and jobs.job_id = :job_id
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
        *row[13:17],
    )


async def find_row(database: Database, business: str, job_id: str) -> Row | None:
    """What `to_job` takes, with `fingerprint` and `result`. A placeholder has no `terms`."""
    rows = await database.run(_FIND, business=business, job_id=job_id)
    return rows[0] if rows else None


def to_arrays(names: Sequence[str], records: Iterable[Sequence[object]]) -> dict[str, Sequence[object]]:
    """One array a column, for `unnest`: the statement is then the same for a batch of any size."""
    return dict(zip(names, list(zip(*records, strict=True)) or [()] * len(names), strict=True))


def to_bytes(correlation_id: str | None) -> bytes | None:
    return None if correlation_id is None else correlation_id.encode()
