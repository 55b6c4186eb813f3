"""Publishing results, progress and dead letters, on a connection of their own so that a memory alarm stalls no ack."""

import asyncio
from collections.abc import Sequence

from aiormq import Channel
from aiormq.abc import DeliveredMessage
from tenacity import retry, retry_if_not_result, wait_fixed

from splitter.broker import properties
from splitter.broker.connection import stay_connected
from splitter.broker.properties import Properties
from splitter.broker.topology import Topology
from splitter.jobs.results import Part

MAX_UNCONFIRMED_NOTES = 2000


class Publisher:
    def __init__(self, url: str, topology: Topology) -> None:
        self._url = url
        self._topology = topology
        self._channel: Channel | None = None
        self._in_flight: set[asyncio.Task[bool]] = set()
        self._redeclare = asyncio.Event()

    @property
    def connected(self) -> bool:
        return self._channel is not None

    async def run(self) -> None:
        await stay_connected(self._url, self._topology, "publisher", self._lend)

    async def send_parts(self, parts: Sequence[Part]) -> list[bool]:
        """Whether a queue took each. No two calls may overlap, as a returned message is known only by its id."""
        return await _confirms(
            [
                self._start(
                    self._topology.events,
                    f"result.{part.business}",
                    part.body,
                    properties.for_event(part.message_id, part.correlation_id, part.traceparent),
                )
                for part in parts
            ]
        )

    def send_progress(self, business: str, note: bytes, correlation_id: str | None, traceparent: str | None) -> None:
        """Best effort: dropped if the broker is away or far behind."""
        if len(self._in_flight) < MAX_UNCONFIRMED_NOTES:
            about = properties.for_event(None, correlation_id, traceparent)
            self._start(self._topology.events, f"progress.{business}", note, about, mandatory=False)

    @retry(retry=retry_if_not_result(bool), wait=wait_fixed(1))
    async def send_dead_letter(self, message: DeliveredMessage, reason: str) -> bool:
        """Returns once the dead-letter queue has the message."""
        about = properties.for_dead_letter(message.header.properties, message.routing_key or "", reason)
        [taken] = await _confirms([self._start("", self._topology.dead, message.body, about)])
        if not taken and self.connected:
            self._redeclare.set()  # someone has deleted the queue
        return taken

    async def _lend(self, channel: Channel) -> None:
        self._channel = channel
        self._redeclare.clear()
        try:
            await self._redeclare.wait()
        finally:
            self._channel = None
            for task in self._in_flight:
                task.cancel()  # one that waits to write to a dead connection would wait for ever

    def _start(
        self, exchange: str, key: str, body: bytes, about: Properties, mandatory: bool = True
    ) -> "asyncio.Task[bool]":
        task = asyncio.create_task(self._publish(exchange, key, body, about, mandatory))
        self._in_flight.add(task)
        task.add_done_callback(self._in_flight.discard)
        return task

    async def _publish(self, exchange: str, key: str, body: bytes, about: Properties, mandatory: bool) -> bool:
        if self._channel is None:
            return False
        try:
            await self._channel.basic_publish(
                body, exchange=exchange, routing_key=key, properties=about, mandatory=mandatory, wait=False
            )
        except Exception:  # returned, refused, or lost with a connection whose end is logged elsewhere
            return False
        return True


async def _confirms(tasks: "list[asyncio.Task[bool]]") -> list[bool]:
    return [outcome is True for outcome in await asyncio.gather(*tasks, return_exceptions=True)]
