"""What has happened to a job, in order.

The table `history` has only what would otherwise be lost. The rest comes from the job's row and its failures, so a job
that runs once and succeeds writes nothing for this.
"""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import text

from splitter.store.database import Database

MAX_ENTRIES = 200  # the latest


@dataclass(frozen=True, slots=True)
class Entry:
    at: datetime
    event: str  # an `Event`, or `accepted`, `started` (the present run), `attempt_failed` or `succeeded`
    revision: int
    step: int  # from 0. With `advanced`, this and the task type are of the step that it went on to
    task_type: str | None  # not known for what the first release recorded, nor for a revision's beginning
    attempt: int
    instance: str | None  # these two are of the latest run by then
    started_at: datetime | None
    code: str | None  # of a failed attempt
    times: int  # how often it happened in a row
    last_at: datetime


# `rank` orders what one commit did. An end that has no row in `history` is a success, or the first release's.
_TIMELINE = text(f"""
    with job as (select * from jobs where id = :id and task_type is not null),
        noted as (select * from history where job = :id)
    select at, event, revision, step, task_type, attempt, instance, started_at, code, times, last_at from (
        select at, event, revision, step, task_type, attempt, instance, started_at, null as code, times, last_at,
            2 as rank
        from noted
        union all
        select queued_at, 'accepted', revision, 0, null, 0, null, null, null, 1, queued_at, 0
        from (select revision, queued_at from noted union select revision, queued_at from job) as revisions
        union all
        select failed_at, 'attempt_failed', revision, step, task_type, attempt, instance, started_at, code, 1,
            failed_at, 1
        from failures where job = :id
        union all
        select coalesce(finished_at, started_at), case status when 'running' then 'started' else status end,
            revision, step, task_type, attempts, instance, started_at, null, 1, coalesce(finished_at, started_at), 3
        from job
        where (status = 'running' or finished_at is not null)
            and not exists (select from noted where revision = job.revision and event = status)
    ) as entries
    order by revision desc, at desc, rank desc limit {MAX_ENTRIES}
""")


async def load(database: Database, id: int) -> list[Entry]:
    return [Entry(*row) for row in reversed(await database.run(_TIMELINE, id=id))]
