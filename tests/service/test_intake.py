import json
import signal
from urllib.parse import urlsplit

import pika
import pytest

from tests.support.business import inline
from tests.support.samples import IMAGE, TRACEPARENT
from tests.support.waiting import until


def test_each_business_gets_its_own_result(site):
    site.start()
    crm, legal = site.business("crm"), site.business("legal")
    metadata = {"n": [1, "二", None], "odd": "\0 \ud83d", "big": 2**70}
    crm.submit("a", inline(b"# Title\n\nHello.", "a.md"), {"correlation_id": "7"}, include_text=True, metadata=metadata)
    legal.submit("a", "合同\0生效。\ud83d", rule=None, options={"max_size": None}, priority=0)
    result = crm.result("a")
    assert (result["status"], result["revision"], result["attempts"]) == ("succeeded", 1, 1)
    assert (result["text"], result["metadata"], result["document"]["format"]) == (
        "# Title\n\nHello.",
        metadata,
        "markdown",
    )
    assert (crm.parts["a"][0].properties.correlation_id, crm.parts["a"][0].properties.delivery_mode) == ("7", 2)
    assert (legal.texts("a"), legal.result("a")["text"], crm.notes) == (["合同 生效。"], None, {})


def test_bad_jobs_are_rejected_by_name_and_never_stored(site):
    site.start()
    crm = site.business()
    cases = [
        ({"priorty": 1}, "invalid_request", "priorty"),
        (dict.fromkeys(map(str, range(500)), 1), "invalid_request", "504 fields"),
        ({"priority": 10}, "invalid_request", "priority"),
        ({"priority": True}, "invalid_request", "priority"),
        ({"timeout_s": 0}, "invalid_request", "timeout_s"),
        ({"source": {"text": "a", "url": "b"}}, "invalid_request", "exactly one"),
        ({"source": None}, "invalid_request", "source"),
        ({"\ud83d": 1}, "invalid_request", ""),
        ({"options": {"max_sise": 5}}, "invalid_request", "max_sise"),
        ({"options": {"tokenizer": "someone/model"}}, "invalid_request", "tokenizer"),
        ({"rule": "../rules/legal.toml"}, "unknown_rule", "rule"),
        ({"task_type": "nope"}, "unknown_task_type", "nope"),
        ({"source": {"url": "file:///etc/hostname"}}, "source_not_allowed", ""),
    ]
    for number, (fields, _, _) in enumerate(cases):
        crm.submit(str(number), **fields, metadata={"case": number})
    for number, (_, code, named) in enumerate(cases):
        result = crm.result(str(number))
        assert (result["status"], result["revision"], result["metadata"]) == ("rejected", 0, {"case": number})
        assert result["error"]["code"] == code and named in result["error"]["message"]
    for name, metadata in {"large": {"a": "x" * 16_400}, "nan": {"a": float("nan")}, "list": [1]}.items():
        result = crm.result(crm.submit(name, metadata=metadata))
        assert (result["status"], result["metadata"]) == ("rejected", {}) and "metadata" in result["error"]["message"]
    assert site.statuses() == {}


def test_faults_found_later_fail_at_once(site):
    site.start(max_source_bytes=50_000, max_result_bytes=100_000)
    crm = site.business()
    cases = {
        "empty": {"source": " \n"},
        "invalid_request": {"source": {"base64": "not base64!"}},
        "checksum_mismatch": {"source": {"text": "Hello.", "sha256": "0" * 64}},
        "source_not_found": {"source": f"{site.web.url}/gone.txt"},
        "too_large": {"source": "x" * 50_001},
        "needs_ocr": {"source": inline(IMAGE)},
    }
    for code, fields in cases.items():
        result = crm.result(crm.submit(code, **fields))
        assert (result["status"], result["error"]["code"], result["attempts"]) == ("failed", code, 1)
    assert crm.outcome(crm.submit("result", "word " * 5000, options={"max_size": 5})) == "too_large"


def test_redelivery_or_a_double_submit(site):
    site.start()
    crm, url = site.business(), site.web.serve("/a.txt", hold=True)
    for options in {"max_size": 50, "overlap": 5}, {"overlap": 5, "max_size": 50, "pack": None}:
        crm.submit("a", url, options=options)
    assert crm.outcome(crm.submit("a", "Another document."), revision=0) == "duplicate_job_id"
    site.web.release()
    assert crm.outcome("a", revision=1) == "succeeded"
    first = crm.parts.pop("a")[-1]
    crm.submit("a", url, options={"max_size": 50, "overlap": 5})
    again = crm.until(lambda: crm.parts["a"])[0]
    assert (again.body, again.properties.message_id) == (first.body, first.properties.message_id)
    assert len(site.web.requests) == 1


def test_a_failed_job_is_replaced_by_its_resubmit(site):
    site.start()
    crm = site.business()
    assert crm.outcome(crm.submit("a", " ")) == "empty"
    result = crm.result(crm.submit("a", "Now with text.", metadata={"second": True}), revision=2)
    assert (result["status"], result["attempts"], result["metadata"]) == ("succeeded", 1, {"second": True})


