"""Sets up a business's queue, and hands its results to callers."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import NoReturn

from aio_pika.abc import AbstractConnection
from aiormq.exceptions import ChannelAccessRefused, ChannelNotFoundEntity

from splitter.broker.cancelling import stop
from splitter.broker.hosts import split_hosts
from splitter.broker.topology import Topology
from splitter.client import queues
from splitter.client.connections import connected, stay_connected
from splitter.client.consumer import Consumer
from splitter.client.errors import ClientError
from splitter.client.held import HeldResult
from splitter.client.inbox import Inbox
from splitter.client.standby import Standby
from splitter.jobs.events import Progress
from splitter.jobs.job import JobAddress


class Receiver:
    def __init__(
        self, url: str, topology: Topology, business: str, queue: str, on_note: Callable[[Progress], None]
    ) -> None:
        self._url = url
        self._events = topology.events
        self._key = f"result.{business}"
        self._queue = queue
        self._standby = Standby(queue)
        self._on_note = on_note
        self._inbox: Inbox | None = None
        self._consuming: asyncio.Task[None] | None = None

    async def start(self) -> None:
        """Returns once whatever a job sends would reach us."""
        async with connected(self._url) as connection:
            try:
                await self._prepare(connection)
            except ChannelAccessRefused:
                pass  # a user who only submits needs no queue
            except ChannelNotFoundEntity as error:
                if "no exchange" in str(error):  # else the queue's node is down, and the service keeps its results
                    raise

    async def close(self) -> None:
        if self._consuming:
            await stop(self._consuming)

    def outdate(self, job: JobAddress) -> None:
        if self._inbox:
            self._inbox.outdate(job)

    def has_doubtful_failure(self, job: JobAddress) -> bool:
        return self._inbox is not None and self._inbox.has_doubtful_failure(job)

    async def take(
        self, pick: Callable[[Inbox], list[HeldResult]], job: JobAddress | None = None, *, whole: bool = True
    ) -> list[HeldResult]:
        """Waits until `pick` finds something. With a `job`, it is asked only when that job or batch has news."""
        inbox, consuming = self._consume(whole)
        while not consuming.done():
            if results := pick(inbox):
                return results
            await inbox.changed(job)
        if not consuming.cancelled():
            consuming.result()
        raise ClientError("the client is closed")

    @asynccontextmanager
    async def handling(self, results: list[HeldResult]) -> AsyncIterator[HeldResult]:
        """Acks what was taken if the block ends well, and otherwise offers it again."""
        assert self._inbox
        try:
            yield results[0]
        except BaseException:
            self._inbox.put_back(results)
            raise
        await self._inbox.finish(results)

    def _consume(self, whole: bool) -> tuple[Inbox, asyncio.Task[None]]:
        """Not before a caller asks: a client that only submits must leave the results to others."""
        if not (self._inbox and self._consuming):
            self._inbox = inbox = Inbox(whole)
            self._consuming = asyncio.create_task(stay_connected(self._url, lambda each: self._feed(each, inbox)))
            self._consuming.add_done_callback(lambda _: inbox.wake())
        if self._inbox.whole != whole:
            raise ClientError("a client takes either whole results or parts, not both")
        return self._inbox, self._consuming

    async def _prepare(self, connection: AbstractConnection) -> None:
        in_cluster = len(split_hosts(self._url)) > 1
        await queues.ensure(connection, self._queue, queues.REPLICATED if in_cluster else queues.ON_ONE_NODE)
        await queues.bind(connection, self._queue, self._events, self._key)

    async def _feed(self, connection: AbstractConnection, inbox: Inbox) -> NoReturn:
        await self._prepare(connection)
        async with queues.kept_bound(connection, self._queue, self._events, self._key):
            await Consumer(connection, self._queue, inbox, self._standby if inbox.whole else None, self._on_note).run()
