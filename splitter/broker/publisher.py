"""Publishing results, progress and dead letters, on a connection of their own so that a memory alarm stalls no ack."""

import asyncio
import time
from collections.abc import Sequence
from contextlib import suppress
from enum import Enum, auto
from typing import NamedTuple

from aio_pika import Message
from aio_pika.abc import AbstractConnection
from aiormq import Channel
from aiormq.abc import DeliveredMessage
from aiormq.exceptions import ChannelPreconditionFailed, DeliveryError, PublishError

from splitter.broker import properties
from splitter.broker.connection import stay_connected
from splitter.broker.patches import join_writes
from splitter.broker.properties import Properties
from splitter.broker.topology import Topology
from splitter.jobs.results import Part

CONFIRM_TIMEOUT_S = 5
REDECLARE_S = 10
MAX_UNCONFIRMED_NOTES = 2000
SURELY_FITS_BYTES = 2**14


class Verdict(Enum):
    """What the broker made of a message."""

    TAKEN = auto()
    NO_QUEUE = auto()
    REFUSED = auto()  # by a queue that is full, or whose node is down
    TOO_LARGE = auto()  # for the broker's `max_message_size`
    UNKNOWN = auto()  # no confirm came in time


class _Outgoing(NamedTuple):
    exchange: str
    key: str
    body: bytes
    about: Properties
    mandatory: bool = True
    may_be_too_large: bool = False


class Publisher:
    def __init__(self, url: str, topology: Topology) -> None:
        self._url = url
        self._topology = topology
        self._link: _Link | None = None
        self._in_flight: set[asyncio.Task[Verdict]] = set()
        self._late: dict[asyncio.Task[Verdict], str] = {}  # parts still unconfirmed, with their businesses
        self._dead_letters_rest_until = 0.0
        self._redeclare = asyncio.Event()
        self._heard_at = 0.0

    @property
    def connected(self) -> bool:
        return self._link is not None and not self._link.channel.is_closed

    async def can_publish(self) -> bool:
        """Not while the broker blocks us, as in a memory or disk alarm, or has fallen silent."""
        with suppress(TimeoutError):
            async with asyncio.timeout(0.1):
                if self._link and time.monotonic() < self._heard_at + REDECLARE_S + CONFIRM_TIMEOUT_S:
                    await self._link.channel.connection.ready()
                    return True
        return False

    async def run(self) -> None:
        await stay_connected(self._url, self._topology, "publisher", self._use, join_writes)

    async def send_parts(self, parts: Sequence[Part]) -> list[Verdict]:
        """While a business has a late confirm, as when its queue has lost its quorum, nothing more is sent to it.

        So it holds up no other, and no two publishes in flight share the id by which a returned message is known.
        """
        self._late = {task: business for task, business in self._late.items() if not task.done()}
        stalled = set(self._late.values())
        tasks = [None if part.business in stalled else self._start_part(part) for part in parts]
        if any(tasks):
            await asyncio.wait(filter(None, tasks), timeout=CONFIRM_TIMEOUT_S)
        self._late |= {task: part.business for task, part in zip(tasks, parts, strict=True) if task and not task.done()}
        return [_verdict(task) for task in tasks]

    def send_progress(self, business: str, note: bytes, correlation_id: str | None, traceparent: str | None) -> None:
        """Best effort: dropped if the broker is away or far behind."""
        if len(self._in_flight) < MAX_UNCONFIRMED_NOTES:
            about = properties.for_event(None, correlation_id, traceparent)
            self._start(_Outgoing(self._topology.events, f"progress.{business}", note, about, mandatory=False))

    async def send_dead_letters(self, letters: Sequence[tuple[DeliveredMessage, str]]) -> bool:
        """Takes messages with their reasons, and says whether the dead-letter queue has them all.

        Intake waits for this, so after a timeout it rests a while.
        """
        if time.monotonic() < self._dead_letters_rest_until:
            return False
        try:
            async with asyncio.timeout(CONFIRM_TIMEOUT_S):
                while (verdicts := await self._publish_dead_letters(letters)) & {Verdict.NO_QUEUE, Verdict.UNKNOWN}:
                    self._redeclare.set()  # someone may have deleted the queue
                    await asyncio.sleep(0.5)
        except TimeoutError:
            self._dead_letters_rest_until = time.monotonic() + 6 * CONFIRM_TIMEOUT_S
            return False
        return verdicts == {Verdict.TAKEN}

    async def _publish_dead_letters(self, letters: Sequence[tuple[DeliveredMessage, str]]) -> set[Verdict]:
        """Their senders may have given them one id, so a return cannot be laid on any one of them."""
        tasks = []
        for message, reason in letters:
            about = properties.for_dead_letter(message.header.properties, message.routing_key or "", reason)
            tasks.append(self._start(_Outgoing("", self._topology.dead, message.body, about)))
        await asyncio.wait(tasks)
        return set(map(_verdict, tasks))

    def _start_part(self, part: Part) -> "asyncio.Task[Verdict]":
        about = properties.for_event(part.message_id, part.correlation_id, part.traceparent)
        key = f"result.{part.business}"
        return self._start(_Outgoing(self._topology.events, key, part.body, about, may_be_too_large=True))

    async def _use(self, connection: AbstractConnection, channel: Channel) -> None:
        self._link = _Link(connection, channel, self._topology)
        try:
            while True:  # nothing tells us of a deleted exchange or binding
                self._heard_at = time.monotonic()
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._redeclare.wait(), REDECLARE_S)
                self._redeclare.clear()
                await self._topology.declare(connection)
        finally:
            self._link = None
            for task in self._in_flight:
                task.cancel()  # one that waits to write to a dead connection would wait for ever

    def _start(self, message: _Outgoing) -> "asyncio.Task[Verdict]":
        task = asyncio.create_task(self._publish(message))
        self._in_flight.add(task)
        task.add_done_callback(self._in_flight.discard)
        return task

    async def _publish(self, message: _Outgoing) -> Verdict:
        try:
            return await self._link.publish(message) if self._link else Verdict.UNKNOWN
        except Exception:  # lost with a connection whose end is logged elsewhere
            return Verdict.UNKNOWN


