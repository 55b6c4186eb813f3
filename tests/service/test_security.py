"""A deployment set up as docs/security.md says, by that page's own commands, and what a business can do in it."""

import json
import re
import shlex
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path

import pika.exceptions
import pytest
import trustme

from splitter.client import Client
from splitter.dev import folders
from splitter.dev.ports import HOST, free_port
from splitter.dev.postgres import Postgres, hand_over
from splitter.dev.rabbitmq import RabbitMQ
from tests.support.business import Business
from tests.support.servers import throwaway
from tests.support.site import Site
from tests.support.waiting import until
from tests.support.web import Web

pytestmark = pytest.mark.xdist_group("security")  # they share servers of their own

PAGE = (Path(__file__).parents[2] / "docs/security.md").read_text()
PASSWORD = "correct-horse"
SERVICE, OPERATOR = "splitter.service", "splitter.operator"
OWNER, NEIGHBOUR = "crm-eu", "crm"  # a loose pattern for the second would cover the first
JOBS, EVENTS, DEAD = "splitter.jobs", "splitter.events", "splitter.dead"
OWNERS_QUEUE, OWN_QUEUE = f"splitter.results.{OWNER}", f"splitter.results.{NEIGHBOUR}"


def commands_in_page(having, business=""):
    """The arguments of each rabbitmqctl call in the block that has these words, as a shell expands them."""
    [block] = [block for block in re.findall(r"```sh\n(.*?)```", PAGE, re.DOTALL) if having in block]
    script = f'rabbitmqctl() {{ printf "%q " "$@"; echo; }}\npassword={PASSWORD} business={business}\n{block}'
    shell = subprocess.run(["bash", "-euc", script], capture_output=True, text=True, check=True)
    return [shlex.split(line) for line in shell.stdout.splitlines()]


class Servers:
    def __init__(self, database, broker, tls_port, certificates):
        self.database, self.broker, self._tls_port, self.certificates = database, broker, tls_port, certificates

    def plain_url(self, user):
        return f"amqp://{user}:{PASSWORD}@{HOST}:{self.broker.port}/%2F"

    def amqp_url(self, user=SERVICE, ca="ca.pem", host=HOST):
        return f"amqps://{user}:{PASSWORD}@{host}:{self._tls_port}/%2F?{self._options('AMQP', ca)}"

    def database_url(self, ca="ca.pem", host=HOST):
        return f"{self.database.url.replace(HOST, host)}?{self._options('DATABASE', ca)}"

    def _options(self, server, ca):
        [options] = re.findall(rf"SPLITTER_{server}_URL='.*\?(.*)'", PAGE)
        return options.replace("/etc/splitter/ca.pem", str(self.certificates / ca))


@pytest.fixture(scope="module")
def certificates():
    with folders.temporary() as folder:
        authority = trustme.CA()
        authority.cert_pem.write_to_path(folder / "ca.pem")
        trustme.CA().cert_pem.write_to_path(folder / "other-ca.pem")
        pem = authority.issue_cert(HOST).private_key_and_cert_chain_pem.bytes().decode()
        folders.write_private(folder / "server.pem", pem)
        hand_over(folder / "server.pem")
        yield folder


@pytest.fixture(scope="module")
def servers(certificates):
    pem, port = str(certificates / "server.pem"), free_port()
    for_database = {"ssl": "on", "ssl_cert_file": pem, "ssl_key_file": pem}
    for_broker = {"listeners.ssl.1": f"{HOST}:{port}", "ssl_options.certfile": pem, "ssl_options.keyfile": pem}
    blocks = [commands_in_page(f"add_user {user}") for user in (SERVICE, OPERATOR)]
    blocks += [commands_in_page('add_user "$business"', name) for name in (OWNER, NEIGHBOUR)]
    with throwaway(Postgres, for_database) as database, throwaway(RabbitMQ, for_broker) as broker:
        with ThreadPoolExecutor() as pool:
            list(pool.map(lambda block: [broker.ctl(*command) for command in block], blocks))
        yield Servers(database, broker, port, certificates)


