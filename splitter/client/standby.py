"""Keeps a queue to one consumer of whole results. Two would each get some of the parts, and wait for the rest."""

import secrets
from collections import deque
from contextlib import suppress

from aio_pika.abc import AbstractConnection
from aiormq.exceptions import ChannelAccessRefused, ChannelLockedResource

from splitter.client.errors import OutageError


class Standby:
    """Counts the queue's consumers, less our own dead ones.

    A quorum queue goes on counting a consumer whose node has crashed. So each of our connections that consumes also
    declares an exclusive queue as its mark, which lingers for just as long.
    """

    def __init__(self, queue: str) -> None:
        self._queue = queue
        self._marks: deque[str] = deque(maxlen=8)

    async def require_no_other(self, connection: AbstractConnection, *, consuming: bool) -> None:
        async with connection.channel() as channel:
            queue = await channel.declare_queue(self._queue, passive=True)
        others = (queue.declaration_result.consumer_count or 0) - consuming
        if others > 0 and others > sum([await _lingers(connection, mark) for mark in self._marks]):
            raise OutageError(f"the queue {self._queue} has another consumer, and this one stands by")

    async def mark(self, connection: AbstractConnection) -> None:
        name = f"{self._queue}.consumer.{secrets.token_hex(8)}"
        with suppress(ChannelAccessRefused):
            async with connection.channel() as channel:
                await channel.declare_queue(name, exclusive=True)
            self._marks.append(name)


async def _lingers(connection: AbstractConnection, mark: str) -> bool:
    """Not asked passively, which takes a minute when the node is down."""
    with suppress(ChannelLockedResource):
        async with connection.channel() as channel:
            await channel.declare_queue(mark, exclusive=True)
            await channel.queue_delete(mark)
            return False
    return True
