"""Publishes with confirms, on a connection of its own: a broker short of memory stalls it, and must not stall acks."""

import asyncio

from aio_pika import DeliveryMode, Message
from aio_pika.abc import AbstractChannel, AbstractConnection
from aiormq.exceptions import ChannelClosed, PublishError

from splitter.broker import hosts
from splitter.client.connections import disconnect, through_outages
from splitter.client.errors import ClientError, OutageError, client_errors

PATIENCE_S = 60  # outlasts a broker's restart


class Publisher:
    def __init__(self, url: str, exchange: str, business: str) -> None:
        self._url = url
        self._exchange = exchange
        # REQUIRE_USER_ID wants it, and the broker refuses any but the name that we signed in with.
        self._user_id = business if (hosts.split_hosts(url)[0].user or "guest") == business else None
        self._opening = asyncio.Lock()
        self._closed = False
        self._connection: AbstractConnection | None = None
        self._channel: AbstractChannel | None = None

    async def publish(
        self, key: str, body: bytes, correlation_id: str | None = None, traceparent: str | None = None
    ) -> None:
        message = Message(
            body,
            content_type="application/json",
            delivery_mode=DeliveryMode.PERSISTENT,
            correlation_id=correlation_id,
            user_id=self._user_id,
            headers={"traceparent": traceparent} if traceparent else None,
        )
        try:
            await asyncio.wait_for(self._try_until_confirmed(key, message), PATIENCE_S)
        except TimeoutError:
            raise ClientError(
                f"the broker confirmed nothing in {PATIENCE_S} s: the message may yet arrive, and is safe to send again"
            ) from None

    async def close(self) -> None:
        self._closed = True
        async with self._opening:
            await self._disconnect()

    async def _disconnect(self) -> None:
        connection, self._connection, self._channel = self._connection, None, None
        if connection:
            await disconnect(connection)

    async def _try_until_confirmed(self, key: str, message: Message) -> None:
        async for attempt in through_outages():
            with attempt, client_errors():
                try:
                    await self._try(key, message)
                except PublishError:
                    if attempt.retry_state.attempt_number == 1:
                        raise
                    raise OutageError("the service has yet to bind its queue again") from None

    async def _try(self, key: str, message: Message) -> None:
        connection, shared = await self._open()
        try:
            await self._send(shared, key, message)
        except ChannelClosed:
            # One refused message fails all in flight on its channel. Alone, this one gets its own verdict.
            async with connection.channel(on_return_raises=True) as alone:
                await self._send(alone, key, message)

    async def _send(self, channel: AbstractChannel, key: str, message: Message) -> None:
        exchange = await channel.get_exchange(self._exchange, ensure=False)
        await exchange.publish(message, key, mandatory=True)

    async def _open(self) -> tuple[AbstractConnection, AbstractChannel]:
        async with self._opening:
            if self._closed:
                raise ClientError("the client is closed")
            if not (self._connection and self._connection.connected.is_set()):
                await self._disconnect()
                self._connection = await hosts.connect(self._url)
            if not self._channel or self._channel.is_closed:
                self._channel = await self._connection.channel(on_return_raises=True)
            return self._connection, self._channel
