"""The three places where we reach into the AMQP libraries, which have no setting for any of them.

pyproject.toml holds aio-pika, aiormq and pamqp to one minor version for this file's sake, and each patch has a test
that fails if it stops working.
"""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import aiormq
from aio_pika import Connection
from aiormq import TransportFactory
from aiormq.connection import TCPTransportFactory, TLSTransportFactory
from pamqp import commands, decode
from yarl import URL

MAX_QUEUED_WRITES = 1024

Patch = Callable[[Connection], None]  # for a connection that has yet to connect
Streams = tuple[asyncio.StreamReader, asyncio.StreamWriter]


def read_only_while(has_room: asyncio.Event, connection: Connection) -> None:
    """Has a new connection leave its socket unread while there is no room: RabbitMQ cannot limit a prefetch by size."""
    connection.kwargs["transport_factory"] = _ThrottledReads(has_room)


class _ThrottledReads(TransportFactory):
    def __init__(self, has_room: asyncio.Event) -> None:
        self._has_room = has_room

    async def create(self, url: URL, **options: Any) -> Streams:
        reader, writer = await _open(url, options)
        read = reader.readexactly

        async def read_when_there_is_room(n: int) -> bytes:
            if not self._has_room.is_set():
                await self._has_room.wait()
            return await read(n)

        reader.readexactly = read_when_there_is_room  # type: ignore[method-assign]
        return reader, writer


def join_writes(connection: Connection) -> None:
    """Has a new connection send a burst of messages in one write. Each wakes the broker: a tenth of a job's CPU."""
    # For the whole process, so the client never calls this. Past aiormq's ten, messages would trickle out singly.
    aiormq.Connection.FRAME_BUFFER_SIZE = MAX_QUEUED_WRITES
    connection.kwargs["transport_factory"] = _JoinedWrites()


class _JoinedWrites(TransportFactory):
    async def create(self, url: URL, **options: Any) -> Streams:
        reader, writer = await _open(url, options)
        pending: list[bytes] = []

        def flush() -> None:
            if not writer.is_closing():
                writer.transport.write(b"".join(pending))
            pending.clear()

        def write_soon(data: bytes) -> None:
            if not pending:
                asyncio.get_running_loop().call_soon(flush)
            pending.append(data)

        writer.write = write_soon  # type: ignore[method-assign, assignment]
        return reader, writer


async def _open(url: URL, options: dict[str, Any]) -> Streams:
    return await (TLSTransportFactory() if url.scheme == "amqps" else TCPTransportFactory()).create(url, **options)


def skip_unreadable_properties() -> None:
    """Makes pamqp skip a property that it cannot read. It lasts for the whole process, so the client never calls it.

    Else a binary correlation id, or a timestamp in nanoseconds, would break the connection at each delivery, until
    the broker gave up on that message and on all that were in flight with it.
    """
    commands.Basic.Properties.unmarshal = _unmarshal  # type: ignore[method-assign, assignment]


def _unmarshal(properties: commands.Basic.Properties, flags: int, data: bytes) -> None:
    for name, flag in properties.flags.items():
        if flags & flag:
            kind = properties.amqp_type(name)
            with suppress(ValueError, ArithmeticError, OSError, RecursionError):
                setattr(properties, name, decode.by_type(data, kind)[1])
            data = data[_length(kind, data) :]


def _length(kind: str, data: bytes) -> int:
    if kind == "table":
        return 4 + int.from_bytes(data[:4])
    return {"shortstr": 1 + data[0], "octet": 1, "timestamp": 8}[kind]
