"""Publishing results, progress and dead letters, on a connection of their own so that a memory alarm stalls no ack."""

import asyncio
import time
from collections.abc import Sequence
from contextlib import suppress

from aio_pika.abc import AbstractConnection
from aiormq import Channel
from aiormq.abc import DeliveredMessage
from aiormq.exceptions import PublishError
from tenacity import retry, retry_if_not_result, wait_fixed

from splitter.broker import properties
from splitter.broker.connection import stay_connected
from splitter.broker.properties import Properties
from splitter.broker.topology import Topology
from splitter.jobs.results import Part

CONFIRM_TIMEOUT_S = 5
REDECLARE_S = 10
MAX_UNCONFIRMED_NOTES = 2000


class Publisher:
    def __init__(self, url: str, topology: Topology) -> None:
        self._url = url
        self._topology = topology
        self._channel: Channel | None = None
        self._in_flight: set[asyncio.Task[bool]] = set()
        self._late: dict[asyncio.Task[bool], str] = {}  # parts still unconfirmed, with their businesses
        self._dead_letters_rest_until = 0.0
        self._redeclare = asyncio.Event()

    @property
    def connected(self) -> bool:
        return self._channel is not None

    async def run(self) -> None:
        await stay_connected(self._url, self._topology, "publisher", self._use)

    async def send_parts(self, parts: Sequence[Part]) -> list[bool]:
        """Whether a queue took each in time.

        While a business has a late confirm, as when its queue has lost its quorum, nothing more is sent to it. So it
        holds up no other, and no two publishes in flight share the id by which a returned message is known.
        """
        self._late = {task: business for task, business in self._late.items() if not task.done()}
        stalled = set(self._late.values())
        tasks = [None if part.business in stalled else self._start_part(part) for part in parts]
        if any(tasks):
            await asyncio.wait(filter(None, tasks), timeout=CONFIRM_TIMEOUT_S)
        self._late |= {task: part.business for task, part in zip(tasks, parts, strict=True) if task and not task.done()}
        return [task is not None and _was_taken(task) for task in tasks]

    def send_progress(self, business: str, note: bytes, correlation_id: str | None, traceparent: str | None) -> None:
        """Best effort: dropped if the broker is away or far behind."""
        if len(self._in_flight) < MAX_UNCONFIRMED_NOTES:
            about = properties.for_event(None, correlation_id, traceparent)
            self._start(self._topology.events, f"progress.{business}", note, about, mandatory=False)

    async def send_dead_letter(self, message: DeliveredMessage, reason: str) -> bool:
        """Whether the dead-letter queue has the message. Intake waits for this, so after a failure it rests a while."""
        if time.monotonic() < self._dead_letters_rest_until:
            return False
        about = properties.for_dead_letter(message.header.properties, message.routing_key or "", reason)
        try:
            return await asyncio.wait_for(self._publish_dead_letter(message.body, about), CONFIRM_TIMEOUT_S)
        except TimeoutError:
            self._dead_letters_rest_until = time.monotonic() + 6 * CONFIRM_TIMEOUT_S
            return False

    @retry(retry=retry_if_not_result(bool), wait=wait_fixed(0.5))
    async def _publish_dead_letter(self, body: bytes, about: Properties) -> bool:
        await asyncio.wait([task := self._start("", self._topology.dead, body, about)])
        return _was_taken(task)

    def _start_part(self, part: Part) -> "asyncio.Task[bool]":
        about = properties.for_event(part.message_id, part.correlation_id, part.traceparent)
        return self._start(self._topology.events, f"result.{part.business}", part.body, about)

    async def _use(self, connection: AbstractConnection, channel: Channel) -> None:
        self._channel = channel
        try:
            while True:  # nothing tells us of a deleted exchange or binding
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._redeclare.wait(), REDECLARE_S)
                self._redeclare.clear()
                await self._topology.declare(connection)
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
        except PublishError:
            if key == self._topology.dead:  # someone has deleted that queue
                self._redeclare.set()
            return False
        except Exception:  # refused, or lost with a connection whose end is logged elsewhere
            return False
        return True


def _was_taken(task: "asyncio.Task[bool]") -> bool:
    return task.done() and not task.cancelled() and task.result()
