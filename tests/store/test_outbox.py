from splitter.jobs import states
from splitter.jobs.results import OutboundResult, Part, new_result_id
from splitter.store import cancels, outbox, transitions
from tests.support.store import new_job, success


async def take(store):
    return await outbox.take(store, {"crm": outbox.BATCH})


async def mark_sent(store, entries):
    await outbox.mark_sent(store, [(part.result, part.number, queued_at) for part, queued_at in entries])


async def test_a_part_being_sent_is_left_alone(store):
    await store.turn_over(0, ended=[success(await store.running("from memory"))])
    await transitions.apply(store, [success(await store.running("by a sweep"))])
    assert [entry.part.body for entry in await take(store)] == [b"by a sweep"]
    assert (await take(store), await outbox.find_due_businesses(store)) == ([], [])


async def test_a_repeat_asked_for_while_the_part_was_being_sent_still_goes_out(store):
    await transitions.apply(store, [success(await store.running("a", correlation_id="first\0"))])
    [first] = await take(store)
    await store.add(new_job("a", correlation_id="second"))
    await mark_sent(store, [first])
    [second] = await take(store)
    assert first.part.message_id == second.part.message_id
    assert (first.part.correlation_id, second.part.correlation_id) == ("first\0", "second")


async def test_parts_stored_ahead_are_sent_only_if_their_run_finishes(store):
    for name in "cancelled", "finished":
        job, result = await store.running(name), OutboundResult(new_result_id(), 2, None)
        for number in 1, 2:
            await outbox.store_ahead(store, job, result.id, number, name.encode())
        assert await take(store) == []
        if name == "cancelled":
            await cancels.cancel(store, [("crm", name)])
        await transitions.apply(store, [states.succeed(job, result)])
        bodies = [entry.part.body for entry in await take(store)]
        assert bodies == [b"finished"] * 2 if name == "finished" else [body[:1] for body in bodies] == [b"{"]


async def test_a_batch_is_bounded_in_bytes(store):
    body = bytes(outbox.BATCH_BYTES // 4)
    await outbox.add_rejections(store, [Part(new_result_id(), 1, "crm", body, None, None) for _ in range(6)])
    assert [len(await take(store)) for _ in range(3)] == [4, 2, 0]


async def test_a_sent_rejection_is_forgotten_and_a_sent_result_is_kept(store):
    await outbox.add_rejections(store, [Part(new_result_id(), 1, "crm", b"rejection", None, None)])
    await transitions.apply(store, [success(await store.running("result"))])
    await mark_sent(store, await take(store))
    assert (await store.sql("select body from parts"), await store.count("outbox")) == ([(b"result",)], 0)
