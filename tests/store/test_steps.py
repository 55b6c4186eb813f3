"""Steps, suspensions and history, as they are stored."""

import asyncio
import math

from splitter.jobs import states
from splitter.jobs.failure import Failure
from splitter.jobs.job import Status
from splitter.store import answers, cancels, leases, payloads, transitions
from splitter.store.operators import diagnosis, history, interventions
from tests.support.store import new_job, success, token_of


async def move_and_claim(store, move):
    assert await transitions.apply(store, [move]) == [move]
    await store.sql("update jobs set due_at = now() where status = 'retry_wait'")
    await transitions.wake_retries(store)
    return next(iter(await store.claim()), None)


async def told(store, job_id="a"):
    found = await history.load(store, "crm", job_id)
    return [entry.summary for entry in found.timeline]


async def test_an_answer_races_its_suspension(store):
    jobs = [await store.running(str(n)) for n in range(30)]
    for job in jobs:
        answer = answers.take(store, token_of(job, "any"), job.job_id.encode(), resume_early=False)
        await asyncio.gather(answer, suspend_after(store, job, statements=job.id % 3))
    resumed = await store.claim(30)
    loaded = [(await payloads.load(store, job))[2:] for job in resumed]
    assert loaded == [(b"state", job.job_id.encode()) for job in jobs] and {job.priority for job in resumed} == {6}


async def suspend_after(store, job, statements):
    for _ in range(statements):
        await store.ping()
    assert await transitions.apply(store, [states.suspend(job, 60, b"state")])


async def test_a_run_that_lost_its_job_changes_no_page(store):
    stale = await store.running("a")
    fresh = await move_and_claim(store, states.hand_back(stale))
    await payloads.put_page(store, fresh, 1, b"fresh")
    await payloads.put_page(store, stale, 2, b"stale")
    await payloads.save_checkpoint(store, stale, b"stale", [])
    assert await store.sql("select body, checkpoint from pages, jobs") == [(b"fresh", None)]
    await cancels.cancel(store, [("crm", "a")])
    assert await store.count("pages") == 0


async def test_an_outage_in_one_step_leaves_the_next_its_retries(store):
    job = await store.running("a", then=("split",))
    job = await move_and_claim(store, states.fail(job, Failure("source_unavailable", "", retry=True)))
    assert (job.outages, job.step_failures) == (1, 1)
    job = await move_and_claim(store, states.advance(job, b"{}"))
    assert (job.outages, job.step_failures, job.attempts) == (0, 0, 2)


async def test_a_suspension_may_have_no_deadline(store):
    await transitions.apply(store, [states.suspend(await store.running("a"), math.inf)])
    assert await leases.find_overdue(store, [Status.SUSPENDED]) == []
    assert "with no deadline" in diagnosis.diagnose(await history.load(store, "crm", "a"))


async def test_an_ordinary_job_has_a_history_and_writes_none(store):
    await transitions.apply(store, [success(await store.running("a"))])
    assert await told(store) == ["Accepted", "Started on one", "Succeeded"]
    assert await store.count("history") == 0


async def test_the_history_has_each_revision_step_suspension_and_end(store, command):
    job = await store.running("a", then=("split", "review"))
    job = await move_and_claim(store, states.advance(job, b"{}"))
    for _ in range(3):
        job = await move_and_claim(store, states.snooze(job, 60))
    await move_and_claim(store, states.suspend(job, 60))
    await answers.take(store, token_of(job, "any"), b"{}", resume_early=False)
    await move_and_claim(store, states.advance(*await store.claim(), b"{}"))
    assert (await command("jobs", "show", "crm", "a")).out.startswith("It is at step 3 of 3, review. ")
    await interventions.cancel(store, "crm", "a")
    await interventions.retry(store, "crm", "a")
    await move_and_claim(store, states.fail(*await store.claim(), Failure("empty", "")))
    await store.add(new_job("a"))
    await store.claim()
    started = "Started on one"
    assert [summary.partition(", over")[0] for summary in await told(store)] == [
        *("Accepted", started, "Went on to step 2, split"),
        *(started, "Snoozed by its handler (3 times"),
        *(started, "Suspended", "Its callback came"),
        *(started, "Went on to step 3, review", "Cancelled"),
        *("Revision 2 began", started, "Attempt 1 failed with empty", "Failed"),
        *("Revision 3 began", started),
    ]
