"""Replicated servers, with one of them lost."""

import subprocess
from contextlib import ExitStack, closing, contextmanager
from functools import cached_property

import pytest

from splitter.client import Client
from splitter.dev import folders, postgres, programs
from splitter.dev.ports import free_port
from splitter.dev.postgres import Postgres
from splitter.dev.rabbitmq import RabbitMQ
from tests.client.wire import waited
from tests.support.business import Business
from tests.support.servers import query, run, throwaway, with_hosts
from tests.support.site import Site
from tests.support.waiting import until


@contextmanager
def standby_of(primary):
    with folders.temporary() as folder:
        standby, data = Postgres(folder), folder / "data"
        standby.password = primary.password
        program = programs.install(postgres.SPECS) / "bin/pg_basebackup"
        subprocess.run([program, "-d", primary.url, "-D", data, "-R", "--checkpoint=fast", "--no-sync"], check=True)
        for path in [data, *data.rglob("*")]:
            postgres.hand_over(path)
        with standby:
            yield standby


def test_jobs_go_on_through_a_restart_of_the_primary_and_a_standbys_promotion(amqp_url, namespace, web, tmp_path):
    with throwaway(Postgres) as primary, standby_of(primary) as standby:
        url = with_hosts(primary.url, standby.port, primary.port)
        with closing(Site(primary.url, amqp_url, namespace, web, tmp_path)) as site:
            service, crm = site.start(database_url=url), site.business()
            crm.submit("held", web.serve("/held", hold=True), max_retries=0)
            until(lambda: web.downloading)

            primary.stop()  # cleanly, so that the standby has every commit
            crm.submit("during the restart")
            until(lambda: not service.ready())
            primary.start()
            assert crm.outcome("during the restart") == "succeeded"

            written = run(query(primary.url, "select pg_current_wal_lsn()"))
            until(lambda: run(query(standby.url, "select pg_last_wal_replay_lsn()")) >= written)
            primary.kill()
            crm.submit("during the failover")
            web.release()
            until(lambda: not service.ready())
            assert "held" in site.command("jobs", "list").stdout  # from the standby
            run(query(standby.url, "select pg_promote()"))
            assert [crm.outcome("held"), crm.outcome("during the failover")] == ["succeeded"] * 2
            until(service.ready)


class Node(RabbitMQ):
    """One of a cluster, whose nodes share a secret and the port mapper of `first`, which outlives it."""

    def __init__(self, folder, first=None):
        super().__init__(folder)
        self._first = first
        self.name = f"{folder.name}@localhost"
        folders.write_private(folder / ".erlang.cookie", (first or self).password)
        if first:
            self.password = first.password
            self.settings["cluster_formation.peer_discovery_backend"] = "classic_config"
            self.settings["cluster_formation.classic_config.nodes.1"] = first.name

    @cached_property
    def _environment(self):
        mapper = self._first._environment["ERL_EPMD_PORT"] if self._first else str(free_port())
        return RabbitMQ._environment.func(self) | {"RABBITMQ_NODENAME": self.name, "ERL_EPMD_PORT": mapper}

    def _start_port_mapper(self):
        if not self._first:
            super()._start_port_mapper()


@pytest.fixture
def cluster():
    with folders.temporary() as folder, ExitStack() as stack:
        first = Node(folder / "a")
        nodes = [first, Node(folder / "b", first), Node(folder / "c", first)]
        for node in nodes:
            stack.callback(node.kill)
            node.start()
        yield nodes


@pytest.mark.timeout(400)
def test_all_goes_on_while_the_node_with_the_classic_queues_is_down(cluster, database_url, web, tmp_path):
    other, _, doomed = cluster
    url = with_hosts(doomed.url, *(node.port for node in reversed(cluster)))
    with closing(Site(database_url, url, "splitter", web, tmp_path)) as site:
        old = site.start()
        with Client(doomed.url, "hr"), Client(url, "crm") as crm:  # the first leaves a classic queue on that node
            crm.submit("before", {"text": "Hi."})
            assert waited(crm, "before").status == "succeeded"
            doomed.kill()
            site.start()
            until(old.ready, 60)
            Business(other.url, "splitter", "crm", listen=False).publish("submit", b"not JSON")
            crm.submit("after", {"text": "Hi."})
            assert waited(crm, "after").status == "succeeded"

        with Client(other.url, "hr") as hr:
            hr.submit("kept", {"text": "Hi."})
            site.until_status("kept", "succeeded")
            doomed.start()
            assert waited(hr, "kept").status == "succeeded"
