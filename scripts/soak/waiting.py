"""Waiting on a condition, and never for ever."""

import asyncio
import inspect
import time
from collections.abc import Callable

PATIENCE_S = 60
POLL_S = 0.05


class StuckError(Exception):
    """Something that must happen did not."""


async def until(condition: Callable[[], object], what: str, seconds: float = PATIENCE_S) -> None:
    """`condition` may be a coroutine function."""
    deadline = time.monotonic() + seconds
    while not (await met if inspect.isawaitable(met := condition()) else met):
        if time.monotonic() > deadline:
            raise StuckError(f"waited {seconds:g} s for {what}")
        await asyncio.sleep(POLL_S)
