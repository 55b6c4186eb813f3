"""Servers that are up, but will not do what they are asked."""

import asyncio
import os
import shutil
import signal
from urllib.parse import urlsplit

import asyncpg
import pytest

from splitter.dev import folders, postgres
from splitter.dev.ports import free_port, is_listening
from splitter.dev.process import Process
from tests.support.servers import query, run, with_hosts
from tests.support.waiting import until


def connected(service):
    return [server for server in ("database", "broker") if service.metric("splitter_connected", server=server)]


def test_a_read_only_spell_shows_and_costs_no_job_anything(site, postgres):
    service, crm = site.start(), site.business()
    crm.submit("running", site.web.serve("/a", hold=True), max_retries=0)
    until(lambda: site.web.downloading)
    assert connected(service) == ["database", "broker"]
    for statement in (
        f"alter database {site.namespace} set default_transaction_read_only = on",
        f"select count(pg_terminate_backend(pid)) from pg_stat_activity where datname = '{site.namespace}'",
    ):
        run(query(postgres.url, statement))
    site.web.release()
    crm.submit("new", max_retries=0)
    until(lambda: "it is read-only" in site.log.read_text())
    assert not service.ready() and connected(service) == ["broker"]
    run(query(postgres.url, f"alter database {site.namespace} reset default_transaction_read_only"))
    assert [crm.outcome("running"), crm.outcome("new")] == ["succeeded"] * 2
    until(lambda: service.ready() and connected(service) == ["database", "broker"])


@pytest.mark.parametrize(("setting", "table"), [("statement_timeout", "parts"), ("lock_timeout", "jobs")])
def test_a_lock_that_outlasts_the_lease_under_a_timeout_drops_no_outcome(site, setting, table):
    site.sql(f"alter database {site.namespace} set {setting} = '500ms'")
    site.start(lease_s=2)
    crm = site.business()
    crm.submit("a", site.web.serve("/a", hold=True), max_retries=0)
    until(lambda: site.web.downloading)

    async def hold_lock():
        connection = await asyncpg.connect(site.database_url, server_settings={setting: "0"})
        await connection.execute(f"begin; lock table {table} in share mode")
        site.web.release()
        await asyncio.to_thread(until, lambda: "waiting for the database" in site.log.read_text())
        await connection.execute("select pg_sleep(3); commit")
        await connection.close()

    run(hold_lock())
    assert (crm.outcome("a"), len(site.web.requests)) == ("succeeded", 1)


def test_a_broker_that_falls_silent_shows_before_its_heartbeats_are_missed(site, own_rabbitmq):
    service = site.start()
    os.kill(own_rabbitmq.pid, signal.SIGSTOP)
    try:
        until(lambda: connected(service) == ["database"], 25)
    finally:
        os.kill(own_rabbitmq.pid, signal.SIGCONT)
    until(lambda: connected(service) == ["database", "broker"])


def test_deleted_exchanges_are_declared_again(site):
    site.start()
    crm = site.business()
    crm.submit("a", site.web.serve("/a", hold=True))
    until(lambda: site.web.downloading)
    for exchange in "jobs", "events":
        crm.channel.exchange_delete(f"{site.namespace}.{exchange}")
    site.web.release()
    until(lambda: "no queue took a result for crm" in site.log.read_text(), 30)
    crm.listen()
    assert [crm.outcome("a"), crm.outcome(crm.submit("b"))] == ["succeeded"] * 2


@pytest.fixture
def pooled_url(database_url):
    """Through PgBouncer in transaction mode, which gives each statement whichever of two connections is next."""
    if not (program := shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("`pgbouncer` is not installed")
    parts, port = urlsplit(database_url), free_port()
    with folders.temporary() as folder:
        (folder / "pgbouncer.ini").write_text(
            f"[databases]\n* = host={parts.hostname} port={parts.port or 5432}"
            f" user={parts.username} password={parts.password}\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\nauth_type = any\n"
            "pool_mode = transaction\ndefault_pool_size = 2\nmin_pool_size = 2\nserver_round_robin = 1\n"
        )
        user = [f"--user={postgres.UNPRIVILEGED}"] if folders.AS_ROOT else []
        pooler = Process([program, *user, folder / "pgbouncer.ini"], folder / "log")
        try:
            pooler.wait_until(lambda: is_listening(port), "PgBouncer")
            yield with_hosts(database_url, port)
        finally:
            pooler.kill()


def test_jobs_run_behind_pgbouncer_in_transaction_mode(pooled_url, site):
    site.start(database_url=pooled_url)
    crm = site.business()
    jobs = [crm.submit(str(n), "Some words. " * (100_000 if n == 0 else 1), max_retries=0) for n in range(30)]
    assert {crm.outcome(job) for job in jobs} == {"succeeded"}
    assert len(site.command("jobs", "list").stdout.splitlines()) > 20
    assert "Traceback" not in site.log.read_text() and "ERROR" not in site.log.read_text()