def test_one_bad_message_in_a_batch(site):
    service, crm = site.start(), site.business()
    addresses = [{"business": "a.#", "job_id": "a"}, {"business": "crm\n", "job_id": "a"}]
    addresses += [{"business": "crm", "job_id": job_id} for job_id in ("", "a\0", "\ud83d", "x" * 201, 7)]
    hopeless = [b"", b"\xff\xfe\xfd", b"[1]", b"[" * 100_000, b"9" * 5000, *(json.dumps(a).encode() for a in addresses)]
    user = urlsplit(site.amqp_url).username
    service.signal(signal.SIGSTOP)  # so that they come as one batch
    for number, body in enumerate(hopeless):
        crm.publish("submit", body, headers={"CC": [crm.queue], "mine": number}, expiration="60000", user_id=user)
        crm.submit(f"good {number}")
    crm.publish("callback", {"token": "0" * 33, "text": "Unknown."})
    service.signal(signal.SIGCONT)
    assert {crm.outcome(f"good {number}") for number in range(len(hopeless))} == {"succeeded"}
    *letters, (callback, _) = crm.dead_letters(len(hopeless) + 1)
    assert [(about.headers["mine"], body) for about, body in letters] == list(enumerate(hopeless))
    assert all(about.headers["x-reason"] and about.expiration is None for about, _ in letters)
    assert (callback.headers["x-reason"], callback.headers["x-routing-key"]) == ("no job has this token", "callback")


@pytest.mark.parametrize("odd", [{"correlation_id": b"\xff\x00"}, {"timestamp": 1_800_000_000 * 10**9}])
def test_properties_that_cannot_be_read_do_not_stop_a_job(site, odd):
    site.start(require_user_id=True)
    business = site.business(user := urlsplit(site.amqp_url).username)
    assert business.outcome(business.submit("a", properties=odd | {"user_id": user})) == "succeeded"


def test_a_dead_letter_that_cannot_be_published_holds_up_no_job_and_is_not_lost(site, own_rabbitmq):
    service, crm = site.start(), site.business()
    service.signal(signal.SIGSTOP)
    crm.publish("submit", b"not JSON")
    crm.submit("a")
    crm.publish("submit", b"nor this")
    own_rabbitmq.ctl("set_vm_memory_high_watermark", "0")  # blocks every publisher
    try:
        service.signal(signal.SIGCONT)
        site.until_status("a", "succeeded")
        awaited = {b"not JSON", b"nor this"}
        while awaited:  # one may come twice, from the broker and from a late publish
            awaited -= {body for _, body in crm.dead_letters(1)}
    finally:
        own_rabbitmq.ctl("set_vm_memory_high_watermark", "0.6")
    assert crm.outcome("a") == "succeeded"


def test_a_flood_of_large_messages_is_all_stored(site):
    site.start(capacity={"split": 1, "parked": 0})
    crm = site.business()
    for number in range(12):
        crm.submit(str(number), "x" * 5_000_000, task_type="parked")
    assert crm.outcome(crm.submit("last")) == "succeeded"
    assert site.sql("select count(*) from requests where length(source) > 5000000")[0][0] == 12


def test_deleted_queues_are_declared_again(site):
    site.start()
    crm = site.business()
    for queue in "dead", "jobs":
        crm.channel.queue_delete(f"{site.namespace}.{queue}")

    def published():
        try:
            crm.publish("submit", b"not JSON")
        except pika.exceptions.UnroutableError:
            return False
        return True

    until(published)
    assert crm.outcome(crm.submit("a")) == "succeeded"
    assert crm.dead_letters(1)[0][1] == b"not JSON"


def test_a_trace_reaches_the_download_the_result_and_the_log_and_no_secret_does(site):
    service, crm = site.start(log_format="json", log_level="debug", admin_token="s3cret-token"), site.business()
    url = site.web.serve("/a.txt", "The s3cret merger.") + "?signature=s3cret"
    crm.result(crm.submit("a", url, {"headers": {"traceparent": TRACEPARENT}}))
    crm.result(crm.submit("b", "The s3cret merger.", priority="s3cret"))
    crm.result(crm.submit("c", f"{site.web.url}/gone?signature=s3cret"))
    assert site.web.requests[0].headers["traceparent"] == TRACEPARENT
    assert crm.parts["a"][0].properties.headers == {"traceparent": TRACEPARENT}
    assert service.stop() == 0
    log = site.log.read_text()
    [ended] = [entry for entry in map(json.loads, log.splitlines()) if entry["message"] == "succeeded"]
    assert (ended["business"], ended["job_id"], ended["attempt"], ended["trace_id"]) == (
        "crm",
        "a",
        1,
        TRACEPARENT[3:35],
    )
    assert "s3cret" not in log and f":{urlsplit(site.amqp_url).password}@" not in log
