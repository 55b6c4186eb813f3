import asyncio
import random
from collections import Counter, deque

import asyncpg
import pytest

from splitter.service.fairness import Turns
from splitter.store import payloads
from tests.support.store import new_job, success


def names(jobs):
    return [job.job_id for job in jobs]


async def test_the_highest_priority_goes_first_and_then_the_oldest(store):
    await store.add(*(new_job(name, priority=p) for name, p in [("e", 0), ("c", 5), ("a", 9), ("d", 5), ("b", 7)]))
    assert names(await store.claim(3)) == ["a", "b", "c"]
    assert names(await store.claim(3)) == ["d", "e"]
    assert await store.claim(3) == []


async def test_only_the_task_type_asked_for_is_claimed(store):
    await store.add(new_job("other", task_type="bulk", priority=9), new_job("ours"))
    assert names(await store.claim(5)) == ["ours"]


async def test_a_short_line_leaves_its_share_to_its_peers_before_a_lower_priority(store):
    await store.add(new_job("a0", "a"), *(new_job(f"b{n}", "b") for n in range(9)), new_job("low", "a", priority=4))
    assert sorted(names(await store.claim(6))) == ["a0", "b0", "b1", "b2", "b3", "b4"]


@pytest.mark.parametrize("seed", range(4))
async def test_claims_of_any_size_serve_businesses_as_one_at_a_time_would(store, seed):
    rng = random.Random(seed)
    businesses = sorted(rng.sample(["A", "Z", "_x", "a", "a-b", "a_b", "b", "0", "zz"], rng.randint(2, 9)))
    await store.add(*(new_job(f"{business} {n}", business) for n in range(100) for business in businesses))
    expected = deque(f"{business} {n}" for n in range(100) for business in businesses)
    turns = Turns()
    for _ in range(12):
        slots = rng.randint(1, 14)
        claimed = await store.claim(slots, last_served=turns.last_served)
        turns.record(claimed)
        assert sorted(names(claimed)) == sorted(expected.popleft() for _ in range(slots))


async def test_an_allowance_holds_across_priorities_and_blocks_no_other_business(store):
    await store.add(*(new_job(f"{b}{p}{n}", b, priority=p) for b in "abc" for p in (9, 8) for n in range(3)))
    claimed = await store.claim(12, allowances={"a": 0, "b": 2})
    claimed += await store.claim(12, allowances={"a": 0, "b": 0})
    assert Counter(job.business for job in claimed) == {"b": 2, "c": 6}


async def test_a_limited_business_is_not_passed_by_a_lower_priority(store):
    await store.add(new_job("9", priority=9), new_job("8", priority=8), new_job("0", "other", priority=0))
    assert names(await store.claim(2, allowances={"crm": 2})) == ["9"]
    assert names(await store.claim(1, allowances={"crm": 1})) == ["8"]


async def test_two_instances_claim_one_job(store):
    await store.add(*(new_job(f"{n}", f"b{n % 3}") for n in range(300)))

    async def instance(name):
        taken = []
        while claimed := await store.claim(7, instance=name):
            taken += names(claimed)
        return taken

    taken = await asyncio.gather(*map(instance, "wxyz"))
    assert sorted(int(name) for some in taken for name in some) == list(range(300))


async def test_a_locked_job_holds_up_no_other(store, database_url):
    await store.add(new_job("locked", "a", priority=9), new_job("free", "b", priority=1))
    other = await asyncpg.connect(database_url)
    await other.execute("begin; select from jobs where job_id = 'locked' for update")
    assert names(await store.claim(1)) == ["free"]
    await other.close()


async def test_one_commit_finishes_and_claims(store):
    first = await store.running("first")
    await store.add(new_job("second"))
    moved, claimed, _ = await store.turn_over(1, ended=[success(first)])
    assert (names(move.job for move in moved), names(claim.job for claim in claimed)) == (["first"], ["second"])
    writers = await store.sql("select xmin::text from jobs union select xmin::text from outbox")
    assert len(writers) == 1


async def test_a_large_source_is_left_until_a_worker_wants_it(store):
    large = b"x" * (payloads.SMALL_BYTES + 1)
    await store.add(new_job("small", source=b"small"), new_job("large", source=large))
    small_claim, large_claim = (await store.turn_over(2)).claims
    assert (small_claim.payload.source, large_claim.payload) == (b"small", None)
    assert (await payloads.load(store, large_claim.job)).source == large
