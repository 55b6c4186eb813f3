"""When a job runs, how much a business may ask for, and erasing."""

from datetime import UTC, datetime, timedelta

from splitter.client import Client
from tests.client.wire import waited
from tests.support.waiting import until


def test_a_job_waits_for_its_time_unless_an_operator_retries_it(site):
    site.start(capacity={"split": 1})
    crm, soon = site.business(), datetime.now(UTC) + timedelta(seconds=2)
    crm.submit("soon", run_at=soon.isoformat())
    crm.submit("later", run_at="9999-12-31T23:59:59.9999999Z", priority=9)  # .NET's greatest
    assert crm.outcome(crm.submit("past", run_at="2001-02-03t04:05:06z")) == "succeeded"
    assert "offset" in crm.result(crm.submit("vague", run_at="2999-01-01T08:00:00"))["error"]["message"]
    assert (crm.outcome("soon"), crm.result("soon")["attempts"]) == ("succeeded", 1)
    assert site.sql("select from jobs where job_id = 'soon' and queued_at = $1 and started_at >= $1", soon)

    assert "run_at" in site.command("jobs", "show", "crm", "later").stdout
    assert site.python("scripts/requeue_waiting.py", "--status", "retry_wait").stdout.startswith("Requeued 0")
    assert site.command("jobs", "retry", "crm", "later").returncode == 0
    assert crm.outcome("later") == "succeeded"


def test_a_backlog_has_a_bound_which_spares_repeats_and_named_businesses(site):
    site.start(business_limits={"*": {"slots": 0, "waiting": 2}, "hr": {"slots": 0}})
    crm, legal, hr = map(site.business, ("crm", "legal", "hr"))
    crm.submit("now")
    crm.submit("later", run_at="2999-01-01T00:00:00Z")
    crm.submit("now")
    assert crm.outcome(crm.submit("more")) == "backlog_full"
    legal.submit("its own")
    for number in range(3):
        hr.submit(str(number))
    crm.cancel("later")
    assert crm.outcome("later") == "cancelled"
    until(lambda: crm.submit("room again") in site.statuses())
    assert site.statuses().keys() == {"now", "later", "its own", "0", "1", "2", "room again"} and not crm.parts["now"]


def test_the_ceiling_on_timeouts_also_holds_for_a_job_that_was_stored_before_it(site):
    first, crm = site.start(business_limits={"crm": {"slots": 0}}), site.business()
    crm.submit("hog", site.web.serve("/a", hold=True), timeout_s=1e9, max_retries=0)
    site.until_stored(1)
    first.kill()
    site.start(business_limits={}, max_timeout_s=0.5)
    assert crm.result("hog")["error"]["message"] == "the attempt ran past its 0.5 s"


def test_a_forgotten_job_leaves_nothing_and_frees_its_id(site):
    site.start()
    deaf = site.business("deaf", listen=False)

    def traces():
        tables = site.sql("select tablename from pg_tables where schemaname = 'public' and tablename <> 'instances'")
        return {table for (table,) in tables if site.sql(f"select from {table}")} - {"alembic_version"}

    deaf.submit("unsent", "Some words. " * 100_000)
    deaf.submit("failed", " ")
    deaf.submit("running", site.web.serve("/a", hold=True))
    until(lambda: site.statuses() == {"unsent": "succeeded", "failed": "failed", "running": "running"})
    assert site.command("jobs", "forget", "deaf", "running").returncode == 0
    assert "deaf" in site.command("jobs", "forget", "deaf", "running").stderr
    for job_id in "unsent", "failed", "not yet sent":
        deaf.publish("forget", {"business": "deaf", "job_id": job_id})
    until(lambda: not site.web.downloading and not traces())

    with Client(site.amqp_url, "deaf", namespace=site.namespace) as client:
        for text in "One.", "Two.":
            client.submit("not yet sent", {"text": text}, run_at=datetime.now(UTC))
            result = waited(client, "not yet sent")
            assert (result.revision, result.chunks[0].text) == (1, text)
            client.forget("not yet sent")
