"""Reading the dead-letter queue, and sending its messages to the service again."""

import asyncio
import hashlib
from collections.abc import AsyncIterator, Collection
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from typing import NamedTuple

from aio_pika.abc import AbstractChannel, AbstractConnection
from aiormq.abc import DeliveredMessage
from aiormq.exceptions import ChannelNotFoundEntity, ChannelPreconditionFailed, DeliveryError
from pamqp.commands import Basic

from splitter.broker import patches, properties
from splitter.broker.connection import BrokerUnavailableError, connected
from splitter.broker.properties import REASON, ROUTING_KEY, USER_ID, Properties
from splitter.broker.topology import ROUTING_KEYS, Topology

CONFIRM_TIMEOUT_S = 30  # a broker that is short of memory or disk confirms nothing
PREVIEW_BYTES = 500

_DEATH = "x-death"
_MARKS = (REASON, ROUTING_KEY, USER_ID, _DEATH, "x-first-death-", "x-last-death-", "x-delivery-count")


@dataclass(frozen=True, slots=True)
class Letter:
    id: str  # equal messages share one
    reason: str
    routing_key: str
    user_id: str | None
    size: int
    preview: str


class Kept(NamedTuple):
    letter: Letter
    cause: str


class Replay(NamedTuple):
    sent: list[Letter]
    kept: list[Kept]


async def read(url: str, topology: Topology, limit: int) -> list[Letter]:
    """The oldest letters. None is acked, so the broker puts them all back in their order, however we end."""
    async with _connected(url) as connection:
        return [_describe(message, topology) async for message in _get_unacked(connection, topology, limit)]


async def replay(url: str, topology: Topology, ids: Collection[str], *, as_sender: bool) -> Replay:
    """Those with these ids, or with none given, all. A letter leaves only once the broker has confirmed its copy."""
    outcome = Replay([], [])
    async with _connected(url) as connection:
        # A refusal closes its channel, which must not be the one that holds the letters.
        channel = await connection.channel(on_return_raises=True)
        async for message in _get_unacked(connection, topology):
            letter = _describe(message, topology)
            if ids and letter.id not in ids:
                continue
            if channel.is_closed:
                channel = await connection.channel(on_return_raises=True)
            about = _as_first_sent(message.header.properties, letter.user_id if as_sender else None)
            if cause := await _publish(channel, topology.jobs, letter.routing_key, message.body, about):
                outcome.kept.append(Kept(letter, cause))
            else:
                await message.channel.basic_ack(message.delivery_tag or 0)
                outcome.sent.append(letter)
    return outcome


def _connected(url: str) -> AbstractAsyncContextManager[AbstractConnection]:
    patches.skip_unreadable_properties()
    return connected(url, "command")


async def _get_unacked(
    connection: AbstractConnection, topology: Topology, limit: int | None = None
) -> AsyncIterator[DeliveredMessage]:
    """No more than the queue holds now, so that a replayed message that comes back is not met again."""
    channel = await (await connection.channel()).get_underlay_channel()
    try:
        held = (await channel.queue_declare(topology.dead, passive=True)).message_count or 0
    except ChannelNotFoundEntity:
        causes = "which `splitter serve` declares, or that queue's node is down"
        raise BrokerUnavailableError(f"it has no queue {topology.dead}, {causes}") from None
    for _ in range(min(held, limit or held)):
        message = await channel.basic_get(topology.dead)
        if isinstance(message.delivery, Basic.GetEmpty):
            break
        yield message
    await channel.close()  # whose answer shows that the broker has had every ack


async def _publish(channel: AbstractChannel, exchange: str, key: str, body: bytes, about: Properties) -> str | None:
    """None once the service's queue has the message, and else the cause."""
    if key not in ROUTING_KEYS:
        return f"its routing key is none of {', '.join(ROUTING_KEYS)}"
    plain = await channel.get_underlay_channel()
    try:
        async with asyncio.timeout(CONFIRM_TIMEOUT_S):
            await plain.basic_publish(body, exchange=exchange, routing_key=key, properties=about, mandatory=True)
    except DeliveryError:
        return "the service's queue is gone, or refused it"
    except ChannelPreconditionFailed as error:
        if "user_id" in str(error):
            return f"only a broker user with the tag `impersonator` may send as {about.user_id}"
        return str(error)
    return None


def _describe(message: DeliveredMessage, topology: Topology) -> Letter:
    reason, key, user = _origin(message.header.properties, topology)
    digest = hashlib.sha256(f"{key}\n{user}\n".encode() + message.body).hexdigest()
    preview = message.body[:PREVIEW_BYTES].decode(errors="backslashreplace")
    return Letter(digest[:10], reason, key, user or None, len(message.body), preview)


def _origin(about: Properties, topology: Topology) -> tuple[str, str, str]:
    """The reason, the routing key and the sender's broker user."""
    headers = about.headers or {}
    deaths = headers.get(_DEATH)
    for death in deaths if isinstance(deaths, list) else ():
        match death:  # others are from the sender's own queues, such as one that delays messages
            case {"queue": topology.jobs, "reason": str(reason), "routing-keys": [str(key), *_]}:
                # The service has not vetted these headers, so only the user that the broker validated counts.
                return f"the broker gave up on it: {reason}", key, about.user_id or ""
    return _to_text(headers.get(REASON)), _to_text(headers.get(ROUTING_KEY)), _to_text(headers.get(USER_ID))


def _as_first_sent(original: Properties, user_id: str | None) -> Properties:
    about = properties.for_dead_letter(original, "", "")  # which takes out all that the broker would act on
    about.headers = {name: value for name, value in (about.headers or {}).items() if not name.startswith(_MARKS)}
    about.user_id = user_id
    return about


def _to_text(value: object) -> str:
    return value if isinstance(value, str) else ""
