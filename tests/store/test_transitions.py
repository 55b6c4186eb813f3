import asyncio

import pytest
from sqlalchemy.exc import IntegrityError

from splitter.jobs import states
from splitter.jobs.failure import Failure
from splitter.jobs.job import Status
from splitter.store import answers, cancels, leases, payloads, transitions
from splitter.store.submissions import Reception
from tests.support.store import new_job, success, token_of


async def test_a_run_that_lost_its_job_writes_nothing(store):
    stale = await store.running("a")
    await transitions.apply(store, [states.hand_back(stale)])
    [fresh] = await store.claim(instance="two")
    assert await transitions.apply(store, [success(stale)]) == []
    assert await leases.renew(store, [(stale.id, stale.run), (fresh.id, fresh.run)], 30) == {(fresh.id, fresh.run)}
    assert (await store.statuses(), await store.count("parts")) == ({"a": "running"}, 0)


async def test_a_move_written_twice_counts_once(store):
    move = states.fail(
        await store.running("a"), Failure("timeout", "Slow, with a NUL \0 and half a pair \ud83d.", retry=True)
    )
    assert (await transitions.apply(store, [move]), await transitions.apply(store, [move])) == ([move], [])
    history = await store.sql("select attempt, instance, code from failures")
    assert history == [(1, "one", "timeout")]


async def test_a_lease_renewed_after_the_reaper_looked_is_safe(store):
    await store.add(new_job("a"))
    [job] = await store.claim(lease_s=-1)
    [overdue] = await leases.find_overdue(store, [Status.RUNNING])
    await leases.renew(store, [(job.id, job.run)], 30)
    assert await transitions.apply(store, [states.expire(overdue)], if_overdue=True) == []


async def test_a_claim_whose_answer_was_lost_is_handed_back_at_no_cost(store):
    known, _ = await store.running("known"), await store.running("unknown")
    await store.add(new_job("a peer's"))
    await store.claim(instance="two")
    assert await transitions.release_unknown(store, "one", [(known.id, known.run)]) == 1
    [again] = await store.claim(5)
    assert (again.job_id, again.attempts) == ("unknown", 1)


async def test_cancel_races_finish(store):
    jobs = [await store.running(str(n)) for n in range(30)]
    for job in jobs:
        rivals = [cancels.cancel(store, [("crm", job.job_id)]), transitions.apply(store, [success(job)])]
        assert sum(map(bool, await asyncio.gather(*rivals))) == 1
    assert await store.count("parts") == await store.count("outbox") == 30


async def test_cancel_overtakes_submit(store):
    assert await cancels.cancel_now_or_on_arrival(store, [("crm", "a")]) == []
    assert await store.count("outbox") == 0
    assert await store.add(new_job("a"), new_job("a")) == [Reception.CANCELLED, Reception.REPEATED]
    assert (await store.statuses(), await store.count("parts"), await store.claim()) == ({"a": "cancelled"}, 1, [])


async def test_submits_of_one_id_in_one_batch_are_taken_in_order(store):
    receptions = await store.add(new_job("a"), new_job("a", source=b"other"), new_job("a"), new_job("a", "legal"))
    assert receptions == [Reception.STORED, Reception.CONFLICT, Reception.REPEATED, Reception.STORED]


async def test_a_replaced_job_starts_afresh_and_its_old_token_is_void(store):
    old = await store.running("a")
    await transitions.apply(store, [states.fail(old, Failure("empty", ""))])
    await store.add(new_job("earlier"))
    assert await store.add(new_job("a", source=b"new")) == [Reception.STORED]
    earlier, new = (await store.turn_over(2)).claims
    assert (earlier.job.job_id, new.payload.source, new.job.revision, new.job.attempts) == ("earlier", b"new", 2, 1)
    assert (await answers.knows(store, token_of(old)), await answers.knows(store, token_of(new.job))) == (False, True)


async def test_the_first_answer_wins_and_fences_out_the_suspension(store):
    job = await store.running("a", priority=9)
    await payloads.save_checkpoint(store, job, b"kept", [])
    await answers.take(store, token_of(job), b"first", resume_early=True)
    await answers.take(store, token_of(job), b"second", resume_early=True)
    assert await transitions.apply(store, [states.suspend(job, 60)]) == []
    [resumed] = await store.claim()
    assert (resumed.answered, resumed.attempts, resumed.priority) == (True, 1, 9)
    assert (await payloads.load(store, resumed))[2:] == (b"kept", b"first")
    assert await store.sql("select answer from conversions") == [(b"first",)]  # where the first release looks


@pytest.mark.parametrize(
    "change", ["status = 'done'", "status = 'succeeded'", "status = 'running'", "finished_at = now()", "priority = 10"]
)
async def test_the_database_refuses_a_job_that_contradicts_itself(store, change):
    await store.add(new_job("a"))
    with pytest.raises(IntegrityError):
        await store.sql(f"update jobs set {change}")


@pytest.mark.parametrize(("max_retries", "status"), [(None, "retry_wait"), (4, "failed")])
async def test_outages_spend_the_retries_for_a_crash_only_if_the_job_sets_one_number(store, max_retries, status):
    await store.add(new_job("a", max_retries=max_retries))
    for code in ["source_unavailable"] * 4 + ["worker_crashed"]:
        await store.sql("update jobs set status = 'wait', due_at = null")
        [job] = await store.claim()
        await transitions.apply(store, [states.fail(job, Failure(code, "", retry=True))])
    assert await store.statuses() == {"a": status}
