import asyncio
from contextlib import suppress

import pytest

from splitter.broker import cancelling
from splitter.broker.connection import broker_errors
from splitter.client.errors import client_errors


async def test_a_task_that_loses_a_cancellation_is_stopped_all_the_same(monkeypatch):
    monkeypatch.setattr(cancelling, "AGAIN_S", 0.01)
    started = asyncio.Event()

    async def forgetful():
        started.set()
        with suppress(asyncio.CancelledError):
            await asyncio.Future()
        await asyncio.Future()

    task = asyncio.create_task(forgetful())
    await started.wait()
    await cancelling.stop(task)
    assert task.cancelled()


@pytest.mark.parametrize("errors", [broker_errors, client_errors])
async def test_an_error_in_closing_does_not_hide_a_cancellation(errors):
    with pytest.raises(TimeoutError):
        async with asyncio.timeout(0):
            with errors():
                try:
                    await asyncio.Future()
                finally:
                    raise RuntimeError("the channel is closed")
