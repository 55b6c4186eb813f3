"""A business's queues, for a broker user who may be allowed little. A refusal closes its channel: each step has one."""

import asyncio
import secrets
from collections.abc import AsyncIterator, Iterator, Mapping
from contextlib import asynccontextmanager, contextmanager, suppress
from typing import Any

from aio_pika import DeliveryMode, Message
from aio_pika.abc import AbstractConnection, AbstractIncomingMessage
from aiormq.exceptions import ChannelAccessRefused, ChannelNotFoundEntity

from splitter.broker.cancelling import stop
from splitter.broker.topology import NODE_DOWN_S, Topology
from splitter.client.connections import connected
from splitter.client.errors import ClientError, client_errors

DELIVERY_COUNT = "x-delivery-count"
REBIND_S = 10

# A classic queue never drops what is put back, but lives on one node. A quorum queue needs a limit that is never met.
ON_ONE_NODE = {"x-queue-type": "classic"}
REPLICATED = {"x-queue-type": "quorum", "x-delivery-limit": 2**31 - 1}
SPARE_EXPIRES_MS = 10 * 60_000  # once unused


async def exists(connection: AbstractConnection, name: str) -> bool:
    with suppress(ChannelNotFoundEntity):
        async with connection.channel() as channel:
            with suppress(TimeoutError):
                await asyncio.wait_for(channel.declare_queue(name, passive=True), NODE_DOWN_S)
            return True
    return False


async def ensure(connection: AbstractConnection, name: str, arguments: Mapping[str, Any]) -> None:
    """A queue that exists is taken as it is."""
    if not await exists(connection, name):
        async with connection.channel() as channel:
            await channel.declare_queue(name, durable=True, arguments=dict(arguments))


async def bind(connection: AbstractConnection, name: str, exchange: str, key: str) -> bool:
    """False if this user may not, in which case binding is an operator's task."""
    with suppress(ChannelAccessRefused):
        async with connection.channel() as channel:
            await (await channel.get_queue(name, ensure=False)).bind(exchange, key)
            return True
    return False


@asynccontextmanager
async def kept_bound(connection: AbstractConnection, name: str, exchange: str, key: str) -> AsyncIterator[None]:
    """Binds again now and then: an exchange that is deleted takes its bindings with it, and nobody is told."""

    async def repeat() -> None:
        allowed = True
        while allowed:
            await asyncio.sleep(REBIND_S)
            with suppress(ClientError), client_errors():
                allowed = await bind(connection, name, exchange, key)

    task = asyncio.create_task(repeat())
    try:
        yield
    finally:
        await stop(task)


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
            await ensure(connection, name, {**ON_ONE_NODE, "x-expires": SPARE_EXPIRES_MS})
            key = f"result.{business}"
            if shared and not await bind(connection, topology.results(business), topology.events, key):
                return False
            return await bind(connection, name, topology.events, key)
    return False


async def _delete(url: str, name: str) -> None:
    async with connected(url) as connection, connection.channel() as channel:
        await channel.queue_delete(name)
