"""The private servers, and a fresh site on them for each system that is measured."""

import asyncio
import secrets
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

import aio_pika
import asyncpg
from aio_pika.abc import AbstractChannel

from splitter.broker.topology import Topology
from splitter.dev import folders
from splitter.dev.postgres import Postgres
from splitter.dev.process import Process
from splitter.dev.rabbitmq import RabbitMQ

from .peers.work import BUSINESS, RESULT_KEY

POLL_S = 0.05  # each look costs a server a little CPU
PATIENCE_S = 300
LOG_TAIL = 3000  # characters


class BenchmarkError(Exception):
    """The figures would not mean what they say."""


@dataclass
class Site:
    """A database and a namespace. Every system gets the same queues: those of the service and its client."""

    topology: Topology
    database_url: str
    amqp_url: str
    database: "asyncpg.Connection[asyncpg.Record]"
    channel: AbstractChannel
    folder: Path
    programs: dict[Process, Path] = field(default_factory=dict)  # each with its log

    @property
    def results(self) -> str:
        return self.topology.results(BUSINESS)

    async def declare(self) -> None:
        async with await aio_pika.connect(self.amqp_url) as connection:
            await self.topology.declare(connection)
        queue = await self.channel.declare_queue(self.results, durable=True, arguments={"x-queue-type": "classic"})
        await queue.bind(self.topology.events, RESULT_KEY)

    async def until(self, condition: Callable[[], Awaitable[bool]], what: str) -> None:
        deadline = time.monotonic() + PATIENCE_S
        while not await condition():
            if time.monotonic() > deadline or not all(program.running for program in self.programs):
                logs = "\n".join(log.read_text(errors="replace")[-LOG_TAIL:] for log in self.programs.values())
                raise BenchmarkError(f"gave up waiting for {what}\n{logs}")
            await asyncio.sleep(POLL_S)

    async def until_queue(self, name: str, *, messages: int = 0, consumers: int = 0) -> None:
        channel = await self.channel.get_underlay_channel()

        async def has_them() -> bool:
            queue = await channel.queue_declare(name, passive=True)
            return (queue.message_count or 0) >= messages and (queue.consumer_count or 0) >= consumers

        await self.until(has_them, f"{messages} messages and {consumers} consumers in {name}")

    def kill_programs(self) -> None:
        for program in self.programs:
            program.kill()

    async def delete_queues(self) -> None:
        for queue in self.topology.jobs, self.topology.dead, self.results:
            await self.channel.queue_delete(queue)


@dataclass
class Testbed:
    postgres: Postgres
    rabbitmq: RabbitMQ
    admin: "asyncpg.Connection[asyncpg.Record]"
    folder: Path

    @asynccontextmanager
    async def site(self) -> AsyncIterator[Site]:
        """Leaves nothing behind whose upkeep the next system would pay for."""
        name = f"site{secrets.token_hex(4)}"
        url = urlsplit(self.postgres.url)._replace(path=f"/{name}").geturl()
        async with AsyncExitStack() as opened:
            await self.admin.execute(f"create database {name}")
            opened.push_async_callback(self.admin.execute, f"drop database {name} with (force)")
            database = await asyncpg.connect(url)
            opened.push_async_callback(database.close)
            broker = await opened.enter_async_context(await aio_pika.connect(f"{self.rabbitmq.url}?heartbeat=0"))
            channel = await broker.channel(on_return_raises=True)
            site = Site(Topology(name), url, self.rabbitmq.url, database, channel, folders.make(self.folder / name))
            await site.declare()
            try:
                yield site
            finally:
                site.kill_programs()
            await site.delete_queues()


@asynccontextmanager
async def open_testbed() -> AsyncIterator[Testbed]:
    async with AsyncExitStack() as opened:
        folder = opened.enter_context(folders.temporary())
        postgres, rabbitmq = Postgres(folder / "postgres"), RabbitMQ(folder / "rabbitmq")
        for server in postgres, rabbitmq:
            server.start()
            opened.callback(server.kill)
        admin = await asyncpg.connect(postgres.url)
        opened.push_async_callback(admin.close)
        yield Testbed(postgres, rabbitmq, admin, folder)
