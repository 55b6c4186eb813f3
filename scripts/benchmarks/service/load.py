"""The business's side: publishing jobs and taking their results. Its own CPU is never counted."""

import asyncio
from collections.abc import Iterator, Sequence
from typing import Self

from aiormq.abc import DeliveredMessage

from splitter.broker.topology import SUBMIT

from .jobs import Job, check
from .systems import Message, System
from .testbed import PATIENCE_S, BenchmarkError, Site

UNCONFIRMED = 256


class Inbox:
    """Takes a site's results as they come."""

    def __init__(self, site: Site) -> None:
        self._site = site
        self._arrived: asyncio.Queue[DeliveredMessage] = asyncio.Queue()

    async def __aenter__(self) -> Self:
        self._channel = await self._site.channel.get_underlay_channel()
        consumer = await self._channel.basic_consume(self._site.results, self._arrived.put, no_ack=True)
        self._tag = consumer.consumer_tag or ""
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._channel.basic_cancel(self._tag)

    async def next(self) -> bytes:
        try:
            async with asyncio.timeout(PATIENCE_S):
                message = await self._arrived.get()
        except TimeoutError:
            raise BenchmarkError(f"no result came in {PATIENCE_S} s") from None
        if message.header.properties.delivery_mode != 2:
            raise BenchmarkError("a result was not persistent")
        return message.body


async def publish(site: Site, message: Message) -> None:
    """Returns once the broker has confirmed it."""
    body, properties = message
    channel = await site.channel.get_underlay_channel()
    await channel.basic_publish(
        body, exchange=site.topology.jobs, routing_key=SUBMIT, properties=properties, mandatory=True
    )


async def flood(site: Site, messages: Sequence[Message]) -> None:
    """In order, and as fast as the broker confirms them."""

    async def send(rest: Iterator[Message]) -> None:
        for message in rest:
            await publish(site, message)

    shared = iter(messages)
    await asyncio.gather(*(send(shared) for _ in range(UNCONFIRMED)))


async def run_backlog(system: System, jobs: Sequence[Job], parts: int) -> None:
    """Returns once the results are in their queue, where they stay so that reading them disturbs nothing."""
    await flood(system.site, [system.message(job) for job in jobs])
    await system.site.until_queue(system.site.results, messages=parts)


async def collect(site: Site, jobs: Sequence[Job], parts: int) -> None:
    async with Inbox(site) as inbox:
        check(jobs, [await inbox.next() for _ in range(parts)])


async def warm_up(system: System, jobs: Sequence[Job]) -> None:
    """For small jobs, on a system that has done none."""
    await run_backlog(system, jobs, len(jobs))
    await system.settle(len(jobs))
    await collect(system.site, jobs, len(jobs))
