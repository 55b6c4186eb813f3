"""Leases and other deadlines, all on the database's clock."""

from collections.abc import Collection

from sqlalchemy import text

from splitter.jobs.job import Job, Run, Status
from splitter.store.database import Database
from splitter.store.rows import JOB_COLUMNS, to_arrays, to_job

BATCH = 500

_RUNS = "select * from unnest(cast(:id as bigint[]), cast(:run as int[]))"

# A locked row is being moved. To wait for it could deadlock, and the next renewal comes soon enough.
# The lease counts from the write, since the statement may have waited long for the table.
_RENEW = text(f"""
    with held as (
        select id, run from jobs where id = any(cast(:id as bigint[])) and (id, run) in ({_RUNS}) and status = 'running'
    ), renewed as (
        update jobs set due_at = clock_timestamp() + make_interval(secs => :lease_s),
            started_at = case when id <> all(cast(:unstarted as bigint[])) then coalesce(started_at, now()) end
        where id = any(array(
            select id from jobs
            where id = any(array(select id from held)) and (id, run) in (select * from held) and status = 'running'
            for no key update skip locked
        ))
    )
    select id, run from held
""")

# Without the order, PostgreSQL 15 may plan this on an empty table as a walk along the primary key.
_OVERDUE = text(f"""
    select {JOB_COLUMNS} from jobs join requests on requests.job = jobs.id
    where status = any(cast(:statuses as text[])) and due_at < now() order by status, due_at limit {BATCH}
""")


async def renew(
    database: Database, runs: Collection[Run], lease_s: float, awaiting_process: Collection[Run] = ()
) -> set[Run]:
    """Gives the runs that still hold their job. On the way, it shows operators which of them have yet to start."""
    unstarted = [id for id, _ in awaiting_process]
    rows = await database.run(_RENEW, **to_arrays(("id", "run"), runs), lease_s=lease_s, unstarted=unstarted)
    return {(row.id, row.run) for row in rows}


async def find_overdue(database: Database, statuses: Collection[Status]) -> list[Job]:
    return [to_job(row) for row in await database.run(_OVERDUE, statuses=list(statuses))]
