"""Lists of jobs for operators, newest first."""

from dataclasses import dataclass, fields
from datetime import datetime

from sqlalchemy import text

from splitter.jobs.job import ENDED, Status
from splitter.store.database import Database


@dataclass(frozen=True, slots=True)
class Listed:
    """What operators see of a job's row."""

    id: int
    business: str
    job_id: str
    task_type: str | None  # None in a placeholder
    status: str
    priority: int
    revision: int
    attempts: int
    error_code: str | None
    instance: str | None
    queued_at: datetime
    started_at: datetime | None
    due_at: datetime | None  # None too in a suspension with no deadline
    finished_at: datetime | None
    step: int  # from 0
    batch: str | None  # the job id of the batch that it is in


@dataclass(frozen=True, slots=True)
class Filter:
    status: Status | None = None
    business: str | None = None
    task_type: str | None = None
    error_code: str | None = None
    job_id: str | None = None  # or its beginning
    batch: str | None = None  # the job id of one
    only_batches: bool = False
    before: int | None = None  # the id that the last page ended with


_COMPUTED = {
    "due_at": "nullif(due_at, 'infinity')",
    "batch": "(select job_id from (select id, job_id from jobs) as whole where whole.id = batch)",
}
LISTED_COLUMNS = ", ".join(_COMPUTED.get(field.name, field.name) for field in fields(Listed))

_CONDITIONS = {
    "business": "business = :business",
    "task_type": "task_type = :task_type",
    "error_code": "error_code = :error_code",
    "job_id": "starts_with(job_id, :job_id)",
    "batch": "batch = any(array(select id from batches join jobs on id = job where job_id = :batch))",
    "before": "id < :before",
}

# A name that `jobs` lacks is looked for in the outer query. So this also lists a database that is not yet migrated.
_LIST = f"""
    select listed.* from (select 0 as step, cast(null as bigint) as batch) as defaults cross join lateral (
        select {LISTED_COLUMNS} from jobs where {{}} order by id desc limit :limit
    ) as listed
"""

FEW = 1000

# The index of job ids begins with the business, so this hops from each business to the next.
_WITH_PREFIX = text(f"""
    with recursive hop (business) as (
        select min(business) from jobs
        union all
        select (select min(business) from jobs where business > hop.business) from hop where business is not null
    )
    select id from hop cross join lateral (
        select id from jobs
        where business = hop.business and job_id >= :job_id and job_id <= :job_id || :last order by job_id limit {FEW}
    ) as found
    limit {FEW}
""")
_LAST = "\U0010ffff" * 200  # sorts after the rest of any job id


async def list_jobs(database: Database, wanted: Filter, limit: int) -> list[Listed]:
    """An index would cost every job, so a filter that has none reads the table from its end until the page is full."""
    values = {name: value for name in _CONDITIONS if (value := getattr(wanted, name)) is not None}
    conditions = [has_status(wanted.status) if wanted.status else "true", *(_CONDITIONS[name] for name in values)]
    if wanted.only_batches:
        conditions.append("id in (select job from batches)")
    if wanted.job_id and len(found := await database.run(_WITH_PREFIX, job_id=wanted.job_id, last=_LAST)) < FEW:
        conditions.append("id = any(:ids)")
        values["ids"] = [row.id for row in found]
    query = text(_LIST.format(" and ".join(conditions)))
    return [Listed(*row) for row in await database.run(query, **values, limit=limit)]


def has_status(status: Status) -> str:
    """Spelt out, with what the status implies, since only then can the planner use the partial index that holds it."""
    if status is Status.WAIT:
        return "status = 'wait'"
    return f"status = '{status}' and {'finished_at' if status in ENDED else 'due_at'} is not null"