@contextmanager
def secured_site(servers, folder):
    with (
        closing(Web()) as web,
        closing(Site(servers.database_url(), servers.amqp_url(), "splitter", web, folder)) as site,
    ):
        site.configure(require_user_id=True)
        yield site


@pytest.fixture(scope="module")
def running(servers, tmp_path_factory):
    with secured_site(servers, tmp_path_factory.mktemp("security")) as site:
        site.start()
        yield site


@pytest.fixture
def spare(servers, tmp_path):
    """For instances and commands with other settings."""
    with secured_site(servers, tmp_path) as site:
        yield site


@pytest.fixture
def sign_in(servers, running):
    businesses = []

    def sign_in(name, listen=True):
        businesses.append(Business(servers.plain_url(name), "splitter", name, listen))
        return businesses[-1]

    yield sign_in
    for business in businesses:
        business.connection.close() if business.name in (SERVICE, OPERATOR) else business.close()


@pytest.fixture
def owner(sign_in):
    return sign_in(OWNER)


@pytest.fixture
def neighbour(sign_in):
    return sign_in(NEIGHBOUR)


@pytest.fixture
def operator(sign_in):
    return sign_in(OPERATOR, listen=False)


def submit(sender, job_id, source="Some text.", **fields):
    return sender.submit(job_id, source, {"user_id": sender.name}, **fields)


def is_refused(business, action):
    """On a channel of its own, which a refusal closes."""
    channel = business.connection.channel()
    channel.confirm_delivery()
    try:
        action(channel)
    except pika.exceptions.ChannelClosedByBroker as error:
        assert error.reply_code == 403, error
        return True
    return False


def test_a_job_runs_over_tls_and_the_commands_find_it(running, owner):
    assert owner.texts(submit(owner, "over-tls", "Kept private.")) == ["Kept private."]
    encrypted = running.sql(
        "select ssl from pg_stat_ssl join pg_stat_activity using (pid) where application_name = 'splitter'"
    )
    assert {row["ssl"] for row in encrypted} == {True}
    listed = json.loads(running.command("jobs", "list", "--json").stdout)
    assert ("over-tls", "succeeded") in [(job["job_id"], job["status"]) for job in listed]
    assert PASSWORD not in running.log.read_text()


@pytest.mark.parametrize("server", ["database", "amqp"])
@pytest.mark.parametrize(
    ("fault", "cause"),
    [({"ca": "other-ca.pem"}, "unable to get local issuer certificate"), ({"host": "localhost"}, "Hostname mismatch")],
    ids=["wrong authority", "wrong host"],
)
def test_a_certificate_that_fails_keeps_the_service_from_being_ready(servers, spare, server, fault, cause):
    url = getattr(servers, f"{server}_url")(**fault)
    service = spare.start(wait=False, **{f"{server}_url": url})
    command = spare.command("jobs" if server == "database" else "dead", "list")
    assert command.returncode == 1 and cause in command.stderr and "Traceback" not in command.stderr

    until(lambda: cause in spare.log.read_text(), 60, "the cause in the log")
    readiness = service.request("/readyz")
    assert (readiness.status, readiness.json()["database" if server == "database" else "broker"]) == (503, False)
    for secret in PASSWORD, servers.database.password:
        assert secret not in spare.log.read_text() + command.stderr


def test_the_systems_authorities_may_vouch_for_the_database(servers, running, spare):
    url = f"{servers.database.url}?sslrootcert=system"
    spare.configure(database_url=url)
    assert "unable to get local issuer certificate" in spare.command("jobs", "list").stderr
    spare.environment["SSL_CERT_FILE"] = str(servers.certificates / "ca.pem")
    assert spare.command("jobs", "list").returncode == 0
    spare.configure(database_url=url.replace(HOST, "localhost"))
    assert "Hostname mismatch" in spare.command("jobs", "list").stderr


