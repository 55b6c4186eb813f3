"""An event loop on a thread of its own, for blocking callers."""

import asyncio
import threading
from collections.abc import AsyncGenerator, Awaitable, Callable
from concurrent.futures import CancelledError
from contextlib import suppress
from typing import TypeVar

from splitter.client.errors import ClientError

_T = TypeVar("_T")


class LoopThread:
    def __init__(self) -> None:
        self._loop = asyncio.new_event_loop()
        self._stopping = asyncio.Event()
        self._stopped = False
        self._lock = threading.Lock()  # no call may slip in behind the stop, where nothing would answer it
        self._thread = threading.Thread(target=self._run, name="splitter-client", daemon=True)
        self._thread.start()

    def call(self, function: Callable[[], Awaitable[_T]]) -> _T:
        async def run() -> _T:
            return await function()

        with self._lock:
            if self._stopped:
                raise ClientError("the client is closed")
            future = asyncio.run_coroutine_threadsafe(run(), self._loop)
        try:
            return future.result()
        except CancelledError:
            raise ClientError("the client is closed") from None
        finally:
            future.cancel()  # after Ctrl-C

    def discard(self, items: AsyncGenerator[object, None]) -> None:
        """Does not wait: the garbage collector may call this at any time, on the loop's own thread too."""

        async def close() -> None:
            with suppress(RuntimeError):  # still running after Ctrl-C, and being cancelled
                await items.aclose()

        with suppress(RuntimeError):  # the loop has closed, and its generators with it
            self._loop.call_soon_threadsafe(lambda: self._loop.create_task(close()))

    def stop(self) -> None:
        with self._lock:
            if not self._stopped:
                self._stopped = True
                self._loop.call_soon_threadsafe(self._stopping.set)
        self._thread.join()

    def _run(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._stopping.wait())
