import pytest
import urllib3

from tests.support.samples import IMAGE, TRACEPARENT
from tests.support.waiting import until
from tests.support.web import CONVERTER, Reply


@pytest.fixture
def scan(site):
    site.configure(converter_url=site.web.converter_url, capacity={"split": 1})
    return site.web.serve("/scan.png", IMAGE)


def answer(conversion, **fields):
    return urllib3.request("POST", conversion.callback_url, json=fields).status


def test_a_scan_frees_its_slot_and_resumes_with_the_first_answer(site, scan):
    site.start(max_source_bytes=1000)
    crm = site.business()
    crm.submit("scan", scan, {"headers": {"traceparent": TRACEPARENT}}, progress=True)
    site.until_status("scan", "suspended")
    [conversion] = site.web.conversions
    assert (conversion.file, conversion.pages, conversion.headers["traceparent"]) == (IMAGE, "1", TRACEPARENT)
    crm.submit("gate", site.web.serve("/gate", hold=True))
    until(lambda: site.web.downloading)

    assert [answer(conversion), answer(conversion, text="a", error="b"), answer(conversion, pages=[1])] == [400] * 3
    assert answer(conversion, text="x" * 1000) == 413
    assert (
        urllib3.request("POST", conversion.callback_url.replace(conversion.token[:8], "0" * 8), json={}).status == 404
    )
    assert [answer(conversion, pages=["# Invoice\n\nPaid."]), answer(conversion, text="Too late.")] == [200, 200]
    assert tuple(site.sql("select status, priority from jobs where job_id = 'scan'")[0]) == ("wait", 6)

    site.web.release()
    [chunk] = (result := crm.result("scan"))["chunks"]
    assert (chunk["headings"], chunk["pages"], result["attempts"]) == (["Invoice"], [1, 1], 1)
    assert len(site.web.requests_for("/scan.png")) == 1 and answer(conversion, text="Ended.") == 200
    assert "suspended" in [note["stage"] for note in crm.notes["scan"]]
    assert conversion.token not in site.log.read_text()


def test_an_answer_may_come_by_message_after_a_restart(site, scan):
    first, crm = site.start(), site.business()
    crm.submit("scan", scan)
    site.until_status("scan", "suspended")
    first.kill()
    crm.publish("callback", {"token": site.web.conversions[0].token, "text": "Paid."})
    site.start()
    assert crm.texts("scan") == ["Paid."]


def test_callback_before_the_suspension_commits(site, scan):
    site.web.on_conversion = lambda conversion: answer(conversion, text="Paid.")
    site.start()
    crm = site.business()
    assert crm.texts(crm.submit("scan", scan, max_retries=0)) == ["Paid."]
    assert len(site.web.conversions) == len(site.web.requests_for("/scan.png")) == 1


def test_the_callback_never_comes(site, scan):
    site.start(callback_timeout_s=0.5)
    crm = site.business()
    assert (crm.outcome(crm.submit("scan", scan, max_retries=1)), crm.result("scan")["attempts"]) == (
        "callback_timeout",
        2,
    )
    first, second = site.web.conversions
    assert first.token == second.token


def test_a_busy_converter_spends_no_retry_and_a_broken_one_does(site, scan):
    site.web.script(CONVERTER, Reply(429, {"Retry-After": "1"}), 503)
    site.web.on_conversion = lambda conversion: answer(conversion, error="illegible")
    site.start()
    crm = site.business()
    result = crm.result(crm.submit("scan", scan, max_retries=1))
    assert (result["error"]["code"], result["attempts"], len(site.web.conversions)) == ("converter_failed", 2, 3)
    assert "illegible" in result["error"]["message"]
    assert {(asked.file, asked.filename, asked.pages) for asked in site.web.conversions} == {(IMAGE, "scan.png", "1")}
    assert len(site.web.requests_for("/scan.png")) == 1
