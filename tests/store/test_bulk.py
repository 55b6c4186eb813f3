"""No kind of message takes a statement each."""

import pytest
from sqlalchemy import event

from splitter.jobs import states
from splitter.jobs.failure import Failure
from splitter.store import answers, cancels, erasure, submissions, transitions
from splitter.store.submissions import Reception
from tests.support.store import new_job, token_of

JOBS = [new_job(str(number)) for number in range(100)]
ADDRESSES = [job.address for job in JOBS]


@pytest.fixture
def in_bulk(store):
    statements = []
    event.listen(store.engine.sync_engine, "before_cursor_execute", lambda *_: statements.append(1))

    async def run(work):
        statements.clear()
        outcome = await work
        assert 0 < len(statements) < 10
        return outcome

    return run


async def test_cancels_repeats_and_forgets(store, in_bulk):
    await store.add(*JOBS[:50])
    assert len(await in_bulk(cancels.cancel_now_or_on_arrival(store, ADDRESSES))) == 50
    assert await in_bulk(store.add(*JOBS)) == [Reception.REPEATED] * 50 + [Reception.CANCELLED] * 50
    assert await in_bulk(store.add(*JOBS[:1] * 100)) == [Reception.REPEATED] * 100
    assert (await in_bulk(erasure.forget(store, ADDRESSES)), await store.count("outbox")) == (100, 0)


async def test_callbacks_and_resubmits_of_failed_jobs(store, in_bulk):
    await store.add(*JOBS)
    ours, *ended = await store.claim(100)
    await transitions.apply(store, [states.fail(job, Failure("empty", "")) for job in ended])
    forged = token_of(ours)._replace(proof="0" * 32)
    found = await in_bulk(answers.find_awaited(store, [forged, *map(token_of, [ours, *ended])]))
    assert found == {token_of(ours): True} | dict.fromkeys(map(token_of, ended), False)
    assert (await in_bulk(store.add(*JOBS))).count(Reception.STORED) == 99


async def test_a_batch_of_submits_stops_at_the_businesss_room(store, in_bulk):
    receptions = await in_bulk(submissions.submit(store, [*JOBS, JOBS[0], new_job("a", "hr")], {"crm": 10}))
    assert receptions == [Reception.STORED] * 10 + [Reception.NO_ROOM] * 90 + [Reception.REPEATED, Reception.STORED]
