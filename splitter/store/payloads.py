"""What a run needs besides its job, and what it leaves for the next: its payload, its checkpoint and its pages."""

from sqlalchemy import text

from splitter.jobs.job import Job
from splitter.jobs.payload import FIRST_RELEASE_PAGE, NO_SOURCE, Payload
from splitter.store.database import Database

# A larger one is loaded once a worker is ready for it, so that claimed jobs take little memory.
SMALL_BYTES = 64 * 2**10

_LOAD = text("""
    select source, inputs, checkpoint, case when answered then coalesce(jobs.answer, conversions.answer) end
    from jobs join requests on requests.job = :id
        left join conversions on conversions.job = :id and conversions.revision = jobs.revision
    where id = :id
""")

_PUT_PAGE = text("""
    insert into pages (job, number, body)
    select id, :number, :body from jobs where id = :id and run = :run and status = 'running'
    on conflict do nothing
""")

_GET_PAGE = text("select body from pages where job = :id and number = :number")
_GET_DOCUMENT = text("select document from conversions where job = :id and revision = :revision")

_SAVE = text("""
    with saved as (
        update jobs set checkpoint = :checkpoint where id = :id and run = :run and status = 'running' returning id
    )
    delete from pages where job = (table saved) and number not in (select unnest(cast(:pages as bigint[])))
""")


async def load(database: Database, job: Job) -> Payload:
    """Empty if the job has been removed meanwhile, in which case its run can write nothing."""
    rows = await database.run(_LOAD, id=job.id)
    return Payload(*rows[0]) if rows else Payload(NO_SOURCE)


async def put_page(database: Database, job: Job, number: int, body: bytes) -> None:
    await database.run(_PUT_PAGE, id=job.id, run=job.run, number=number, body=body)


async def get_page(database: Database, job: Job, number: int) -> bytes | None:
    statement = _GET_DOCUMENT if number == FIRST_RELEASE_PAGE else _GET_PAGE
    rows = await database.run(statement, id=job.id, revision=job.revision, number=number)
    return rows[0][0] if rows else None


async def save_checkpoint(database: Database, job: Job, checkpoint: bytes, pages: list[int]) -> None:
    """In the middle of a run. Deletes the job's pages but for these."""
    await database.run(_SAVE, id=job.id, run=job.run, checkpoint=checkpoint, pages=pages)
