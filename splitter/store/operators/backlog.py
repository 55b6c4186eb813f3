"""How much work the whole database holds."""

from typing import NamedTuple

from sqlalchemy import text

from splitter.store.database import Database


class Backlog(NamedTuple):
    jobs: dict[tuple[str, str], int]  # live ones, by task type and status
    oldest_wait_s: dict[str, float]  # by task type
    unsent_parts: int


# Each half reads one partial index, so that ended jobs cost nothing.
_LIVE = text("""
    select task_type, 'wait' as status, count(*) as jobs, date_part('epoch', now() - min(queued_at)) as oldest_s
    from jobs where status = 'wait' group by task_type
    union all
    select task_type, status, count(*), null from jobs where due_at is not null group by task_type, status
""")
_UNSENT = text("select count(*) from outbox")


async def measure(database: Database) -> Backlog:
    rows = await database.run(_LIVE)
    return Backlog(
        {(row.task_type, row.status): row.jobs for row in rows},
        {row.task_type: row.oldest_s for row in rows if row.oldest_s is not None},
        (await database.run(_UNSENT))[0][0],
    )