def test_our_client_needs_no_more_permissions(servers, running):
    notes = []
    with Client(servers.amqp_url(OWNER), OWNER, on_progress=notes.append) as client:
        client.submit("by-client", {"text": "Hello."}, progress=True)
        with client.wait("by-client", 30) as result:
            assert [chunk.text for chunk in result.chunks] == ["Hello."]
        assert until(lambda: notes)[0].job_id == "by-client"


def test_the_broker_refuses_anothers_user_id(neighbour):
    with pytest.raises(pika.exceptions.ChannelClosedByBroker, match="user_id property set to 'crm-eu'"):
        neighbour.submit("forged", properties={"user_id": OWNER}, business=OWNER)


@pytest.mark.parametrize("user_id", [NEIGHBOUR, None])
def test_only_its_owner_cancels_or_forgets_a_job(running, owner, neighbour, operator, user_id):
    job_id = submit(owner, f"held-{user_id}", running.web.serve(f"/held-{user_id}", hold=True))
    running.until_status(job_id, "running")
    for key in "cancel", "forget":
        neighbour.publish(key, {"business": OWNER, "job_id": job_id}, user_id=user_id)
        [(properties, _)] = operator.dead_letters(1)
        assert "user_id" in properties.headers["x-reason"] and running.statuses()[job_id] == "running"
    owner.cancel(job_id, user_id=OWNER)
    assert owner.outcome(job_id) == "cancelled"


@pytest.mark.parametrize("user_id", [NEIGHBOUR, None])
def test_only_its_owner_submits_a_job_or_has_its_result_sent_again(running, owner, neighbour, operator, user_id):
    job_id = submit(owner, f"ended-{user_id}", "The owner's.")
    assert owner.outcome(job_id) == "succeeded"
    properties = {"user_id": user_id, "reply_to": OWN_QUEUE, "headers": {"x-user-id": OWNER}}
    for name in job_id, "planted":
        neighbour.submit(name, "The owner's.", properties, business=OWNER)
    assert [about.headers.get("x-user-id") for about, _ in operator.dead_letters(2)] == [user_id] * 2
    assert "planted" not in running.statuses()

    # Under its own name, the same id is another job.
    assert neighbour.texts(submit(neighbour, job_id, "The neighbour's.")) == ["The neighbour's."]
    assert owner.outcome(submit(owner, f"after-{user_id}")) == "succeeded"
    assert len(owner.parts[job_id]) == len(neighbour.parts[job_id]) == 1


@pytest.mark.parametrize("key", ["#", "*.*", "result.*", "result.#", "result.crm*", f"result.{OWNER}", f"*.{OWNER}"])
def test_a_business_cannot_bind_to_anothers_results(neighbour, key):
    assert is_refused(neighbour, lambda channel: channel.queue_bind(OWN_QUEUE, EVENTS, key))
    neighbour.channel.exchange_declare(relay := f"{OWN_QUEUE}.relay", "fanout")
    assert is_refused(neighbour, lambda channel: channel.exchange_bind(relay, EVENTS, key))
    assert not is_refused(neighbour, lambda channel: channel.exchange_bind(relay, EVENTS, f"result.{NEIGHBOUR}"))


def test_without_the_topic_permission_it_could(servers, owner, sign_in):
    for command in commands_in_page('add_user "$business"', "nosy"):
        if command[0] != "set_topic_permissions":
            servers.broker.ctl(*command)
    nosy = sign_in("nosy")
    nosy.channel.queue_bind(nosy.queue, EVENTS, "#")
    assert nosy.texts(submit(owner, "overheard", "The owner's.")) == ["The owner's."]


@pytest.mark.parametrize("queue", [OWNERS_QUEUE, JOBS, DEAD])
def test_a_business_cannot_touch_what_is_in_another_queue(owner, neighbour, queue):
    assert is_refused(neighbour, lambda channel: channel.basic_consume(queue, print))
    assert is_refused(neighbour, lambda channel: channel.basic_get(queue))
    assert is_refused(neighbour, lambda channel: channel.queue_purge(queue))
    assert is_refused(neighbour, lambda channel: channel.queue_delete(queue))


