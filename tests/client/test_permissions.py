from urllib.parse import urlsplit

import pytest

from splitter.client import Client, ClientError
from splitter.client.spare_queue import spare_queue
from tests.client.wire import result, waited
from tests.support.waiting import until


def signed_in(url, user, password):
    parts = urlsplit(url)
    return parts._replace(netloc=f"{user}:{password}@{parts.hostname}:{parts.port}").geturl()


def test_a_user_who_may_only_submit_and_read_its_own_queue(wire, connect, namespace, own_rabbitmq):
    own_rabbitmq.ctl(
        "eval",  # one call, as each takes a second
        f"""rabbit_auth_backend_internal:add_user(<<"crm">>, <<"secret">>, <<"test">>),
        rabbit_auth_backend_internal:set_permissions(<<"crm">>, <<"/">>,
            <<"^{namespace}.results.crm$">>, <<"^{namespace}.jobs$">>, <<"^{namespace}.results.crm$">>, <<"test">>).""",
    )
    url, notes = signed_in(wire.url, "crm", "secret"), []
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
