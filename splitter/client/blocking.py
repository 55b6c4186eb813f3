"""The client for blocking code. A thread of its own keeps the connections alive however long the caller takes."""

import sys
from collections.abc import AsyncGenerator, Awaitable, Callable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from typing import Self, TypeVar, Unpack

import anyio
from anyio.from_thread import start_blocking_portal

from splitter.client.asynchronous import AsyncClient
from splitter.client.errors import ClientError
from splitter.client.messages import JobFields, Source
from splitter.client.progress import call_safely
from splitter.jobs.events import Progress, Result, ResultPart

_T = TypeVar("_T")


class Client:
    """`AsyncClient` with no `await`. Threads may share one. `on_progress` is called on a thread of its own."""

    def __init__(
        self,
        url: str,
        business: str,
        *,
        namespace: str = "splitter",
        queue: str | None = None,
        on_progress: Callable[[Progress], object] | None = None,
    ) -> None:
        self._notes = ThreadPoolExecutor(1, "splitter-progress")
        tell = on_progress and (lambda note: self._notes.submit(call_safely, on_progress, note))
        self._client = AsyncClient(url, business, namespace=namespace, queue=queue, on_progress=tell)
        self._thread = ExitStack()
        self._portal = self._thread.enter_context(start_blocking_portal(name="splitter-client"))
        # A portal that is collected stops its thread and waits for it, which would hang a program that exits or forks
        # with a client open. So the thread holds on to it.
        self._portal.start_task_soon(lambda _: anyio.sleep_forever(), self._thread)

    def __enter__(self) -> Self:
        try:
            self._call(self._client.__aenter__)
        except BaseException:
            self.close()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def submit(
        self, job_id: str, source: Source, *, traceparent: str | None = None, **fields: Unpack[JobFields]
    ) -> None:
        """Returns once the broker has the job safe. `source` is a Path to send, or the message's own `source`.

        Raises ValueError for a job that is malformed or too large.
        """
        self._call(lambda: self._client.submit(job_id, source, traceparent=traceparent, **fields))

    def cancel(self, job_id: str) -> None:
        """Asks for a job to stop. Its result says whether that came in time."""
        self._call(lambda: self._client.cancel(job_id))

    def forget(self, job_id: str) -> None:
        """Has the service stop a job and erase it, with its results and its id. No answer comes."""
        self._call(lambda: self._client.forget(job_id))

    @contextmanager
    def wait(self, job_id: str, timeout: float | None = None) -> Iterator[Result]:
        """Gives one job's whole result, and acks it if the block ends with no exception. Raises TimeoutError."""
        yield from self._iterate(self._once(job_id, timeout))

    def batch_results(self, job_id: str, idle_timeout: float | None = None) -> Iterator[Result]:
        """The results of a batch's jobs as they come, and last its own. Each is acked when the next is asked for.

        Raises TimeoutError if none comes for `idle_timeout` seconds.
        """
        return self._iterate(self._client.batch_results(job_id, idle_timeout))

    def results(self, idle_timeout: float | None = None) -> Iterator[Result]:
        """Whole results, each acked when the next is asked for. Ends if none comes for `idle_timeout` seconds."""
        return self._iterate(self._client.results(idle_timeout))

    def parts(self, idle_timeout: float | None = None) -> Iterator[ResultPart]:
        """Like `results`, but part by part, so that any number of consumers can share the queue."""
        return self._iterate(self._client.parts(idle_timeout))

    def close(self) -> None:
        """Whatever has not been acked goes back to the queue."""
        with suppress(ClientError, RuntimeError):  # closed already
            self._call(self._client.close)
            self._portal.call(self._portal.stop, True)
        self._thread.close()
        self._notes.shutdown(wait=False)

    async def _once(self, job_id: str, timeout: float | None) -> AsyncGenerator[Result, None]:
        async with self._client.wait(job_id, timeout) as result:
            yield result

    def _iterate(self, items: AsyncGenerator[_T, None]) -> Iterator[_T]:
        try:
            while (item := self._call(lambda: anext(items, None))) is not None:
                yield item
        finally:
            if not sys.is_finalizing():  # when the thread no longer runs
                with suppress(RuntimeError):  # closed already, or being cancelled after Ctrl-C
                    self._portal.call(items.aclose)

    def _call(self, function: Callable[[], Awaitable[_T]]) -> _T:
        try:
            future = self._portal.start_task_soon(function)
        except RuntimeError:
            raise ClientError("the client is closed") from None
        try:
            return future.result()
        except CancelledError:
            raise ClientError("the client is closed") from None
        finally:
            future.cancel()  # after Ctrl-C