def with_dead_letters_to(exchange):
    return lambda channel: channel.queue_declare(
        f"{OWN_QUEUE}.x", durable=True, arguments={"x-dead-letter-exchange": exchange}
    )


FORBIDDEN = {
    "copy submits": lambda channel: channel.queue_bind(OWN_QUEUE, JOBS, "submit"),
    "cut off submits": lambda channel: channel.queue_unbind(JOBS, JOBS, "submit"),
    "cut off results": lambda channel: channel.queue_unbind(OWNERS_QUEUE, EVENTS, f"*.{OWNER}"),
    "delete the events": lambda channel: channel.exchange_delete(EVENTS),
    "take a queue's name": lambda channel: channel.queue_declare(f"{OWNERS_QUEUE}.x", durable=True),
    "forge a result": lambda channel: channel.basic_publish(EVENTS, f"result.{OWNER}", "{}"),
    "forge one by CC": lambda channel: channel.basic_publish(
        EVENTS, f"result.{NEIGHBOUR}", "{}", pika.BasicProperties(headers={"CC": [f"result.{OWNER}"]})
    ),
    "forge one straight into the queue": lambda channel: channel.basic_publish("", OWNERS_QUEUE, "{}"),
    "forge one by binding the queue": lambda channel: channel.queue_bind(OWNERS_QUEUE, EVENTS, f"result.{NEIGHBOUR}"),
    "forge one by dead-lettering to the events": with_dead_letters_to(EVENTS),
    "forge one by dead-lettering to the queue": with_dead_letters_to(""),
    "forge one by an alternate exchange": lambda channel: channel.exchange_declare(
        f"{OWN_QUEUE}.x", arguments={"alternate-exchange": EVENTS}
    ),
}


@pytest.mark.parametrize("action", FORBIDDEN)
def test_a_business_cannot(owner, neighbour, action):
    assert is_refused(neighbour, FORBIDDEN[action])


@pytest.mark.parametrize("header", ["CC", "BCC"])
def test_the_service_does_not_pass_a_message_on_to_the_queues_that_it_names(owner, neighbour, operator, header):
    forged = {"type": "result", "business": OWNER, "job_id": "forged"}
    neighbour.publish("submit", forged, headers={header: [OWNERS_QUEUE, f"result.{OWNER}"]})
    assert json.loads(operator.dead_letters(1)[0][1]) == forged
    assert owner.outcome(submit(owner, f"after-{header}")) == "succeeded"
    assert "forged" not in owner.parts


def test_the_service_cannot_read_results_or_dead_letters(owner, sign_in):
    service = sign_in(SERVICE, listen=False)
    assert is_refused(service, lambda channel: channel.basic_get(OWNERS_QUEUE))
    assert is_refused(service, lambda channel: channel.basic_get(DEAD))


def test_an_operator_replays_a_dead_letter_in_its_senders_name(servers, spare, neighbour, operator):
    submit(neighbour, "replayed", business=OWNER)
    until(lambda: operator.depth("dead"))
    spare.configure(amqp_url=servers.amqp_url(OPERATOR))
    [sent] = json.loads(spare.command("dead", "replay", "--json").stdout)["sent"]
    [(again, _)] = operator.dead_letters(1)
    assert sent["user_id"] == again.headers["x-user-id"] == NEIGHBOUR


def test_what_the_page_admits_a_business_can_still_do(running, owner, neighbour, operator):
    url = running.web.serve(f"/{OWNER}/contract.txt", b"The owner's.")
    assert neighbour.texts(submit(neighbour, "read", url)) == ["The owner's."]
    assert neighbour.channel.queue_declare(OWNERS_QUEUE, passive=True).method.consumer_count == 1

    neighbour.channel.queue_bind(JOBS, EVENTS, f"result.{NEIGHBOUR}")
    submit(neighbour, "echoed")
    assert json.loads(operator.dead_letters(1)[0][1])["job_id"] == "echoed"
    neighbour.channel.queue_unbind(JOBS, EVENTS, f"result.{NEIGHBOUR}")
