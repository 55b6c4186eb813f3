"""Turning a page of a batch's files into jobs."""

from dataclasses import replace

from sqlalchemy import text

from splitter.jobs.batch import MAX_FAILURES, Entry, decode_page
from splitter.jobs.job import Job
from splitter.store.database import Database
from splitter.store.rows import to_arrays
from splitter.store.transitions.returns import AFRESH

_NEXT_PAGE = text("select number, body from pages where job = :id order by job, number limit 1")

_IS_PLACEHOLDER = "jobs.task_type is null"

# The commit that makes a page's jobs also deletes the page, so it happens once. The lock on the batch makes its cancel
# or its erasure wait, and so find these jobs. A job that has a file's id already is one of these:
#   a placeholder: it is filled in and stays cancelled, and gets its result at the next look;
#   ours from an earlier revision of the batch, and failed or cancelled: it runs again;
#   any other of ours, with the file's fingerprint: it counts as it stands;
#   none of these: it is left alone, outside the batch, and the file is a *clash*.
_START = text(f"""
    with batch as (
        select id, business, task_type, priority, queued_at from jobs
        where id = :id and run = :run and status in ('running', 'suspended') for share
    ), page as (
        delete from pages where job = (select id from batch) and number = :number returning job
    ), files as (
        select * from unnest(cast(:job_id as text[]), cast(:fingerprint as bytea[]), cast(:source as bytea[]))
        with ordinality as files (job_id, fingerprint, source, position)
        where exists (table page)
    ), started as (
        insert into jobs (business, job_id, task_type, priority, status, batch)
        select business, job_id, task_type, priority, 'wait', id from batch, files order by position
        on conflict (business, job_id) do update set {AFRESH}, queued_at = now(),
            task_type = excluded.task_type, priority = excluded.priority, batch = excluded.batch,
            revision = jobs.revision + cast(not {_IS_PLACEHOLDER} as int),
            status = case when {_IS_PLACEHOLDER} then 'cancelled' else 'wait' end,
            finished_at = case when {_IS_PLACEHOLDER} then now() end
        where {_IS_PLACEHOLDER} or jobs.batch = :id and jobs.status <> 'succeeded' and jobs.result is not null
            and jobs.queued_at < (select queued_at from batch)
        returning id, job_id, status
    ), kept as (
        insert into requests (job, fingerprint, terms, source, inputs)
        select id, fingerprint, :terms, source, (select inputs from requests where job = :id)
        from started join files using (job_id)
        on conflict (job) do update
            set fingerprint = excluded.fingerprint, terms = excluded.terms, source = excluded.source,
                inputs = excluded.inputs
    ), clashed as (
        select files.job_id, position, ours.id from batch, files left join lateral (
            select id, (select fingerprint from requests where job = jobs.id) from (
                select id, batch from jobs where business = (select business from batch) and job_id = files.job_id
                limit 1
            ) as jobs where batch = :id
        ) as ours on true
        where files.job_id not in (select job_id from started) and ours.fingerprint is distinct from files.fingerprint
    ), disowned as (
        update jobs set batch = null where id = any(array(select id from clashed))
    ), counted as (
        update batches set look_at = now(), unstarted = unstarted - (select count(*) from files),
            clash_count = clash_count + (select count(*) from clashed),
            clashes = (clashes || array(select job_id from clashed order by position))[1:{MAX_FAILURES}]
        where job = (table page)
    )
    select job_id from started where status = 'wait'
""")


async def start_files(database: Database, batch: Job) -> list[str]:
    """Takes the batch's next page. Gives the ids of the jobs that now wait."""
    if not (pages := await database.run(_NEXT_PAGE, id=batch.id)):
        return []
    [(number, page)] = pages
    files = to_arrays(Entry._fields, decode_page(page))
    terms = replace(batch.spec, is_batch=False).encode()
    rows = await database.run(_START, **files, id=batch.id, run=batch.run, number=number, terms=terms)
    return [row.job_id for row in rows]
