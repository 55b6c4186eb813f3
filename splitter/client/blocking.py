"""The client for blocking code. A thread of its own keeps the connections alive however long the caller takes."""

from collections.abc import AsyncGenerator, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from typing import Self, TypeVar, Unpack

from splitter.client.asynchronous import AsyncClient
from splitter.client.errors import ClientError
from splitter.client.follower import shielded
from splitter.client.jobs import JobFields, Source
from splitter.client.loop_thread import LoopThread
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
        tell = on_progress and (lambda note: self._notes.submit(shielded, on_progress, note))
        self._client = AsyncClient(url, business, namespace=namespace, queue=queue, on_progress=tell)
        self._loop = LoopThread()

    def __enter__(self) -> Self:
        try:
            self._loop.call(self._client.__aenter__)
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
        self._loop.call(lambda: self._client.submit(job_id, source, traceparent=traceparent, **fields))

    def cancel(self, job_id: str) -> None:
        """Asks for a job to stop. Its result says whether that came in time."""
        self._loop.call(lambda: self._client.cancel(job_id))

    @contextmanager
    def wait(self, job_id: str, timeout: float | None = None) -> Iterator[Result]:
        """Gives one job's whole result, and acks it if the block ends with no exception. Raises TimeoutError."""
        yield from self._iterate(self._once(job_id, timeout))

    def results(self, idle_timeout: float | None = None) -> Iterator[Result]:
        """Whole results, each acked when the next is asked for. Ends if none comes for `idle_timeout` seconds."""
        return self._iterate(self._client.results(idle_timeout))

    def parts(self, idle_timeout: float | None = None) -> Iterator[ResultPart]:
        """Like `results`, but part by part, so that any number of consumers can share the queue."""
        return self._iterate(self._client.parts(idle_timeout))

    def close(self) -> None:
        """Whatever has not been acked goes back to the queue."""
        with suppress(ClientError):  # closed already
            self._loop.call(self._client.close)
        self._loop.stop()
        self._notes.shutdown(wait=False)

    async def _once(self, job_id: str, timeout: float | None) -> AsyncGenerator[Result, None]:
        async with self._client.wait(job_id, timeout) as result:
            yield result

    def _iterate(self, items: AsyncGenerator[_T, None]) -> Iterator[_T]:
        try:
            while (item := self._loop.call(lambda: anext(items, None))) is not None:
                yield item
        finally:
            self._loop.discard(items)
