"""A real PostgreSQL and RabbitMQ: private ones for each test process, or those that the environment names."""

import asyncio
import os
import secrets
from contextlib import contextmanager, suppress
from typing import NamedTuple
from urllib.parse import urlsplit

import aio_pika
import asyncpg
import pytest

from splitter.dev import folders
from splitter.dev.postgres import Postgres
from splitter.dev.rabbitmq import RabbitMQ
from tests.support.waiting import until


class External(NamedTuple):
    """A server that is not ours to stop."""

    url: str

    def start(self):
        pass


class SettledRabbitMQ(RabbitMQ):
    """RabbitMQ saves a new quorum queue's name about half a second late, and a crash before then ruins the queue.

    No deployment's queues are that young, so `kill` first waits for the save. With none due, it waits for nothing.
    """

    def kill(self):
        if self.running:
            with suppress(AssertionError):  # a paused server saves nothing
                until(self._names_are_saved, seconds=3)
        super().kill()

    def _names_are_saved(self):
        # The third word of an Erlang DETS file is 0 while it has unsaved changes.
        return all(any(table.read_bytes()[8:12]) for table in self.folder.glob("data/*/quorum/*/names.dets"))


@contextmanager
def throwaway(kind, settings=None):
    """A running `Postgres` or `RabbitMQ` whose data goes when the block ends."""
    with folders.temporary() as folder:
        server = kind(folder, settings)
        server.start()
        try:
            yield server
        finally:
            server.kill()


def session_server(kind, variable):
    if url := os.environ.get(variable):
        yield External(url)
    else:
        with throwaway(kind) as server:
            yield server


def lend(server):
    if isinstance(server, External):
        pytest.skip("this test stops or reconfigures a server, and the one in the environment is not ours")
    yield server
    server.start()


def run(coroutine):
    """Unlike `asyncio.run`, leaves the event loop of the async tests alone."""
    with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
        return runner.run(coroutine)


def with_hosts(url, *ports):
    """The URL with these ports of loopback as its hosts."""
    parts = urlsplit(url)
    hosts = ",".join(f"127.0.0.1:{port}" for port in ports)
    return parts._replace(netloc=f"{parts.netloc.rpartition('@')[0]}@{hosts}").geturl()


async def query(url, statement):
    """Runs one statement on a connection of its own, and returns its first value."""
    connection = await asyncpg.connect(url)
    try:
        return await connection.fetchval(statement)
    finally:
        await connection.close()


async def delete_topology(url, namespace):
    async with await aio_pika.connect(url) as connection:
        channel = await connection.channel()
        for name in ("jobs", "dead"):
            await channel.queue_delete(f"{namespace}.{name}")
        for name in ("jobs", "events"):
            await channel.exchange_delete(f"{namespace}.{name}")


@pytest.fixture(scope="session")
def postgres():
    yield from session_server(Postgres, "SPLITTER_TEST_DATABASE_URL")


@pytest.fixture(scope="session")
def rabbitmq():
    yield from session_server(SettledRabbitMQ, "SPLITTER_TEST_AMQP_URL")


@pytest.fixture
def own_postgres(postgres):
    """The server behind `database_url`, for a test that stops or kills it."""
    yield from lend(postgres)


@pytest.fixture
def own_rabbitmq(rabbitmq):
    """The server behind `amqp_url`, for a test that stops or kills it."""
    yield from lend(rabbitmq)


@pytest.fixture
def add_broker_user(own_rabbitmq):
    """Takes a name and its permissions, and gives that user's URL. The user is deleted afterwards."""
    names = []

    def add(name, configure, write, read, tag=""):
        own_rabbitmq.ctl(
            "eval",  # one call, as each takes a second
            f"""rabbit_auth_backend_internal:add_user(<<"{name}">>, <<"secret">>, <<"test">>),
            rabbit_auth_backend_internal:set_tags(<<"{name}">>, [{tag}], <<"test">>),
            rabbit_auth_backend_internal:set_permissions(<<"{name}">>, <<"/">>,
                <<"{configure}">>, <<"{write}">>, <<"{read}">>, <<"test">>).""",
        )
        names.append(name)
        return f"amqp://{name}:secret@127.0.0.1:{own_rabbitmq.port}/%2F"

    yield add
    for name in names:
        own_rabbitmq.ctl("delete_user", name)


@pytest.fixture
def namespace():
    return f"test{secrets.token_hex(6)}"


@pytest.fixture
def database_url(postgres, namespace):
    """An empty database."""
    run(query(postgres.url, f"CREATE DATABASE {namespace}"))
    yield urlsplit(postgres.url)._replace(path=f"/{namespace}").geturl()
    postgres.start()
    run(query(postgres.url, f"DROP DATABASE IF EXISTS {namespace} WITH (FORCE)"))


@pytest.fixture
def amqp_url(rabbitmq, namespace):
    """The broker. What the service declared under `namespace` is deleted afterwards."""
    yield rabbitmq.url
    rabbitmq.start()
    run(delete_topology(rabbitmq.url, namespace))
