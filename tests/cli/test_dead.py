import json
from contextlib import closing
from urllib.parse import urlsplit

import aio_pika
import pika
import pytest

from splitter.broker.topology import Topology
from splitter.dev.ports import free_port
from tests.support.business import Business
from tests.support.waiting import until


@pytest.fixture
def dead(command, amqp_url, namespace, monkeypatch):
    monkeypatch.setenv("SPLITTER_AMQP_URL", amqp_url)
    monkeypatch.setenv("SPLITTER_NAMESPACE", namespace)
    return lambda *arguments: command("dead", *arguments)


class Queues(Business):
    """The service's queues, with no service behind them."""

    def bury(self, body, key="submit", user=None, **properties):
        headers = {"x-reason": "a reason", "x-routing-key": key} | ({"x-user-id": user} if user else {})
        about = pika.BasicProperties(headers=headers | properties.pop("headers", {}), **properties)
        self.channel.basic_publish("", f"{self._namespace}.dead", body, about)

    def take(self):
        """The next message for the service, as (method, properties, body)."""
        return until(lambda: (got := self.channel.basic_get(f"{self._namespace}.jobs", auto_ack=True))[0] and got)


@pytest.fixture
async def queues(amqp_url, namespace):
    async with await aio_pika.connect(amqp_url) as connection:
        await Topology(namespace).declare(connection)
    with closing(Queues(amqp_url, namespace, "crm", listen=False)) as queues:
        yield queues


async def test_listing_loses_nothing_and_keeps_the_order(dead, queues):
    for number in range(5):
        queues.bury(b"%d" % number)
    assert [letter["preview"] for letter in (await dead("list", "--json", "--limit", 2)).json] == ["0", "1"]
    assert [letter["preview"] for letter in (await dead("list", "--json")).json] == list("01234")
    assert [body for _, body in queues.dead_letters(5)] == [b"0", b"1", b"2", b"3", b"4"]


async def test_any_message_can_be_listed_and_stays_text(dead, queues):
    queues.bury(b"\xff[red]\x1b[2J\n" + b"x" * 1000, headers={"x-reason": "\x1b[1m"}, user="crm")
    queues.bury(b"", headers={"x-reason": 7, "x-routing-key": b"\xff", "x-death": "no list"})
    queues.bury(b"binary id", correlation_id=b"\xff\xfe", timestamp=2**62)
    _, hostile, bare, binary = (await dead("list")).out.splitlines()
    assert hostile.split()[1:5] == ["submit", "crm", "1011", r"\x1b[1m"] and r"\xff[red]\x1b[2J\nxxx" in hostile
    assert bare.split()[1:] == ["-", "0"] and binary.endswith("binary id")


async def test_replay_sends_the_chosen_letters_as_they_first_came(dead, queues, namespace):
    queues.bury(b"left")
    headers = {"traceparent": "kept", "CC": ["submit"]}
    queues.bury(b"chosen", "cancel", correlation_id="asked", headers=headers)
    left, chosen = (await dead("list", "--json")).json

    assert (await dead("replay", chosen["id"].upper(), "--json")).json == {"sent": [chosen], "kept": []}
    method, properties, body = queues.take()
    assert (method.exchange, method.routing_key, body) == (f"{namespace}.jobs", "cancel", b"chosen")
    assert (properties.correlation_id, properties.delivery_mode) == ("asked", 2)
    assert properties.headers.keys() - {"x-delivery-count"} == {"traceparent"}
    assert (await dead("replay", chosen["id"])).refusal.endswith(f"no dead letter has the id {chosen['id']}")
    assert (await dead("list", "--json")).json == [left]


async def test_a_letter_that_no_queue_would_take_is_kept(dead, queues, namespace):
    queues.channel.queue_unbind(f"{namespace}.jobs", f"{namespace}.jobs", "cancel")
    for key in "cancel", "x" * 300, "submit":
        queues.bury(b"{}", key)
    done = await dead("replay")
    assert "Replayed 1 message." in done.out and "queue is gone" in done.out and "key is none of" in done.out
    assert "2 messages stayed" in done.refusal
    assert [letter["routing_key"] for letter in (await dead("list", "--json")).json] == ["cancel", "x" * 300]


