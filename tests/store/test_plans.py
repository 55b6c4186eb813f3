"""The service's statements read what their batch needs, however full the tables. Rows are counted, not seconds."""

import pytest

from splitter.jobs.batch import PAGE_FILES
from splitter.jobs.job import Status
from splitter.store import batches, cancels, erasure, leases, outbox, transitions, upkeep
from tests.support.store import listed_batch, new_job, success

ROWS = 10_000


async def fill(store, businesses):
    """So many waiting jobs, and as many that ended with a result that nobody takes."""
    statement = f"""
        with added as (
            insert into jobs (business, job_id, task_type, priority, status, finished_at, result)
            select 'b' || n % {businesses}, status || n, 'split', 5, status,
                case when status = 'succeeded' then now() end, case when status = 'succeeded' then gen_random_uuid() end
            from generate_series(1, {ROWS}) as n, unnest(array['wait', 'succeeded']) as status
            returning id, business, result
        ), requests as (
            insert into requests select id, '', :terms, '' from added
        ), parts as (
            insert into parts (result, number, job, body) select result, 1, id, '' from added where result is not null
        )
        insert into outbox (result, number, business) select result, 1, business from added where result is not null
    """
    await store.sql(statement, terms=new_job("").spec.encode())


async def rows_read(store):
    """In this transaction so far: rows of sequential scans, and entries of indexes."""
    statement = """
        select sum(pg_stat_get_xact_tuples_returned(oid)) from pg_class
        where relnamespace = 'public'::regnamespace
    """
    return (await store.sql(statement))[0][0]


async def one_round(store, name, allowances):
    """Every statement that runs for each job, or each second."""
    await store.add(*(new_job(f"{name}{n}") for n in range(5)))
    jobs = await store.claim(5, allowances=allowances)
    await leases.renew(store, [(job.id, job.run) for job in jobs], 30)
    assert len((await store.turn_over(5, ended=[success(job) for job in jobs])).moved) == 5
    await transitions.wake_retries(store)
    await leases.find_overdue(store, [Status.RUNNING, Status.SUSPENDED])
    entries = await outbox.take(store, {"b0": 1, "b1": 5})
    await outbox.mark_sent(store, [(part.result, part.number, at) for part, at in entries])
    await upkeep.age(store, 3600)
    await upkeep.remove_expired(store, 3600)


@pytest.mark.parametrize("businesses", [1, 1000])
@pytest.mark.parametrize("planned_when", ["new", "vacuumed empty", "full"])
async def test_work_does_not_grow_with_the_backlog(store, businesses, planned_when):
    # A connection keeps its plans, so those made for empty tables must serve full ones.
    await store.sql("alter table jobs set (autovacuum_enabled = off)")
    if planned_when == "vacuumed empty":
        await store.sql("vacuum analyze")
    await one_round(store, "first", {})
    await fill(store, businesses)
    if planned_when == "full":
        await store.sql("analyze")
    await store.sql("begin")
    before = await rows_read(store)
    await one_round(store, "second", {"b0": 0})
    assert 20 < await rows_read(store) - before < 400


async def test_finding_who_has_due_parts_does_not_read_the_parts(store):
    await fill(store, businesses=3)
    await store.sql("begin")
    before = await rows_read(store)
    assert await outbox.find_due_businesses(store) == ["b0", "b1", "b2"]
    assert await rows_read(store) - before < 20


@pytest.mark.parametrize("analysed", [False, True])
async def test_a_batchs_work_is_a_page_at_a_time_however_many_jobs_it_has(store, analysed):
    async def one_life(job_id, grow):
        batch = await listed_batch(store, map(str, range(2 * PAGE_FILES)), job_id=job_id)
        await grow(batch)
        await store.sql("begin")
        before = await rows_read(store)
        await batches.look(store)
        await transitions.start_files(store, batch)
        await cancels.cancel(store, [("crm", job_id)])
        await erasure.forget(store, [("crm", job_id)])
        read = await rows_read(store) - before
        await store.sql("commit")
        return read

    async def grow(batch):
        await fill(store, businesses=1)
        await store.sql("update jobs set batch = :id, business = 'crm' where business = 'b0'", id=batch.id)
        await store.sql("vacuum analyze" if analysed else "vacuum")

    await store.sql("alter table jobs set (autovacuum_enabled = off)")
    await one_life("small", lambda _: store.sql("select"))
    assert PAGE_FILES < await one_life("large", grow) < 30 * PAGE_FILES
