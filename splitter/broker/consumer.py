"""Taking messages from the service's queue, in batches."""

import asyncio
from collections.abc import Collection
from contextlib import suppress
from functools import partial

from aio_pika.abc import AbstractConnection
from aiormq import Channel
from aiormq.abc import DeliveredMessage

from splitter.broker.connection import BrokerUnavailableError, broker_errors, stay_connected
from splitter.broker.patches import read_only_while, skip_unreadable_properties
from splitter.broker.topology import Topology

PREFETCH = 256
PREFETCH_BYTES = 16 * 2**20


class Consumer:
    """Holds deliveries from when they arrive until they are acked."""

    def __init__(self, url: str, topology: Topology) -> None:
        self._url = url
        self._topology = topology
        self._held: list[DeliveredMessage] = []
        self._held_bytes = 0
        self._arrived = asyncio.Event()
        self._wanted = asyncio.Event()  # clear while a batch is being handled
        self._has_room = asyncio.Event()
        self._has_room.set()
        self._channel: Channel | None = None

    @property
    def connected(self) -> bool:
        return self._channel is not None

    async def run(self) -> None:
        skip_unreadable_properties()
        throttle = partial(read_only_while, self._has_room)
        await stay_connected(self._url, self._topology, "consumer", self._consume, throttle)

    async def batch(self) -> list[DeliveredMessage]:
        """All that has piled up. Until they are acked, the next call gives them again."""
        self._wanted.set()
        while not self._held:
            self._arrived.clear()
            await self._arrived.wait()
        self._wanted.clear()
        return self._held.copy()

    async def ack(self, batch: list[DeliveredMessage], except_for: Collection[int | None] = ()) -> None:
        """The broker itself dead-letters the tags in `except_for`. If the channel has closed, it delivers all again."""
        if not self._held or self._held[0] is not batch[0]:
            return
        self._let_go(len(batch))
        channel = batch[0].channel
        acked = [message.delivery_tag for message in batch if message.delivery_tag not in except_for]
        with suppress(BrokerUnavailableError), broker_errors():
            for tag in except_for:
                await channel.basic_reject(tag or 0, requeue=False)
            if acked:
                await channel.basic_ack(acked[-1] or 0, multiple=True, wait=False)

    async def _consume(self, _: AbstractConnection, channel: Channel) -> None:
        cancelled = asyncio.Event()  # by the broker, as when someone deletes the queue
        channel.on_consumer_cancel_callbacks.add(lambda _: cancelled.set())
        await channel.basic_qos(prefetch_count=PREFETCH)
        self._channel = channel
        try:
            # A long database outage may cost us the connection. Not consuming again until intake is free keeps that
            # to one redelivery a message.
            await self._wanted.wait()
            await channel.basic_consume(self._topology.jobs, self._receive)
            await cancelled.wait()
        finally:
            self._channel = None
            self._let_go(len(self._held))

    async def _receive(self, message: DeliveredMessage) -> None:
        if message.channel is not self._channel:  # its channel is closing, and the broker will deliver it again
            return
        self._held.append(message)
        self._held_bytes += len(message.body)
        if self._held_bytes >= PREFETCH_BYTES:
            self._has_room.clear()
        self._arrived.set()

    def _let_go(self, count: int) -> None:
        self._held_bytes -= sum(len(message.body) for message in self._held[:count])
        del self._held[:count]
        if self._held_bytes < PREFETCH_BYTES:
            self._has_room.set()
