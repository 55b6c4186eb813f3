import pytest

from splitter.client import Client, ClientError
from splitter.client.queues import spare_queue
from tests.client.wire import result, waited
from tests.support.waiting import until


def test_a_user_who_may_only_submit_and_read_its_own_queue(add_broker_user, wire, connect, namespace):
    own_queue = f"^{namespace}.results.crm$"
    url, notes = add_broker_user("crm", own_queue, f"^{namespace}.jobs$", own_queue), []
    client = connect(url, on_progress=notes.append)
    assert wire.counts() == (0, 0)
    wire.declare_queue(keys=["result.crm", "progress.crm"])  # the operator binds it

    client.submit("a", {"text": "Hi."})
    assert wire.next_job()[1].user_id == "crm"
    wire.note("a", 30)
    wire.send(result("a", parts=2))
    assert len(waited(client, "a").chunks) == 2
    assert until(lambda: notes)[0].percent == 30

    with spare_queue(url, namespace, "crm", shared=True) as queue:
        assert queue is None
    with Client(url, "legal", namespace=namespace) as intruder, pytest.raises(ClientError, match=r"results\.legal"):
        next(intruder.results())
