"""The supervisor: runs the background loops, and restarts any that dies."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable

from splitter.broker import cancelling
from splitter.service import metrics

log = logging.getLogger(__name__)

FIRST_BACK_OFF_S = 0.1
MAX_BACK_OFF_S = 10


class Supervisor:
    def __init__(self) -> None:
        self._tasks: dict[str, asyncio.Task[None]] = {}
        self.alive: dict[str, bool] = {}  # false while a loop waits for its restart

    def start(self, name: str, loop: Callable[[], Awaitable[None]]) -> None:
        """`loop` is meant to run for ever."""
        metrics.LOOP_RESTARTS.labels(name)
        metrics.LOOP_UP.labels(name).set_function(lambda: self.alive.get(name, True))
        self._tasks[name] = asyncio.create_task(self._keep_running(name, loop), name=name)

    async def stop(self, *names: str) -> None:
        """Those named, or all."""
        await cancelling.stop(*[self._tasks.pop(name) for name in names or list(self._tasks)])

    async def _keep_running(self, name: str, loop: Callable[[], Awaitable[None]]) -> None:
        back_off_s = FIRST_BACK_OFF_S
        while True:
            self.alive[name], started = True, time.monotonic()
            try:
                await loop()
                raise RuntimeError("the loop returned")
            except (Exception, asyncio.CancelledError):
                if name not in self._tasks:  # else it is a library's stray cancellation
                    return
                log.exception("the %s loop died, and will be restarted", name)
            self.alive[name] = False
            metrics.LOOP_RESTARTS.labels(name).inc()
            ran_well = time.monotonic() - started > MAX_BACK_OFF_S
            back_off_s = FIRST_BACK_OFF_S if ran_well else min(2 * back_off_s, MAX_BACK_OFF_S)
            await asyncio.sleep(back_off_s)