class _Link:
    """One connection to the broker, and what it has shown of the broker's limit."""

    def __init__(self, connection: AbstractConnection, channel: Channel, topology: Topology) -> None:
        self.channel = channel
        self._connection = connection
        self._topology = topology
        self._fits_bytes = SURELY_FITS_BYTES
        self._trying = asyncio.Lock()

    async def publish(self, message: _Outgoing) -> Verdict:
        exchange, key, body, about, mandatory, may_be_too_large = message
        if may_be_too_large and len(body) > self._fits_bytes and not await self._try_size(len(body)):
            return Verdict.TOO_LARGE
        try:
            await self.channel.basic_publish(
                body, exchange=exchange, routing_key=key, properties=about, mandatory=mandatory, wait=False
            )
        except DeliveryError as error:
            return Verdict.NO_QUEUE if isinstance(error, PublishError) else Verdict.REFUSED
        return Verdict.TAKEN

    async def _try_size(self, size: int) -> bool:
        """The broker tells its limit only by closing the channel, with all that is in flight on it.

        So a size that is new is first tried on a channel of its own, with a message that no queue is bound for.
        """
        async with self._trying:
            with suppress(ChannelPreconditionFailed):
                if size > self._fits_bytes:
                    async with self._connection.channel() as channel:
                        exchange = await channel.get_exchange(self._topology.jobs, ensure=False)
                        await exchange.publish(Message(bytes(size)), "size-check", mandatory=False)
                    self._fits_bytes = size
            return size <= self._fits_bytes


def _verdict(task: "asyncio.Task[Verdict] | None") -> Verdict:
    return task.result() if task and task.done() and not task.cancelled() else Verdict.UNKNOWN
