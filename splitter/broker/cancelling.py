"""Stopping a task that talks to the broker, though a library may lose its cancellation."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager

AGAIN_S = 5  # time enough to close a connection in good order


async def stop(*tasks: asyncio.Task[None]) -> None:
    """Cancels until they end: Python 3.11's `wait_for` drops a cancellation that comes together with its result."""
    while running := [task for task in tasks if task.cancel()]:
        await asyncio.wait(running, timeout=AGAIN_S)
    await asyncio.gather(*tasks, return_exceptions=True)


@contextmanager
def staying_cancelled() -> Iterator[None]:
    """A channel that is cancelled in mid-call fails to close. That error would pass for an outage, and be retried."""
    before = cancellations()
    try:
        yield
    except Exception as error:
        if cancellations() > before:
            raise asyncio.CancelledError from error
        raise


def cancellations() -> int:
    """How often the current task has been asked to stop."""
    task = asyncio.current_task()
    return task.cancelling() if task else 0
