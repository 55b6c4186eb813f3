"""Two things that the service needs of its sockets, and that aiormq has no setting for."""

import asyncio
from typing import Any

from aiormq import Connection, TransportFactory
from aiormq.connection import TCPTransportFactory, TLSTransportFactory
from yarl import URL

Streams = tuple[asyncio.StreamReader, asyncio.StreamWriter]

MAX_QUEUED_WRITES = 1024


class ThrottledReads(TransportFactory):
    """Stops reading the socket while there is no room: RabbitMQ limits a prefetch by count, and not by size."""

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


class JoinedWrites(TransportFactory):
    """Sends a batch of messages in one write. Each write wakes the broker, which costs more than the message."""

    def __init__(self) -> None:
        Connection.FRAME_BUFFER_SIZE = MAX_QUEUED_WRITES  # past its default of 10, messages trickle out one by one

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
