"""A migrated database, and short ways to put jobs in it."""

import math
from dataclasses import replace

import pytest
from sqlalchemy import text

from splitter.jobs import states
from splitter.jobs.batch import Entry, encode_pages
from splitter.jobs.job import JobSpec, NewJob, Status
from splitter.jobs.results import OutboundResult, new_result_id
from splitter.jobs.tokens import make_token, parse_token
from splitter.store import batches, payloads, schema, submissions, transitions
from splitter.store.database import PatientDatabase
from splitter.store.transitions import FreeSlots

FROM_THE_START = [""] * 10


def new_job(
    job_id,
    business="crm",
    priority=5,
    task_type="split",
    source=b'{"text":""}',
    max_retries=None,
    correlation_id=None,
    then=(),
):
    spec = JobSpec("auto", {}, False, False, 300, max_retries, "{}", correlation_id, None, then)
    return NewJob(business, job_id, task_type, priority, source, spec, source)


def token_of(job, kind="split"):
    return parse_token(make_token(job, kind))


def success(job):
    return states.succeed(job, OutboundResult(new_result_id(), 1, job.job_id.encode()))


async def listed_batch(store, names, source=b"{}", job_id="b"):
    """A batch as a worker leaves it. One that is stored already must be the next to be claimed."""
    job, entries = new_job(job_id, priority=9), [Entry(f"{job_id}/{name}", source, source) for name in names]
    await store.add(replace(job, spec=replace(job.spec, is_batch=True)))
    [batch] = await store.claim()
    assert batch.job_id == job_id
    for number, page in enumerate(encode_pages(entries, 0)):
        await payloads.put_page(store, batch, number, page)
    await batches.open_batch(store, batch, len(entries))
    await transitions.apply(store, [states.suspend(batch, math.inf)])
    return replace(batch, status=Status.SUSPENDED)


class Store(PatientDatabase):
    async def sql(self, statement, **parameters):
        return await self.run(text(statement), **parameters)

    async def add(self, *jobs):
        return await submissions.submit(self, jobs)

    async def turn_over(self, slots, ended=(), last_served=FROM_THE_START, allowances=None, instance="one", lease_s=30):
        free = FreeSlots("split", slots, last_served, allowances or {})
        return await transitions.turn_over(self, ended, free, instance, lease_s)

    async def claim(self, slots=1, **options):
        return [claim.job for claim in (await self.turn_over(slots, **options)).claims]

    async def running(self, job_id, **fields):
        await self.add(new_job(job_id, **fields))
        [job] = await self.claim()
        return job

    async def statuses(self):
        return {row.job_id: row.status for row in await self.sql("select job_id, status from jobs")}

    async def count(self, table):
        return (await self.sql(f"select count(*) from {table}"))[0][0]


@pytest.fixture
async def store(database_url):
    async with Store(database_url, connections=8) as store:
        await schema.migrate(store)
        yield store
