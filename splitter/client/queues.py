"""A business's queues, for a broker user who may be allowed little. A refusal closes its channel: each step has one."""

import asyncio
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from aio_pika import DeliveryMode, Message
from aio_pika.abc import AbstractConnection, AbstractIncomingMessage
from aiormq.exceptions import ChannelAccessRefused, ChannelNotFoundEntity

from splitter.broker.topology import Topology
from splitter.client.connections import connected
from splitter.client.errors import ClientError

DELIVERY_COUNT = "x-delivery-count"
SPARE_EXPIRES_MS = 10 * 60_000  # once unused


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


@contextmanager
def spare_queue(url: str, namespace: str, business: str, *, shared: bool) -> Iterator[str | None]:
    """A queue for one run of `splitter submit`, which so gets its results without touching the business's own queue.

    Gives its name, or None if the business's own queue must serve. `shared` is whether others use this business.
    A run that is cut short leaves its queue to expire, so that the results still to come have somewhere to go.
    """
    topology = Topology(namespace)
    name = f"{topology.results(business)}.submit.{secrets.token_hex(8)}"
    declared = asyncio.run(_declare_spare(url, topology, business, name, shared))
    yield name if declared else None
    with suppress(ClientError):
        asyncio.run(_delete(url, name))


async def _declare_spare(url: str, topology: Topology, business: str, name: str, shared: bool) -> bool:
    async with connected(url) as connection:
        with suppress(ChannelAccessRefused):
            # The service keeps results until some queue takes them, so ours must not be the only one.
            if shared and not await exists(connection, topology.results(business)):
                return False
            await ensure(connection, name, {"x-expires": SPARE_EXPIRES_MS})
            key = f"result.{business}"
            if shared and not await bind(connection, topology.results(business), topology.events, key):
                return False
            return await bind(connection, name, topology.events, key)
    return False


async def _delete(url: str, name: str) -> None:
    async with connected(url) as connection, connection.channel() as channel:
        await channel.queue_delete(name)
