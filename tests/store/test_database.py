import asyncio
import socket
from contextlib import closing
from urllib.parse import urlsplit

import asyncpg
import pytest
from sqlalchemy import text

from scripts.soak.cable import Cable
from splitter.dev.ports import free_port
from splitter.settings import SettingError
from splitter.store.database import Database, DatabaseUnavailableError, PatientDatabase
from tests.support.servers import query, with_hosts

SEVEN = text("select 7")


def with_options(url, options):
    return url + "&?"["?" not in url] + options


async def until_waiting(database):
    while not database.waiting:
        await asyncio.sleep(0.01)


async def test_a_url_may_have_options_that_only_libpq_knows(database_url):
    options = "connect_timeout=10&keepalives=1&load_balance_hosts=random&sslcompression=0&"
    async with Database(with_options(database_url, options)) as database:
        assert await database.run(SEVEN) == [(7,)]


async def test_an_option_that_cannot_be_honoured_is_named(database_url):
    async with PatientDatabase(with_options(database_url, "require_auth=md5")) as database:
        with pytest.raises(SettingError, match=r"SPLITTER_DATABASE_URL.*require_auth"):
            await database.ping()


@pytest.mark.parametrize("as_options", [False, True])
async def test_each_host_has_a_timeout_and_a_silent_one_is_waited_for_once(database_url, as_options):
    with closing(socket.create_server(("127.0.0.1", 0))) as silent, Cable(database_url) as cable:
        ports = silent.getsockname()[1], free_port(), cable.server_address[1]
        url = with_options(with_hosts(database_url, *ports), "connect_timeout=2")
        if as_options:
            parts = urlsplit(url)
            url = parts._replace(netloc=parts.netloc.rpartition("@")[0] + "@").geturl()
            url += f"&host={','.join(['127.0.0.1'] * 3)}&port={','.join(map(str, ports))}"
        for _ in range(2):
            async with Database(url) as database:
                assert await database.run(SEVEN) == [(7,)]
        silent.setblocking(False)
        silent.accept()[0].close()
        with pytest.raises(BlockingIOError):
            silent.accept()


async def test_a_read_only_database_is_an_outage_except_to_commands(database_url, postgres, namespace):
    await query(postgres.url, f"alter database {namespace} set default_transaction_read_only = on")
    async with Database(database_url) as strict, Database(database_url, or_read_only=True) as command:
        with pytest.raises(DatabaseUnavailableError, match="read-only"):
            await strict.ping()
        await command.ping()
        with pytest.raises(DatabaseUnavailableError, match="read-only"):
            await command.run(text("create table t ()"))


async def test_a_session_that_turned_read_only_is_replaced(database_url):
    async with PatientDatabase(database_url) as patient, Database(database_url) as strict:
        for database in patient, strict:
            await database.run(text("set default_transaction_read_only = on"))
        await patient.run(text("create table t ()"))
        with pytest.raises(DatabaseUnavailableError, match="read-only"):
            await strict.ping()
        await strict.ping()


@pytest.mark.parametrize("setting", ["statement_timeout", "lock_timeout"])
async def test_a_timeout_is_waited_out(database_url, setting):
    await query(database_url, "create table t ()")
    holder = await asyncpg.connect(database_url)
    await holder.execute("begin; lock table t")
    async with PatientDatabase(with_options(database_url, f"{setting}=500")) as database:
        writing = asyncio.create_task(database.run(text("insert into t default values")))
        await asyncio.wait_for(until_waiting(database), 20)
        await holder.close()
        await writing
        assert (await database.run(text("select count(*) from t")), database.waiting) == ([(1,)], 0)


async def test_one_silent_connection_condemns_the_whole_pool(database_url):
    with Cable(database_url) as cable:
        async with Database(cable.url, connections=3, timeout_s=1) as database:
            await asyncio.gather(*(database.run(text("select pg_sleep(0.2)")) for _ in range(3)))
            cable.silence()
            with pytest.raises(DatabaseUnavailableError):
                await database.run(SEVEN)
            assert await asyncio.gather(*(database.run(SEVEN) for _ in range(3))) == [[(7,)]] * 3


async def test_statements_that_a_pooler_loses_are_no_longer_kept(database_url, caplog):
    async with PatientDatabase(database_url) as database:
        for _ in range(3):
            assert await database.run(SEVEN) == [(7,)]
            await database.run(text("deallocate all"))  # as if the next one ran on another connection
    assert (database.interruptions, caplog.text.count("pooler")) == (1, 1)
