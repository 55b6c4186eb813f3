"""The worker processes of one task type."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from splitter.handlers.assignment import Setup
from splitter.workers.parent import HandlerImportError, Worker, WorkerDiedError

IDLE_S = 60  # after which a worker is stopped, unless it is the last


class Pool:
    """Starts workers as they are needed. Unlike an executor, it can kill one and spare the rest."""

    def __init__(self, setup: Setup, size: int) -> None:
        self._setup = setup
        self._room = asyncio.Semaphore(size)
        self._idle: list[tuple[Worker, float]] = []  # each with the time since when; the warmest is last

    @asynccontextmanager
    async def worker(self) -> AsyncIterator[Worker]:
        """Leaving the block by an exception, a cancellation included, kills the worker and so its work."""
        async with self._room:
            worker = self._take_idle() or await Worker.start(self._setup)
            try:
                yield worker
            except BaseException:
                worker.kill()
                raise
            if worker.usable:
                self._idle.append((worker, time.monotonic()))
            else:
                worker.kill()

    async def warm_up(self) -> None:
        """Starts a worker, which shows whether the handler can be imported."""
        try:
            async with self.worker():
                pass
        except (WorkerDiedError, TimeoutError) as error:
            raise HandlerImportError(self._setup, str(error) or "that took too long") from None

    def trim(self) -> None:
        """Gives back the memory of workers that a burst left behind."""
        while len(self._idle) > 1 and self._idle[0][1] < time.monotonic() - IDLE_S:
            self._idle.pop(0)[0].kill()

    async def close(self) -> None:
        await asyncio.gather(*(worker.kill() for worker, _ in self._idle))
        self._idle.clear()

    def _take_idle(self) -> Worker | None:
        while self._idle:
            worker, _ = self._idle.pop()
            if worker.usable:
                return worker
            worker.kill()
        return None
