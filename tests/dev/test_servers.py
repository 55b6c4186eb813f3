"""The private servers, through the fixtures that every other test uses."""

import os
import signal

import aio_pika
import asyncpg
import psutil
import pytest

from splitter.dev import folders
from splitter.dev.ports import is_listening
from splitter.dev.postgres import Postgres
from splitter.dev.process import DevError
from tests.support.servers import query, throwaway
from tests.support.waiting import until


async def test_postgres_keeps_its_data_and_url_through_a_crash(own_postgres, database_url):
    await query(database_url, "CREATE TABLE kept AS SELECT '合同' AS word")
    own_postgres.kill()
    assert not is_listening(own_postgres.port)

    own_postgres.start()

    assert await query(database_url, "SELECT word FROM kept") == "合同"
    assert "automatic recovery" in own_postgres.log.read_text()


async def test_rabbitmq_keeps_its_messages_and_url_through_a_crash(own_rabbitmq, amqp_url, namespace):
    name = f"{namespace}.jobs"
    async with await aio_pika.connect(amqp_url) as connection:
        channel = await connection.channel()
        await channel.declare_queue(name, durable=True, arguments={"x-queue-type": "quorum"})
        await channel.default_exchange.publish(aio_pika.Message(b"kept"), name)
    own_rabbitmq.kill()
    assert not is_listening(own_rabbitmq.port)

    own_rabbitmq.start()

    async with await aio_pika.connect(amqp_url) as connection:
        queue = await (await connection.channel()).get_queue(name)
        async with queue.iterator(timeout=20) as messages:
            assert (await anext(messages)).body == b"kept"


def test_a_paused_server_can_be_killed(own_postgres):
    os.kill(own_postgres.pid, signal.SIGSTOP)
    own_postgres.kill()
    until(lambda: not is_listening(own_postgres.port), what="the port to close")


def test_the_servers_listen_on_loopback_only(own_postgres, own_rabbitmq):
    for pid in (own_postgres.pid, own_rabbitmq.pid, own_rabbitmq._port_mapper.pid):
        listeners = {c.laddr.ip for c in psutil.Process(pid).net_connections() if c.status == psutil.CONN_LISTEN}
        assert listeners - {"::1"} == {"127.0.0.1"}


async def test_the_servers_want_their_passwords(own_postgres, own_rabbitmq):
    with pytest.raises(asyncpg.InvalidPasswordError):
        await asyncpg.connect(own_postgres.url.replace(own_postgres.password, "wrong"))
    with pytest.raises(aio_pika.exceptions.ProbableAuthenticationError):
        await aio_pika.connect(own_rabbitmq.url.replace(own_rabbitmq.password, "wrong"))
    await (await aio_pika.connect(own_rabbitmq.url)).close()


def test_ctl_reaches_the_broker_and_reports_a_refusal(own_rabbitmq):
    assert own_rabbitmq.ctl("list_users", "--no-table-headers").split() == ["splitter", "[administrator]"]
    with pytest.raises(DevError, match="nobody-here"):
        own_rabbitmq.ctl("change_password", "nobody-here", "secret")


async def test_a_later_run_finds_the_same_data_and_url_and_takes_new_settings():
    with folders.temporary() as folder:
        with Postgres(folder) as first:
            await query(first.url, "CREATE TABLE kept AS SELECT 7 AS number")
        with Postgres(folder, {"max_connections": "17"}) as second:
            assert second.url == first.url
            assert await query(second.url, "SELECT number FROM kept") == 7
            assert await query(second.url, "SHOW max_connections") == "17"
            assert "automatic recovery" not in second.log.read_text()


def test_a_server_that_cannot_start_says_why():
    with pytest.raises(DevError, match="no_such_setting"), throwaway(Postgres, {"no_such_setting": "1"}):
        pass
