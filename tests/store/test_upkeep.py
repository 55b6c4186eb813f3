from splitter.jobs import states
from splitter.jobs.failure import Failure
from splitter.store import transitions, upkeep
from tests.support.store import new_job, success


async def test_aging_gives_each_earned_level_once_and_keeps_the_remainder(store):
    await store.add(new_job("a", priority=0), new_job("b", priority=8))
    await store.sql("update jobs set aged_at = now() - interval '350 s'")
    for _ in range(2):
        await upkeep.age(store, 100)
    assert await store.sql("select priority from jobs order by id") == [(3,), (9,)]
    await store.sql("update jobs set aged_at = aged_at - interval '60 s'")
    await upkeep.age(store, 100)
    assert await store.sql("select priority from jobs order by id") == [(4,), (9,)]


async def test_retention_removes_all_of_an_expired_job_and_nothing_else(store):
    expired = await store.running("expired")
    await store.sql("insert into conversions values (:id, 1, 'a document')", id=expired.id)
    await transitions.apply(store, [states.fail(expired, Failure("empty", ""))])
    await store.sql("update jobs set finished_at = now() - interval '2 h'")
    await transitions.apply(store, [success(await store.running("recent"))])
    await store.sql("delete from outbox")
    await store.sql("insert into pages values (:id, 1, 'a page')", id=expired.id)
    await store.add(new_job("waiting"))
    await upkeep.remove_expired(store, 3600)
    assert await store.statuses() == {"recent": "succeeded", "waiting": "wait"}
    assert [await store.count(table) for table in ("requests", "parts", "failures", "conversions")] == [2, 1, 0, 0]
    assert await store.count("pages") == await store.count("history") == 0


async def test_retention_keeps_unsent_results_and_gets_past_any_number_of_them(store):
    held, sent = upkeep.BATCH + 1, upkeep.BATCH + 2
    await store.add(*(new_job(f"held {n}", "deaf") for n in range(held)), *(new_job(f"{n}") for n in range(sent)))
    await transitions.apply(store, [success(job) for job in await store.claim(held + sent)])
    await store.sql("delete from outbox where business = 'crm'")
    await upkeep.remove_expired(store, 0)
    assert [await store.count(table) for table in ("jobs", "parts", "outbox")] == [held] * 3
