"""A queue for one run of `splitter submit`, which so gets its results without touching the business's own queue."""

import asyncio
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from aiormq.exceptions import ChannelAccessRefused

from splitter.broker.topology import Topology
from splitter.client import queues
from splitter.client.connections import connected
from splitter.client.errors import ClientError

EXPIRES_MS = 10 * 60_000  # once unused


@contextmanager
def spare_queue(url: str, namespace: str, business: str, *, shared: bool) -> Iterator[str | None]:
    """Its name, or None if the business's own queue must serve. `shared` is whether others use this business.

    A run that is cut short leaves its queue to expire, so that the results still to come have somewhere to go.
    """
    topology = Topology(namespace)
    name = f"{topology.results(business)}.submit.{secrets.token_hex(8)}"
    declared = asyncio.run(_declare(url, topology, business, name, shared))
    yield name if declared else None
    with suppress(ClientError):
        asyncio.run(_delete(url, name))


async def _declare(url: str, topology: Topology, business: str, name: str, shared: bool) -> bool:
    async with connected(url) as connection:
        with suppress(ChannelAccessRefused):
            # The service keeps results until some queue takes them, so ours must not be the only one.
            if shared and not await queues.exists(connection, topology.results(business)):
                return False
            await queues.ensure(connection, name, {"x-expires": EXPIRES_MS})
            key = f"result.{business}"
            if shared and not await queues.bind(connection, topology.results(business), topology.events, key):
                return False
            return await queues.bind(connection, name, topology.events, key)
    return False


async def _delete(url: str, name: str) -> None:
    async with connected(url) as connection, connection.channel() as channel:
        await channel.queue_delete(name)
