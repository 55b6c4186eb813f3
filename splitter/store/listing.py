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
    due_at: datetime | None
    finished_at: datetime | None


@dataclass(frozen=True, slots=True)
class Filter:
    status: Status | None = None
    business: str | None = None
    task_type: str | None = None
    error_code: str | None = None
    job_id: str | None = None  # or its beginning
    before: int | None = None  # the id that the last page ended with


LISTED_COLUMNS = ", ".join(field.name for field in fields(Listed))

_CONDITIONS = {
    "business": "business = :business",
    "task_type": "task_type = :task_type",
    "error_code": "error_code = :error_code",
    "job_id": "starts_with(job_id, :job_id)",
    "before": "id < :before",
}


async def list_jobs(database: Database, wanted: Filter, limit: int) -> list[Listed]:
    values = {name: value for name in _CONDITIONS if (value := getattr(wanted, name)) is not None}
    conditions = [has_status(wanted.status) if wanted.status else "true", *(_CONDITIONS[name] for name in values)]
    statement = text(
        f"select {LISTED_COLUMNS} from jobs where {' and '.join(conditions)} order by id desc limit :limit"
    )
    return [Listed(*row) for row in await database.run(statement, **values, limit=limit)]


def has_status(status: Status) -> str:
    """Spelt out, with what the status implies, since only then can the planner use the partial index that holds it."""
    if status is Status.WAIT:
        return "status = 'wait'"
    return f"status = '{status}' and {'finished_at' if status in ENDED else 'due_at'} is not null"
