"""How long the dashboard's and the commands' queries take with a million jobs, on a private PostgreSQL."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from functools import partial
from statistics import median

from sqlalchemy import text

from splitter.dev import folders
from splitter.dev.postgres import Postgres
from splitter.jobs.job import JobSpec, Status
from splitter.store import schema
from splitter.store.database import Database
from splitter.store.operators import history, listing, redelivery, requeue
from splitter.store.operators.listing import Filter
from splitter.web.overview import Surveyor

JOBS = 1_000_000
BUSINESSES = 20
STEP = 100_000
REPEATS = 7  # past the five after which PostgreSQL may change to a generic plan

# Every job is from the last hour, which is the worst case for the throughput chart.
_ADD = text(f"""
    insert into jobs (business, job_id, task_type, priority, status, queued_at, finished_at, result)
    select 'b' || n % {BUSINESSES}, 'job-' || n, 'split', 5, :status, at,
        case when :status <> 'wait' then at end, case when :status <> 'wait' then gen_random_uuid() end
    from generate_series(cast(:first as int), :last) as n,
        lateral (select now() - interval '50 minutes' * (1 - n / {JOBS}.0)) as accepted (at)
""")
_ADD_REQUEST = text("insert into requests select id, '', :terms, '{}' from jobs where job_id = :job_id")
_ADD_PARTS = text("""
    insert into parts (result, number, job, body) select result, 1, id, '' from jobs
    where business = 'b0' and result is not null
""")

_LISTS = {
    "List, first page": Filter(),
    "List, last page": Filter(before=26),
    "List, waiting": Filter(Status.WAIT),
    "List, running (none)": Filter(Status.RUNNING),
    "List, failed (none)": Filter(Status.FAILED),
    "List, one business": Filter(business="b7"),
    "List, an unknown business": Filter(business="nobody"),
    "List, a job id and its business": Filter(business="b0", job_id="job-123400"),
    "List, a job id alone": Filter(job_id="job-123400"),
    "List, an error code (none)": Filter(error_code="timeout"),
    "List, a task type (none)": Filter(task_type="other"),
}

Work = Callable[[], Awaitable[object]]


async def fill(database: Database, status: Status) -> None:
    await database.run(text("truncate jobs, requests, parts, outbox restart identity cascade"))
    for first in range(1, JOBS, STEP):
        await database.run(_ADD, status=status, first=first, last=first + STEP - 1)
    spec = JobSpec("auto", {}, False, False, 300, None, "{}", None, None)
    await database.run(_ADD_REQUEST, terms=spec.encode(), job_id=f"job-{JOBS}")
    await database.run(_ADD_PARTS)
    await database.run(text("vacuum analyze"))


async def time_ms(work: Work, repeats: int) -> float:
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        await work()
        times.append(1000 * (time.perf_counter() - started))
    return median(times)


async def measure(database: Database) -> dict[str, float]:
    reads: dict[str, Work] = {
        "Overview": Surveyor(database).measure,
        **{name: partial(listing.list_jobs, database, wanted, 26) for name, wanted in _LISTS.items()},
        "Show the last job": partial(history.load, database, "b0", f"job-{JOBS}"),
        "Requeue, dry run": partial(requeue.count, database, requeue.Selection()),
    }
    share = f"one business's {JOBS // BUSINESSES:,}"
    writes: dict[str, Work] = {
        f"Requeue {share} at a new priority": partial(requeue.requeue, database, requeue.Selection(business="b1"), 9),
        f"Resend {share}": partial(redelivery.resend, database, "b0"),
        f"Drop {share}": partial(redelivery.drop, database, "b0"),
    }
    figures = {name: await time_ms(work, REPEATS) for name, work in reads.items()}
    return figures | {name: await time_ms(work, 1) for name, work in writes.items()}


async def compare(url: str) -> None:
    columns = []
    async with Database(url) as database:
        await schema.migrate(database)
        for status in Status.WAIT, Status.SUCCEEDED:
            await fill(database, status)
            columns.append(await measure(database))
    print("| Milliseconds | A million waiting | A million ended |\n|---|--:|--:|")
    for name in columns[0]:
        print(f"| {name} | {columns[0][name]:,.0f} | {columns[1][name]:,.0f} |")


if __name__ == "__main__":
    with folders.temporary() as folder:
        postgres = Postgres(folder)
        postgres.start()
        try:
            asyncio.run(compare(postgres.url))
        finally:
            postgres.kill()
