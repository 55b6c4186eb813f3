"""Follows progress on a private queue, so that the business's other consumers get no notes they did not ask for."""

import asyncio
import logging
import secrets
from collections.abc import Callable
from contextlib import suppress
from typing import NoReturn

from aio_pika.abc import AbstractConnection, AbstractIncomingMessage

from splitter.broker.cancelling import stop
from splitter.broker.topology import Topology
from splitter.client.connections import stay_connected
from splitter.client.errors import ClientError, OutageError
from splitter.client.messages import read_event
from splitter.client.queues import kept_bound
from splitter.jobs.events import Progress

logger = logging.getLogger(__name__)


class ProgressListener:
    def __init__(
        self, url: str, topology: Topology, business: str, on_progress: Callable[[Progress], object] | None
    ) -> None:
        self._url = url
        self._topology = topology
        self._business = business
        self._on_progress = on_progress
        self._task: asyncio.Task[None] | None = None
        self._settled = asyncio.Event()
        self._refused = False

    async def start(self) -> None:
        """Returns once the queue is bound, or the broker has refused it."""
        if self._on_progress:
            self._task = self._task or asyncio.create_task(self._run())
            await self._settled.wait()

    async def close(self) -> None:
        if self._task:
            await stop(self._task)
        self._settled.set()

    def among_results(self, note: Progress) -> None:
        """A user who may not bind gets notes if an operator sends them to the queue of results."""
        if self._refused:
            self._tell(note)

    async def _run(self) -> None:
        with suppress(ClientError):
            await stay_connected(self._url, self._follow)
        self._refused = True
        self._settled.set()

    async def _follow(self, connection: AbstractConnection) -> NoReturn:
        channel = await connection.channel()
        name = f"{self._topology.results(self._business)}.progress.{secrets.token_hex(8)}"
        queue = await channel.declare_queue(name, exclusive=True)
        key = f"progress.{self._business}"
        await queue.bind(self._topology.events, key)
        await queue.consume(self._receive, no_ack=True)
        self._settled.set()
        async with kept_bound(connection, name, self._topology.events, key):
            await channel.closed()
        raise OutageError("lost the queue of progress notes")

    async def _receive(self, message: AbstractIncomingMessage) -> None:
        if isinstance(note := read_event(message.body), Progress):
            self._tell(note)

    def _tell(self, note: Progress) -> None:
        if self._on_progress:
            call_safely(self._on_progress, note)


def call_safely(on_progress: Callable[[Progress], object], note: Progress) -> None:
    """A fault in the caller's progress bar is no reason to stop taking results."""
    try:
        on_progress(note)
    except Exception:
        logger.exception("on_progress failed")
