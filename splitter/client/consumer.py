"""Feeds an inbox from a business's queue, for as long as one connection lasts."""

import asyncio
import logging
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import NoReturn

import aiormq
from aio_pika.abc import AbstractChannel, AbstractConnection, AbstractIncomingMessage, AbstractQueue

from splitter.client import queues
from splitter.client.connections import CLOSE_S, through_outages
from splitter.client.errors import ClientError, OutageError, client_errors
from splitter.client.held import Delivery
from splitter.client.inbox import Inbox
from splitter.client.messages import read_event
from splitter.client.standby import Standby
from splitter.jobs.events import Progress, ResultPart

WINDOW = 32  # deliveries fetched ahead of the caller, each of up to 1 MiB
RENEW_AFTER = 10  # redeliveries; a quorum queue drops a message that has come back 20 times

logger = logging.getLogger(__name__)


class Consumer:
    def __init__(
        self,
        connection: AbstractConnection,
        queue: str,
        inbox: Inbox,
        standby: Standby | None,
        on_note: Callable[[Progress], None],
    ) -> None:
        self._connection = connection
        self._queue = queue
        self._inbox = inbox
        self._standby = standby
        self._on_note = on_note
        self._unacked: Counter[str | None] = Counter()  # by consumer tag
        self._ended = False

    async def run(self) -> NoReturn:
        channel = await self._open()
        queue = await channel.get_queue(self._queue, ensure=False)
        if self._standby:
            await through_outages()(self._standby.require_no_other, self._connection, consuming=False)
        tag = None
        try:
            tag = await queue.consume(self._receive)
            if self._standby:  # another may have started at the same moment
                await self._standby.require_no_other(self._connection, consuming=True)
                await self._standby.mark(self._connection)
            while True:
                await self._until_stuck(tag)
                # A new consumer has a new window, and what the old one holds stays ours. Having no limit would
                # draw a whole backlog into memory. The two overlap, so that a standby never finds the queue free.
                old, tag = tag, await queue.consume(self._receive)
                await queue.cancel(old)
        finally:
            self._ended = True
            self._inbox.disconnected()
            if tag and not channel.is_closed:
                await _flush_acks(queue, tag)

    async def _open(self) -> AbstractChannel:
        channel = await self._connection.channel()
        channel.close_callbacks.add(self._end)
        underlay = await channel.get_underlay_channel()
        underlay.on_consumer_cancel_callbacks.add(self._end)  # the queue was deleted, or its node went down
        await channel.set_qos(WINDOW)
        return channel

    async def _until_stuck(self, tag: str) -> None:
        """Returns when a caller waits and the broker will send no more."""
        while not self._ended:
            if self._unacked[tag] >= WINDOW and self._inbox.caller_waits:
                return
            await self._inbox.activity.wait()
            self._inbox.activity.clear()
        raise OutageError(f"lost the queue {self._queue}")

    def _end(self, *_: object) -> None:
        self._ended = True
        self._inbox.activity.set()

    async def _receive(self, message: AbstractIncomingMessage) -> None:
        with suppress(ClientError), client_errors():  # the channel has closed, which `run` sees too
            if self._ended or await self._renewed(message):
                return
            # Not `message.ack`, which would keep the body in memory.
            ack = partial(self._ack, message.channel, message.consumer_tag, message.delivery_tag or 0)
            self._unacked[message.consumer_tag] += 1
            self._inbox.activity.set()
            match read_event(message.body):  # anything else is held until we leave: it may mean something to others
                case ResultPart() as part:
                    redelivered = bool(message.redelivered)
                    await self._inbox.add(Delivery(part, message.message_id, message.correlation_id, redelivered, ack))
                case Progress() as note:  # an operator may have bound both kinds to the one queue
                    self._on_note(note)
                    await ack()

    async def _renewed(self, message: AbstractIncomingMessage) -> bool:
        """Each client that leaves puts back what it held, and a quorum queue counts that against the message."""
        count = message.headers.get(queues.DELIVERY_COUNT)
        if not isinstance(count, int) or count < RENEW_AFTER:
            return False
        if await queues.renew(self._connection, self._queue, message):
            return True
        logger.warning("a result has gone back to %s %d times, and is lost at its delivery limit", self._queue, count)
        return False

    async def _ack(self, channel: aiormq.abc.AbstractChannel, consumer_tag: str | None, delivery_tag: int) -> None:
        self._unacked[consumer_tag] -= 1
        with suppress(ClientError), client_errors():  # it will come again, and be known for a repeat
            await channel.basic_ack(delivery_tag)


async def _flush_acks(queue: AbstractQueue, tag: str) -> None:
    """A busy quorum queue forgets the last acks of a channel that closes. A cancel waits for it to catch up."""
    with suppress(ClientError), client_errors():
        await asyncio.wait_for(queue.cancel(tag), CLOSE_S)
