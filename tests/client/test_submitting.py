import asyncio
import base64
from datetime import date
from urllib.parse import urlsplit

import pytest

from splitter.client import AsyncClient, Client, ClientError, messages, publisher
from splitter.dev.ports import free_port

TRACE = "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01"


def test_a_job_goes_out_as_a_persistent_message(wire, connect):
    connect().submit("a", {"text": "你好 \ud83d"}, rule="legal", priority=0, traceparent=TRACE)
    key, properties, body = wire.next_job()
    assert body == {"business": "crm", "job_id": "a", "source": {"text": "你好 \ud83d"}, "rule": "legal", "priority": 0}
    properties.headers.pop("x-delivery-count", None)  # RabbitMQ 3.10 adds it to a first delivery too
    assert (key, properties.delivery_mode, properties.headers) == ("submit", 2, {"traceparent": TRACE})


def test_a_path_is_sent_with_its_name(wire, connect, tmp_path):
    (path := tmp_path / "合同.pdf").write_bytes(b"\0\xff")
    connect().submit("a", path)
    assert wire.next_job()[2]["source"] == {"base64": base64.b64encode(b"\0\xff").decode(), "filename": "合同.pdf"}


def test_a_set_of_previous_ids_is_sent_as_a_sorted_list(wire, connect):
    connect().submit("a", {"text": "Hi."}, options={"previous": {"c", "a", "b"}})
    assert wire.next_job()[2]["options"] == {"previous": ["a", "b", "c"]}


def test_a_cancel_names_its_job(wire, connect):
    connect().cancel("a")
    key, _, body = wire.next_job()
    assert (key, body) == ("cancel", {"business": "crm", "job_id": "a"})


def test_a_client_that_only_submits_binds_the_queue_and_leaves_it_to_others(wire, connect):
    connect().submit("a", {"text": "Hi."})
    wire.send([(b"{}", "any")])  # mandatory, so it raises unless a queue is bound
    wire.settle(1, consumers=0)


def test_a_malformed_job_is_refused_by_name_before_it_is_sent(connect):
    client, text = connect(), {"text": "Hi."}
    for job_id, source, fields, cause in [
        ("a\n", text, {}, "job_id"),
        ("a", "Hi.", {}, "source: must be a Path"),
        ("a", {}, {}, "exactly one of"),
        ("a", text, {"priorty": 1}, "priorty: unknown field"),
        ("a", text, {"metadata": {"on": date(2030, 1, 1)}}, "must be JSON"),
        ("a", {"text": "x" * messages.MAX_MESSAGE_BYTES}, {}, "too large for one message"),
    ]:
        with pytest.raises(ValueError, match=cause):
            client.submit(job_id, source, **fields)
    with pytest.raises(ValueError, match="business"):
        Client("amqp://unused", "a.b")


@pytest.mark.usefixtures("own_rabbitmq")  # whose limit is known: 16 MiB
async def test_a_message_that_the_broker_refuses_fails_no_other(wire, namespace, monkeypatch):
    monkeypatch.setattr(messages, "MAX_MESSAGE_BYTES", 2**30)  # as if the broker's limit were below ours
    texts = ["small", "x" * (17 * 2**20), *["small"] * 10]
    async with AsyncClient(wire.url, "crm", namespace=namespace) as client:
        submits = [client.submit(str(n), {"text": text}) for n, text in enumerate(texts)]
        first, large, *rest = await asyncio.gather(*submits, return_exceptions=True)
    assert isinstance(large, ClientError) and "size" in str(large)
    assert [first, *rest] == [None] * 11


def test_a_job_that_no_queue_takes_is_an_error(wire, connect):
    wire.channel.queue_delete(wire.topology.jobs)
    with pytest.raises(ClientError, match="no queue takes jobs"):
        connect().submit("a", {"text": "Hi."})


def test_a_wrong_address_is_named_at_once_and_without_the_password(wire, namespace):
    url = urlsplit(wire.url)
    for wrong, space, cause in [
        (url, "nowhere", "never run with this broker and namespace"),
        (url._replace(path="/nowhere"), namespace, "virtual host"),
        (url._replace(netloc=f"{url.username}:{url.password}@127.0.0.1:{free_port()}"), namespace, "cannot reach"),
    ]:
        with pytest.raises(ClientError, match=cause) as raised, Client(wrong.geturl(), "crm", namespace=space):
            pass
        assert url.password not in str(raised.value)


def test_a_submit_gives_up_in_a_long_outage(connect, cable, monkeypatch):
    monkeypatch.setattr(publisher, "PATIENCE_S", 0.3)
    client = connect(cable.url)
    cable.far_end = "127.0.0.1", free_port()
    with pytest.raises(ClientError, match="safe to send again"):
        client.submit("a", {"text": "Hi."})


def test_a_closed_client_says_so(connect):
    client = connect()
    client.close()
    with pytest.raises(ClientError, match="closed"):
        client.submit("a", {"text": "Hi."})