async def test_a_letter_from_the_broker_itself_has_its_true_origin(dead, queues, amqp_url, namespace):
    user = urlsplit(amqp_url).username
    queues.publish("cancel", b"{}", user_id=user, headers={"x-user-id": "forged", "x-routing-key": "submit"})
    method = until(lambda: queues.channel.basic_get(f"{namespace}.jobs")[0])
    queues.channel.basic_reject(method.delivery_tag, requeue=False)
    queues.until(lambda: queues.depth("dead"))

    [letter] = (await dead("replay", "--json")).json["sent"]
    assert (letter["reason"], letter["user_id"]) == ("the broker gave up on it: rejected", user)
    method, properties, _ = queues.take()
    assert (method.routing_key, properties.user_id) == ("cancel", user)
    assert not [name for name in properties.headers or {} if "death" in name]


async def test_a_death_in_the_senders_own_queue_is_not_taken_for_ours(dead, queues):
    queues.bury(b"{}", headers={"x-death": [{"queue": "delay", "reason": "expired", "routing-keys": ["delay"]}]})
    [letter] = (await dead("list", "--json")).json
    assert (letter["reason"], letter["routing_key"]) == ("a reason", "submit")


async def test_another_users_letter_is_kept_unless_its_user_may_be_left_out(dead, queues):
    queues.bury(b"theirs", user="crm")
    queues.bury(b"nobody's")
    assert "the tag `impersonator` may send as crm" in (await dead("replay")).out
    assert queues.take()[2] == b"nobody's"
    assert (await dead("replay", "--without-user")).status == 0
    _, properties, body = queues.take()
    assert (properties.user_id, body) == (None, b"theirs")


async def test_an_impersonator_replays_as_the_sender(add_broker_user, dead, queues, namespace, monkeypatch):
    url = add_broker_user(namespace, "^$", f"^{namespace}.jobs$", f"^{namespace}.dead$", tag="impersonator")
    monkeypatch.setenv("SPLITTER_AMQP_URL", url)
    queues.bury(b"{}", user="crm")
    assert (await dead("replay")).status == 0
    assert queues.take()[1].user_id == "crm"


async def test_a_broker_that_cannot_be_used_gives_one_line(dead, amqp_url, monkeypatch):
    server = urlsplit(amqp_url)
    for url, cause in (
        (amqp_url, "`splitter serve` declares"),
        (f"amqp://me:s3cret@{server.hostname}:{server.port}/", "ACCESS_REFUSED"),
        (f"amqp://me:s3cret@127.0.0.1:{free_port()}/", "the broker cannot be used"),
    ):
        monkeypatch.setenv("SPLITTER_AMQP_URL", url)
        refusal = (await dead("list")).refusal
        assert cause in refusal and "s3cret" not in refusal


def test_replay_ends_though_the_service_sends_letters_back(site):
    service, crm = site.start(), site.business()
    with closing(Queues(site.amqp_url, site.namespace, "operator", listen=False)) as queues:
        queues.bury(json.dumps({"business": "crm", "job_id": "a", "source": {"text": "Hello."}}))
    for _ in range(30):
        crm.publish("submit", b"not JSON")
    crm.until(lambda: crm.depth("dead") == 31)

    sent = json.loads(site.command("dead", "replay", "--json").stdout)["sent"]
    assert len(sent) == 31 and (sent[-1]["routing_key"], sent[-1]["reason"]) == (
        "submit",
        "the body is not JSON in UTF-8",
    )
    assert crm.outcome("a") == "succeeded"
    until(lambda: service.metric("splitter_dead_letters_total") == 60)
    assert crm.depth("dead") == 30
