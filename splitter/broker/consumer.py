"""Taking messages from the service's queue, in batches."""

import asyncio
from contextlib import suppress
from typing import Any

from aiormq import Channel, TransportFactory
from aiormq.abc import DeliveredMessage
from aiormq.connection import TCPTransportFactory, TLSTransportFactory
from yarl import URL

from splitter.broker.connection import BrokerUnavailableError, broker_errors, stay_connected
from splitter.broker.properties import tolerate_bad_properties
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
        self.connected = False

    async def run(self) -> None:
        tolerate_bad_properties()
        await stay_connected(self._url, self._topology, "consumer", self._consume, _Throttle(self._has_room))

    async def batch(self) -> list[DeliveredMessage]:
        """All that has piled up. Until they are acked, the next call gives them again."""
        self._wanted.set()
        while not self._held:
            self._arrived.clear()
            await self._arrived.wait()
        self._wanted.clear()
        return self._held.copy()

    async def ack(self, batch: list[DeliveredMessage]) -> None:
        """If their channel has closed, the broker delivers them again."""
        if not self._held or self._held[0] is not batch[0]:
            return
        self._let_go(len(batch))
        last = batch[-1]
        with suppress(BrokerUnavailableError), broker_errors():
            await last.channel.basic_ack(last.delivery_tag or 0, multiple=True, wait=False)

    async def _consume(self, channel: Channel) -> None:
        cancelled = asyncio.Event()  # by the broker, as when someone deletes the queue
        channel.on_consumer_cancel_callbacks.add(lambda _: cancelled.set())
        await channel.basic_qos(prefetch_count=PREFETCH)
        self.connected = True
        try:
            # A long database outage may cost us the connection. Not consuming again until intake is free keeps that
            # to one redelivery a message.
            await self._wanted.wait()
            await channel.basic_consume(self._topology.jobs, self._receive)
            await cancelled.wait()
        finally:
            self.connected = False
            channel.consumers.clear()
            self._let_go(len(self._held))

    async def _receive(self, message: DeliveredMessage) -> None:
        if not self.connected:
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


class _Throttle(TransportFactory):
    """Stops reading the socket while there is no room: RabbitMQ limits a prefetch by count, and not by size."""

    def __init__(self, has_room: asyncio.Event) -> None:
        self._has_room = has_room

    async def create(self, url: URL, **options: Any) -> tuple[asyncio.StreamReader, asyncio.StreamWriter]:
        plain = TLSTransportFactory() if url.scheme == "amqps" else TCPTransportFactory()
        reader, writer = await plain.create(url, **options)
        read = reader.readexactly

        async def read_when_there_is_room(n: int) -> bytes:
            if not self._has_room.is_set():
                await self._has_room.wait()
            return await read(n)

        reader.readexactly = read_when_there_is_room  # type: ignore[method-assign]
        return reader, writer
