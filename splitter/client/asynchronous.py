"""The client."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Self, TypeVar, Unpack
from uuid import uuid4

from splitter.broker.topology import CANCEL, FORGET, SUBMIT, Topology
from splitter.client.errors import ClientError
from splitter.client.held import HeldResult
from splitter.client.inbox import Inbox
from splitter.client.messages import JobFields, Source, check_business, encode, encode_job, file_source
from splitter.client.progress import ProgressListener
from splitter.client.publisher import Publisher
from splitter.client.receiver import Receiver
from splitter.client.submits import RecentSubmits, Sent
from splitter.jobs.events import Progress, Result, ResultPart
from splitter.jobs.job import JobAddress
from splitter.jobs.messages import Address

DOUBT_S = 3  # how long a failure that may answer an earlier submit is passed over
STRAGGLER_S = 8  # how long after a batch's own result one of its jobs' may come, if an instance died with it in hand

_T = TypeVar("_T")


class AsyncClient:
    """One business's way to the service. It connects on entering `async with`, or else on first use.

    `queue` is where the business's results arrive, by default `<namespace>.results.<business>`. `on_progress` is
    called on the event loop with each of the business's progress notes.
    """

    def __init__(
        self,
        url: str,
        business: str,
        *,
        namespace: str = "splitter",
        queue: str | None = None,
        on_progress: Callable[[Progress], object] | None = None,
    ) -> None:
        check_business(business)
        topology = Topology(namespace)
        self._business = business
        self._publisher = Publisher(url, topology.jobs, business)
        self._progress = ProgressListener(url, topology, business, on_progress)
        queue = queue or topology.results(business)
        self._receiver = Receiver(url, topology, business, queue, self._progress.among_results)
        self._submits = RecentSubmits()
        self._starting = asyncio.Lock()
        self._started = self._closed = False

    async def __aenter__(self) -> Self:
        await self._start()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def submit(
        self, job_id: str, source: Source, *, traceparent: str | None = None, **fields: Unpack[JobFields]
    ) -> None:
        """Returns once the broker has the job safe. `source` is a Path to send, or the message's own `source`.

        Raises ValueError for a job that is malformed or too large.
        """
        if isinstance(source, Path):
            source = await asyncio.to_thread(file_source, source)
        body = encode_job(self._business, job_id, source, fields)
        await self._start()
        await self._send(job_id, Sent(body, uuid4().hex, traceparent))

    async def cancel(self, job_id: str) -> None:
        """Asks for a job to stop. Its result says whether that came in time."""
        await self._send_address(CANCEL, job_id)

    async def forget(self, job_id: str) -> None:
        """Has the service stop a job and erase it, with its results and its id. No answer comes."""
        await self._send_address(FORGET, job_id)
        self._submits.drop(job_id)

    @asynccontextmanager
    async def wait(self, job_id: str, timeout: float | None = None) -> AsyncIterator[Result]:
        """Gives one job's whole result, and acks it if the block ends with no exception. Raises TimeoutError."""
        async with self._receiver.handling(await self._wait(job_id, timeout)) as held:
            yield held.joined()

    async def batch_results(self, job_id: str, idle_timeout: float | None = None) -> AsyncGenerator[Result, None]:
        """The results of a batch's jobs as they come, and last its own. Each is acked when the next is asked for.

        Raises TimeoutError if none comes for `idle_timeout` seconds.
        """
        batch, seen = (self._business, job_id), set()
        while (results := await self._wait(job_id, idle_timeout, or_of_its_jobs=True))[0].job != batch:
            seen.add(results[0].job)
            async with self._receiver.handling(results) as held:
                yield held.joined()
        async with self._receiver.handling(results) as own:
            summary = own.joined()
            while _may_have_more(summary, len(seen)) and (late := await self._take_straggler(batch)):
                seen.add(late[0].job)
                async with self._receiver.handling(late) as held:
                    yield held.joined()
            yield summary

    def results(self, idle_timeout: float | None = None) -> AsyncGenerator[Result, None]:
        """Whole results, each acked when the next is asked for. Ends if none comes for `idle_timeout` seconds."""
        return self._stream(True, HeldResult.joined, idle_timeout)

    def parts(self, idle_timeout: float | None = None) -> AsyncGenerator[ResultPart, None]:
        """Like `results`, but part by part, so that any number of consumers can share the queue."""
        return self._stream(False, lambda held: held.first.part, idle_timeout)

    async def close(self) -> None:
        """Whatever has not been acked goes back to the queue."""
        self._closed = True
        await asyncio.gather(self._receiver.close(), self._progress.close(), self._publisher.close())

    async def _start(self) -> None:
        async with self._starting:
            if not (self._started or self._closed):
                await self._receiver.start()
                await self._progress.start()
                self._started = True
        if self._closed:
            raise ClientError("the client is closed")

    async def _send(self, job_id: str, sent: Sent) -> None:
        self._receiver.outdate((self._business, job_id))
        await self._publisher.publish(SUBMIT, *sent)
        self._submits.add(job_id, sent)

    async def _send_address(self, key: str, job_id: str) -> None:
        body = encode(Address, {"business": self._business, "job_id": job_id})
        await self._start()
        await self._publisher.publish(key, body)

    async def _wait(self, job_id: str, timeout: float | None, or_of_its_jobs: bool = False) -> list[HeldResult]:
        await self._start()
        if not (results := await _within(timeout, self._take_answer(job_id, or_of_its_jobs))):
            raise TimeoutError(f"the job {job_id!r} sent no result in {timeout} s")
        return results

    async def _take_answer(self, job_id: str, or_of_its_jobs: bool) -> list[HeldResult]:
        """A submit that found its job still live gets no answer but that job's own, which may be a failure.

        If the failure comes as a redelivery, it may as well be an old one, with a new run under way. Submitting once
        more settles it: that starts a run only if there is none.
        """
        job, correlation_id = (self._business, job_id), self._submits.correlation_ids.get(job_id)

        def pick(inbox: Inbox) -> list[HeldResult]:
            return (or_of_its_jobs and inbox.take_oldest_of(job)) or inbox.take_answer(job, correlation_id)

        while not (results := await _within(DOUBT_S, self._receiver.take(pick, job))):
            if self._receiver.has_doubtful_failure(job):
                if sent := self._submits.messages.get(job_id):
                    correlation_id = sent.correlation_id
                    await self._send(job_id, sent)
                else:
                    correlation_id = None  # any result will do
        return results

    async def _take_straggler(self, batch: JobAddress) -> list[HeldResult]:
        return await _within(STRAGGLER_S, self._receiver.take(lambda inbox: inbox.take_oldest_of(batch), batch))

    async def _stream(
        self, whole: bool, unwrap: Callable[[HeldResult], _T], idle_s: float | None
    ) -> AsyncGenerator[_T, None]:
        while True:
            await self._start()
            if not (results := await _within(idle_s, self._receiver.take(Inbox.take_oldest, whole=whole))):
                return
            async with self._receiver.handling(results) as held:
                yield unwrap(held)


def _may_have_more(batch: Result, seen: int) -> bool:
    """Whether results of its jobs may still be on their way. Only a summary says how many there are."""
    if batch.status != "succeeded":
        return batch.status == "cancelled"
    summary = batch.output if isinstance(batch.output, dict) else {}
    unanswered = sum(failure["code"] == "duplicate_job_id" for failure in summary.get("failures", ()))
    return bool(seen < summary.get("total", 0) - unanswered)


async def _within(seconds: float | None, taking: Awaitable[list[HeldResult]]) -> list[HeldResult]:
    # Not `wait_for`, whose task of its own could take results just as the caller is cancelled.
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            return await taking
    return []
