"""A batch's statements, in orders that a running service meets only by chance."""

import asyncio

import pytest

from splitter.jobs import states
from splitter.jobs.batch import PAGE_FILES
from splitter.jobs.failure import Failure
from splitter.jobs.job import Status
from splitter.store import batches, cancels, erasure, transitions, upkeep
from splitter.store.operators import interventions, requeue
from splitter.store.rows import find_row, to_job
from splitter.store.submissions import Reception
from tests.support.store import listed_batch, new_job, success

MANY = [f"{n:04}" for n in range(2 * PAGE_FILES + 1)]


async def start_all(store, batch):
    while await store.count("pages"):
        await transitions.start_files(store, batch)
    await store.sql("update jobs set priority = 0 where batch is not null")  # so that a retried batch comes first
    return batch


async def end(store, job_id, move=success):
    await transitions.apply(store, [move(to_job(await find_row(store, "crm", job_id)))])


async def counts(store, batch):
    tally = await batches.tally(store, batch.id, 10)
    return tally.total, tally.succeeded, tally.failed, tally.cancelled


async def test_two_instances_start_one_batchs_files(store):
    batch = await listed_batch(store, MANY)
    started = []
    while await store.count("pages"):
        for ids in await asyncio.gather(*(transitions.start_files(store, batch) for _ in range(4))):
            started += ids
    assert sorted(started) == [f"b/{name}" for name in MANY]
    assert [job.job_id for job in await store.claim(len(MANY))] == sorted(started)
    assert await counts(store, batch) == (len(MANY), 0, 0, 0)


@pytest.mark.parametrize("stop", [cancels.cancel, erasure.forget])
async def test_a_cancel_or_a_forget_races_a_batchs_start(store, stop):
    batch = await listed_batch(store, MANY)
    await asyncio.gather(transitions.start_files(store, batch), stop(store, [("crm", "b")]))
    assert await transitions.start_files(store, batch) == []
    assert set((await store.statuses()).values()) <= {"cancelled"}


async def test_a_crash_while_a_batch_is_cancelled(store):
    batch = await start_all(store, await listed_batch(store, MANY))
    await transitions.apply(store, [states.cancel(batch)])
    await upkeep.remove_expired(store, 0)
    while looks := await batches.look(store):
        await cancels.cancel_more_of(store, looks[0].job)
    assert await counts(store, batch) == (len(MANY), 0, 0, len(MANY))
    assert await store.count("outbox") == len(MANY) + 1


async def test_a_submit_overtakes_a_batchs_erasure(store):
    old = await start_all(store, await listed_batch(store, MANY))
    await erasure.forget(store, [("crm", "b")])
    single, *_ = left = await store.statuses()
    assert len(left) == len(MANY) - PAGE_FILES
    assert await store.add(new_job(single, source=b"{}")) == [Reception.STORED]
    await listed_batch(store, MANY)
    assert [look.must_wait for look in await batches.look(store) if look.job] == [True]
    while await erasure.forget_more_of(store, old.id):
        pass
    assert await store.statuses() == {single: "wait", "b": "suspended"}


async def test_a_retry_reruns_what_did_not_succeed_and_starts_what_is_new(store):
    batch = await start_all(store, await listed_batch(store, ["done", "failed", "waiting"]))
    await end(store, "b/done")
    await end(store, "b/failed", lambda job: states.fail(job, Failure("empty", "no text")))
    await cancels.cancel(store, [("crm", "b")])
    assert await counts(store, batch) == (3, 1, 1, 1)
    await interventions.retry(store, "crm", "b")
    await start_all(store, await listed_batch(store, ["done", "failed", "new", "waiting"]))
    rows = await store.sql("select job_id, status, revision from jobs where batch is not null order by job_id")
    assert [tuple(row[1:]) for row in rows] == [("succeeded", 1), ("wait", 2), ("wait", 1), ("wait", 2)]
    assert await cancels.cancel_more_of(store, batch) == []  # by an instance that still takes it for cancelled
    assert await counts(store, batch) == (4, 1, 0, 0)


async def test_a_batch_is_listed_twice(store):
    batch = await start_all(store, await listed_batch(store, ["failed", "waiting"]))
    await end(store, "b/failed", lambda job: states.fail(job, Failure("empty", "no text")))
    await transitions.hasten(store, [batch.id], Status.SUSPENDED)  # as a crash before its suspension leaves it
    await start_all(store, await listed_batch(store, ["failed", "waiting"]))
    assert await store.statuses() == {"b": "suspended", "b/failed": "failed", "b/waiting": "wait"}
    assert await counts(store, batch) == (2, 0, 1, 0)


async def test_a_success_with_other_terms_does_not_pass_for_the_files(store):
    batch = await start_all(store, await listed_batch(store, ["a"]))
    await end(store, "b/a")
    await end(store, "b", lambda job: states.fail(job, Failure("too_large", "")))
    await start_all(store, await listed_batch(store, ["a"], source=b"changed"))
    assert await counts(store, batch) == (1, 0, 1, 0)


async def test_its_jobs_are_kept_until_it_succeeds_and_the_requeue_script_leaves_it(store):
    batch = await start_all(store, await listed_batch(store, ["a", "b"]))
    await end(store, "b/a")
    await store.sql("delete from outbox")
    await upkeep.remove_expired(store, 0)
    assert await requeue.requeue(store, requeue.Selection([Status.SUSPENDED])) == {Status.SUSPENDED: 0}
    assert await store.statuses() == {"b": "suspended", "b/a": "succeeded", "b/b": "wait"}
    await end(store, "b/b")
    await end(store, "b")
    await batches.close_batch(store, batch)
    await store.sql("delete from outbox")
    await upkeep.remove_expired(store, 0)
    assert [await store.count(table) for table in ("jobs", "requests", "batches")] == [0, 0, 0]
