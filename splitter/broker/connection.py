"""Keeping a connection to RabbitMQ.

aio-pika's robust connection would resume consuming by itself, even while the database is down, and each redelivery
counts against a message. So we reconnect on our own terms, and use the plain channel underneath, which costs less.
"""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from typing import cast

from aio_pika.abc import AbstractConnection
from aiormq import Channel
from tenacity import AsyncRetrying, RetryCallState, retry_if_exception_type, wait_random

from splitter.broker import hosts
from splitter.broker.cancelling import cancellations, staying_cancelled
from splitter.broker.patches import Patch
from splitter.broker.topology import Topology

log = logging.getLogger(__name__)

DECLARE_TIMEOUT_S = 10
CLOSE_TIMEOUT_S = 1
HEARTBEAT_S = 15  # a silent broker is given up after about three of these

Session = Callable[[AbstractConnection, Channel], Awaitable[None]]


class BrokerUnavailableError(Exception):
    """The broker cannot be used now. The message names the cause, and no password."""


@contextmanager
def broker_errors() -> Iterator[None]:
    """A closing connection hands its waiters whatever ended it, even a CancelledError that is not theirs."""
    try:
        with staying_cancelled():
            yield
    except asyncio.CancelledError:
        if cancellations():
            raise
        raise BrokerUnavailableError("the connection closed") from None
    except Exception as error:
        raise BrokerUnavailableError(str(error) or type(error).__name__) from None


@asynccontextmanager
async def connected(url: str, name: str, patch: Patch | None = None) -> AsyncIterator[AbstractConnection]:
    """A connection for one block, which raises BrokerUnavailableError for whatever goes wrong in it."""
    with broker_errors():
        connection = await hosts.connect(url, patch, name=f"splitter {name}", heartbeat=HEARTBEAT_S)
        try:
            yield connection
        finally:
            with suppress(BrokerUnavailableError), broker_errors():
                await asyncio.wait_for(connection.close(), CLOSE_TIMEOUT_S)


async def stay_connected(url: str, topology: Topology, name: str, session: Session, patch: Patch | None = None) -> None:
    """Runs `session` on one new connection after another, each until it or its channel ends. Never returns."""

    async def connect() -> None:
        async with connected(url, name, patch) as connection:
            async with asyncio.timeout(DECLARE_TIMEOUT_S):
                await topology.declare(connection)
                channel = await connection.channel(on_return_raises=True)
            await _run_while_open(session, connection, cast(Channel, await channel.get_underlay_channel()))
        raise BrokerUnavailableError("a queue of the service is gone")

    await AsyncRetrying(
        retry=retry_if_exception_type(BrokerUnavailableError), wait=wait_random(0.2, 1), before_sleep=_WaitLog(name)
    )(connect)


async def _run_while_open(session: Session, connection: AbstractConnection, channel: Channel) -> None:
    running, closing = asyncio.ensure_future(session(connection, channel)), channel.closing
    try:
        await asyncio.wait([running, closing], return_when=asyncio.FIRST_COMPLETED)
        (closing if closing.done() else running).result()
    finally:
        running.cancel()
        await asyncio.gather(running, return_exceptions=True)


class _WaitLog:
    """Says why we wait, at most twice a minute."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._quiet_until = 0.0

    def __call__(self, state: RetryCallState) -> None:
        if state.outcome and state.outcome_timestamp and state.outcome_timestamp >= self._quiet_until:
            self._quiet_until = state.outcome_timestamp + 30
            log.warning("the %s is waiting for the broker: %s", self._name, state.outcome.exception())
