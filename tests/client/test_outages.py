import asyncio
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from pika.exceptions import UnroutableError

from splitter.broker import hosts
from splitter.client import AsyncClient, ClientError, queues
from splitter.dev.ports import free_port
from tests.client.wire import ids_until, result, waited
from tests.support.servers import with_hosts
from tests.support.waiting import until


def test_a_result_handled_during_an_outage_is_not_handled_twice(wire, connect, cable, caplog):
    client = connect(cable.url)
    wire.send(result("a", parts=3) + result("b", parts=2)[:1])
    with client.wait("a"):
        cable.cut()
        until(lambda: "trying again" in caplog.text)
    wire.send(result("b", parts=2)[1:] + result("end"))
    assert ids_until(client, "end") == ["b"]
    client.close()
    wire.settle(1)


def test_submits_results_and_progress_go_on_after_the_broker_restarts(wire, connect, own_rabbitmq):
    notes = []
    client = connect(on_progress=notes.append)
    client.submit("a", {"text": "Hi."})
    wire.send(result("a"))
    waited(client, "a")
    wire.disconnect()
    own_rabbitmq.kill()
    own_rabbitmq.start()
    client.submit("b", {"text": "Hi."})
    assert [wire.next_job()[2]["job_id"] for _ in range(2)] == ["a", "b"]
    wire.send(result("b"))
    assert waited(client, "b").status == "succeeded"
    until(lambda: notes or wire.note("b", 10))


def test_a_deleted_queue_is_declared_again(wire, connect):
    client = connect()
    wire.send(result("a"))
    waited(client, "a")
    wire.channel.queue_delete(wire.queue)
    wire.declare_queue(keys=[])  # so that it can be watched; the binding is the client's to make
    wire.settle(0, consumers=1)
    wire.send(result("b"))
    assert waited(client, "b").job_id == "b"


def test_a_slow_caller_keeps_its_connection(wire, connect, caplog):
    client = connect(wire.url + "?heartbeat=1")
    wire.send(result("a"))
    with client.wait("a"):
        time.sleep(3.5)  # the slowness itself: the broker drops a peer that is silent for two heartbeats
    assert wire.counts() == (0, 1) and "trying again" not in caplog.text
    client.close()
    wire.settle(0)


def test_a_client_binds_again_once_a_deleted_exchange_is_back(wire, connect, monkeypatch):
    monkeypatch.setattr(queues, "REBIND_S", 0.05)
    notes = []
    client = connect(on_progress=notes.append)
    wire.send(result("a"))
    waited(client, "a")
    wire.channel.exchange_delete(wire.topology.events)
    wire.declare()

    def taken():
        with suppress(UnroutableError):
            return wire.send(result("b")) or True

    until(taken)
    assert waited(client, "b").job_id == "b"
    until(lambda: notes or wire.note("b", 10))


def test_a_submit_waits_for_a_deleted_exchange(wire, connect, caplog):
    client = connect()
    wire.channel.exchange_delete(wire.topology.jobs)
    with ThreadPoolExecutor() as pool:
        submitting = pool.submit(client.submit, "a", {"text": "Hi."})
        until(lambda: "trying again" in caplog.text)
        wire.declare()
        submitting.result()
    assert wire.next_job()[2]["job_id"] == "a"


def test_a_host_that_refuses_or_is_silent_is_passed_over(wire, connect, cable, monkeypatch):
    monkeypatch.setattr(hosts, "CONNECT_TIMEOUT_S", 2)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        client = connect(with_hosts(wire.url, free_port(), silent.getsockname()[1], cable.server_address[1]))
        client.submit("a", {"text": "Hi."})
    assert wire.next_job()[2]["job_id"] == "a"


async def test_closing_ends_whatever_step_the_client_is_in(wire, namespace):
    """A channel that is cancelled in mid-call fails to close, which looks like an outage and invites a reconnection."""
    wire.declare_queue()
    for turns in range(0, 600, 4):
        client = await AsyncClient(wire.url, "crm", namespace=namespace).__aenter__()
        waiting = asyncio.ensure_future(anext(client.results()))
        for _ in range(turns):
            await asyncio.sleep(0)
        await asyncio.wait_for(client.close(), 20)
        with pytest.raises(ClientError, match="closed"):
            await waiting
