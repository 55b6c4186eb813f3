"""Opening and closing connections. The client reconnects by itself, as it must know when its deliveries are void."""

import asyncio
import logging
import math
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from typing import NoReturn

import tenacity
from aio_pika.abc import AbstractConnection

from splitter.broker import hosts
from splitter.client.errors import ClientError, OutageError, client_errors

CLOSE_S = 5  # a broker that is short of memory does not answer a publisher at all
QUIET_S = 60  # between two warnings of an outage

logger = logging.getLogger(__name__)


async def disconnect(connection: AbstractConnection) -> None:
    with suppress(ClientError), client_errors():
        await asyncio.wait_for(connection.close(), CLOSE_S)


@asynccontextmanager
async def connected(url: str) -> AsyncIterator[AbstractConnection]:
    """A connection for one block, which raises ClientError for whatever goes wrong in it."""
    with client_errors():
        connection = await hosts.connect(url)
        try:
            yield connection
        finally:
            await disconnect(connection)


async def stay_connected(url: str, work: Callable[[AbstractConnection], Awaitable[NoReturn]]) -> None:
    """Does the work on one connection after another, until the broker refuses it."""
    async for attempt in through_outages():
        with attempt:
            async with connected(url) as connection:
                await work(connection)


def through_outages() -> tenacity.AsyncRetrying:
    logged_at = -math.inf

    def log(state: tenacity.RetryCallState) -> None:
        nonlocal logged_at
        if state.outcome and time.monotonic() > logged_at + QUIET_S:
            logged_at = time.monotonic()
            logger.warning("%s; trying again", state.outcome.exception())

    return tenacity.AsyncRetrying(
        retry=tenacity.retry_if_exception_type(OutageError),
        wait=tenacity.wait_random_exponential(multiplier=0.1, max=2),
        before_sleep=log,
    )
