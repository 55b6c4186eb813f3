import pytest

from splitter.jobs import states
from splitter.jobs.failure import Failure
from splitter.jobs.results import OutboundResult, Part, new_result_id
from splitter.store import outbox, transitions
from splitter.store.operators import interventions, redelivery
from tests.support.store import success
from tests.support.terminal import add_one_of_each


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(redelivery, "BATCH", 2)


async def send(store, business="crm"):
    """Does what the relay does, and returns the parts."""
    entries = await outbox.take(store, {business: outbox.BATCH})
    await outbox.mark_sent(store, [(part.result, part.number, queued_at) for part, queued_at in entries])
    return {part for part, _ in entries}


async def succeed(store, job_id, business="crm"):
    await transitions.apply(store, [success(await store.running(job_id, business=business))])


async def test_resend_sends_every_ended_jobs_parts_as_they_were(store, command):
    await succeed(store, "theirs", "erp")
    job, result = await store.running("large", correlation_id="asked"), OutboundResult(new_result_id(), 3, None)
    for number in 1, 2, 3:
        await outbox.store_ahead(store, job, result.id, number, b"%d" % number)
    await transitions.apply(store, [states.succeed(job, result)])
    await add_one_of_each(store)
    first, _ = await send(store), await send(store, "erp")

    assert (await command("results", "resend", "crm", "--json")).json == {"business": "crm", "results": 4, "parts": 6}
    assert (await send(store), await send(store, "erp")) == (first, set())


async def test_resend_leaves_out_an_earlier_revision(store, command):
    await transitions.apply(store, [states.fail(await store.running("a"), Failure("empty", ""))])
    await send(store)
    await interventions.retry(store, "crm", "a")
    assert (await command("results", "resend", "crm")).out == "Queued 0 results in 0 parts for crm.\n"
    await transitions.apply(store, [success(*await store.claim())])
    await command("results", "resend", "crm")
    assert [part.body for part in await send(store)] == [b"a"]


async def test_drop_empties_one_businesss_outbox_and_resend_undoes_it(store, command):
    await succeed(store, "theirs", "erp")
    for job_id in "abcd":
        await succeed(store, job_id)
    await outbox.add_rejections(store, [Part(new_result_id(), 1, name, b"no", None, None) for name in ("crm", "erp")])

    assert (await command("results", "drop", "crm")).out == "Dropped 5 unsent parts of crm.\n"
    assert (await store.count("outbox"), await store.count("parts")) == (2, 6)
    assert (await command("results", "drop", "crm", "--json")).json == {"business": "crm", "parts": 0}
    await command("results", "resend", "crm")
    assert {part.body for part in await send(store)} == {b"a", b"b", b"c", b"d"}
