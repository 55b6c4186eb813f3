"""A business's queues, for a broker user who may be allowed little. A refusal closes its channel: each step has one."""

from contextlib import suppress
from typing import Any

from aio_pika import DeliveryMode, Message
from aio_pika.abc import AbstractConnection, AbstractIncomingMessage
from aiormq.exceptions import ChannelAccessRefused, ChannelNotFoundEntity

DELIVERY_COUNT = "x-delivery-count"


async def exists(connection: AbstractConnection, name: str) -> bool:
    with suppress(ChannelNotFoundEntity):
        async with connection.channel() as channel:
            await channel.declare_queue(name, passive=True)
            return True
    return False


async def ensure(connection: AbstractConnection, name: str, arguments: dict[str, Any] | None = None) -> None:
    """A queue that exists is taken as it is. A new one is classic, which never drops what is put back."""
    if not await exists(connection, name):
        async with connection.channel() as channel:
            await channel.declare_queue(name, durable=True, arguments={"x-queue-type": "classic", **(arguments or {})})


async def bind(connection: AbstractConnection, name: str, exchange: str, key: str) -> bool:
    """False if this user may not, in which case binding is an operator's task."""
    with suppress(ChannelAccessRefused):
        async with connection.channel() as channel:
            await (await channel.get_queue(name, ensure=False)).bind(exchange, key)
            return True
    return False


async def renew(connection: AbstractConnection, name: str, message: AbstractIncomingMessage) -> bool:
    """Trades a delivery for a copy that has never been delivered. False if this user may not."""
    copy = Message(
        message.body,
        headers={header: value for header, value in message.headers.items() if header != DELIVERY_COUNT},
        content_type=message.content_type,
        delivery_mode=DeliveryMode.PERSISTENT,
        message_id=message.message_id,
        correlation_id=message.correlation_id,
    )
    with suppress(ChannelAccessRefused):
        async with connection.channel(on_return_raises=True) as channel:
            await channel.default_exchange.publish(copy, name, mandatory=True)
        await message.ack()
        return True
    return False
