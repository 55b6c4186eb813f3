"""What has happened to a job, in order.

The table `history` has only what would otherwise be lost. The rest comes from the job's row and its failures, so a job
that runs once and succeeds writes nothing for this.
"""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import text

from splitter.jobs.job import Event
from splitter.store.database import Database, Row
from splitter.store.operators.requested import Request
from splitter.store.operators.wording import span

MAX_ENTRIES = 200  # the latest


@dataclass(frozen=True, slots=True)
class Entry:
    at: datetime
    last_at: datetime  # later, if it happened several times in a row
    revision: int
    event: str  # an `Event`, or `accepted`, `started`, `attempt_failed` or `succeeded`
    summary: str
    message: str | None  # of a failed attempt


_WORDINGS: dict[str, str] = {
    Event.SCHEDULED: "Put off for {delay} by its run_at",
    "started": "Started on {row.instance}",
    "attempt_failed": "Attempt {row.attempt} failed with {row.code}",
    Event.ADVANCED: "Went on to step {row.step}, {row.task_type}",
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

# `rank` orders what one commit did. An end that has no row in `history` is a success, or the first release's.
# A job that was put off is `queued_at` its `run_at`, so its first entry tells when it was accepted.
_TIMELINE = text(f"""
    with job as (select * from jobs where id = :id),
        noted as (select * from history where job = :id),
        failed as (select * from failures where job = :id),
        beginnings (revision, at) as (
            select revision, least(queued_at, at) from noted
            union all select revision, least(queued_at, finished_at) from job
        ), runs as (
            select revision, started_at, instance from noted
            union select revision, started_at, instance from failed
            union select revision, started_at, instance from job
        )
    select * from (
        select revision, at, 3 as rank, event, times, last_at, step + 1 as step, task_type, queued_at,
            cast(null as int) as attempt, null as code, null as message, null as instance
        from noted
        union all
        select revision, min(at), 0, 'accepted', 1, null, null, null, null, null, null, null, null
        from beginnings group by revision
        union all
        select revision, started_at, 1, 'started', 1, null, null, null, null, null, null, null, instance
        from runs where started_at is not null
        union all
        select revision, failed_at, 2, 'attempt_failed', 1, null, null, null, null, attempt, code, message, null
        from failed
        union all
        select revision, finished_at, 4, status, 1, null, null, null, null, null, null, null, null from job
        where finished_at is not null
            and not exists (select from noted where revision = job.revision and event = status)
    ) as entries
    order by revision desc, at desc, rank desc limit {MAX_ENTRIES}
""")


async def load(database: Database, id: int, request: Request) -> list[Entry]:
    rows = reversed(await database.run(_TIMELINE, id=id))
    return [
        Entry(row.at, row.last_at or row.at, row.revision, row.event, _tell(row, request), row.message) for row in rows
    ]


def _tell(row: Row, request: Request) -> str:
    if row.event == "accepted":
        return "Accepted" if row.revision == 1 else f"Revision {row.revision} began"
    wordings = _WORDINGS
    if (row.step, row.task_type) == (1, request.steps[0]):  # an earlier revision may have been another kind of job
        wordings = wordings | (_OF_A_BATCH if request.is_batch else _OF_A_SPLIT if request.only_splits else {})
    said = wordings.get(row.event, str(row.event).capitalize()).format(row=row, delay=span(row.at, row.queued_at))
    return f"{said} ({row.times:,} times, over {span(row.at, row.last_at)})" if row.times > 1 else said
