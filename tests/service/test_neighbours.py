"""What is wrong with one job, message or business harms no other."""

import json
import signal
import socket
from urllib.parse import urlsplit

import pytest
import urllib3

from splitter.jobs.results import MAX_PART_BYTES
from splitter.web.callbacks import SMALL_BYTES
from tests.support.business import inline
from tests.support.samples import IMAGE
from tests.support.waiting import until


def test_unknown_stored_fields_are_ignored_and_an_undecodable_row_fails_alone(site):
    first, crm = site.start(business_limits={"crm": {"slots": 0}}), site.business()
    newer = r"""convert_to(regexp_replace(convert_from({0}, 'utf8'), '^.|"plan":.', '\&"new":1,', 'g'), 'utf8')"""
    changes = {
        "newer": f"terms = {newer.format('terms')}, source = {newer.format('source')}",
        "junk": "terms = 'junk'",
        "incomplete": "terms = '{}'",
        "no source": "source = 'junk'",
        "abandoned": "terms = 'junk'",
    }
    for job_id in "sound", *changes:
        crm.submit(job_id, max_retries=0)
    site.until_stored(6)
    first.kill()
    for job_id, change in changes.items():
        site.sql(f"update requests set {change} where job = (select id from jobs where job_id = $1)", job_id)
    lease_ran_out = "status = 'running', instance = 'gone', started_at = now(), due_at = now()"
    site.sql(f"update jobs set {lease_ran_out} where job_id = 'abandoned'")
    service = site.start(business_limits={}, capacity={"split": 6}, lease_s=2)
    assert [crm.outcome(job_id) for job_id in ("sound", "newer")] == ["succeeded"] * 2
    assert {crm.result(job_id)["status"] for job_id in changes.keys() - {"newer"}} == {"failed"}
    assert site.command("jobs", "show", "crm", "junk").returncode == 0
    assert crm.outcome(crm.submit("junk"), revision=2) == "succeeded"
    assert service.metric("splitter_loop_restarts_total") == 0


def test_a_huge_heading_makes_no_huge_part(site):
    site.start()
    crm, text = site.business(), "# a" + "\t" * 1_500_000 + "b\n\nBody.\n"
    assert crm.outcome(crm.submit("a", inline(text.encode(), "a.md"), options={"outline": True})) == "succeeded"
    assert max(part.size for part in crm.parts["a"]) <= MAX_PART_BYTES


@pytest.fixture
def strict_broker(own_rabbitmq):
    was = own_rabbitmq.ctl(
        "eval", "Was = persistent_term:get(max_message_size), persistent_term:put(max_message_size, 50000), Was."
    )
    yield
    own_rabbitmq.ctl("eval", f"persistent_term:put(max_message_size, {int(was)}).")


def test_a_part_over_the_brokers_limit_fails_only_its_own_job(site, strict_broker):
    service, crm = site.start(), site.business()
    sizes = {"one part": 5_000, "many parts": 200_000, "fits": 2_500, "small": 1}
    for job_id, size in sizes.items():
        crm.submit(job_id, site.web.serve(f"/{size}", "Some words. " * size))
    assert [crm.outcome(job_id, revision=2) for job_id in ("one part", "many parts")] == ["too_large"] * 2
    assert [crm.outcome(job_id) for job_id in ("fits", "small")] == ["succeeded"] * 2
    until(lambda: service.metric("splitter_outbox_messages") == 0)
    assert site.statuses()["many parts"] == "failed" and "waiting for the broker" not in site.log.read_text()


def test_a_full_queue_gets_every_result_and_a_second_queue_few_copies(site):
    site.start()
    crm = site.business(listen=False)
    crm.channel.queue_declare(crm.queue, durable=True, arguments={"x-max-length": 5, "x-overflow": "reject-publish"})
    second = crm.channel.queue_declare("", exclusive=True).method.queue
    for queue in crm.queue, second:
        crm.channel.queue_bind(queue, f"{site.namespace}.events", "result.crm")
    jobs = {crm.submit(str(number)) for number in range(40)}
    until(lambda: list(site.statuses().values()) == ["succeeded"] * 40)
    bodies = [crm.until(lambda: crm.channel.basic_get(crm.queue, auto_ack=True)[2]) for _ in jobs]
    assert {json.loads(body)["job_id"] for body in bodies} == jobs
    assert crm.channel.queue_declare(second, passive=True).method.message_count < 120


def test_a_batch_keeps_the_order_of_each_jobs_messages(site):
    service, crm = site.start(business_limits={"crm": {"slots": 0}}), site.business()
    orders = {
        "submit cancel": "cancelled",
        "cancel submit": "cancelled",
        "submit forget": None,
        "forget submit": "wait",
        "cancel forget submit": "wait",
        "submit cancel forget submit": "wait",
    }
    service.signal(signal.SIGSTOP)  # so that they come as one batch
    for job_id in orders:
        for key in job_id.split():
            crm.submit(job_id) if key == "submit" else crm.publish(key, {"business": "crm", "job_id": job_id})
    crm.publish("submit", b"[%b[]]" % (b"[]," * 500_000))
    service.signal(signal.SIGCONT)
    assert "500,000 lists and objects" in crm.dead_letters(1)[0][0].headers["x-reason"]
    assert site.statuses() == {job_id: status for job_id, status in orders.items() if status}


def test_large_answers_take_turns_and_small_ones_pass_them(site):
    site.start(converter_url=site.web.converter_url)
    crm = site.business()
    for name in "abc":
        crm.submit(name, inline(IMAGE))
        site.until_status(name, "suspended")
    slow, large, small = (conversion.callback_url for conversion in site.web.conversions)
    body = b'{"text": "Hi."%b}' % (b" " * 40 * SMALL_BYTES)
    with socket.create_connection((urlsplit(slow).hostname, urlsplit(slow).port)) as upload:
        head = f"POST {urlsplit(slow).path} HTTP/1.1\r\nHost: a\r\nContent-Length: {len(body)}\r\n\r\n"
        upload.sendall(head.encode() + body[:-1])  # more than the sockets hold, so it has its turn
        assert urllib3.request("POST", small, json={"text": "Hi."}).status == 200
        with pytest.raises(urllib3.exceptions.HTTPError):
            urllib3.request("POST", large, body=body, timeout=1, retries=False)
        assert site.statuses()["b"] == "suspended"
    assert urllib3.request("POST", large, body=body).status == 200
    assert [crm.texts("b"), crm.texts("c"), site.statuses()["a"]] == [["Hi."], ["Hi."], "suspended"]
