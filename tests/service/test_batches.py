"""Batches: a folder or a list of items, with a job for each file and one summary."""

import os

import pytest

from splitter.jobs.batch import MAX_FILES, PAGE_FILES
from tests.support.business import inline
from tests.support.waiting import until


def items(*names, **source):
    return {"items": [{"name": name, "text": f"Text of {name}."} | source for name in names]}


def summary(business, job_id, revision=None):
    output = business.result(job_id, revision, seconds=90)["output"]
    failures = {failure["job_id"]: failure["code"] for failure in output["failures"]}
    return output["total"], output["succeeded"], output["failed"], output["cancelled"], failures


@pytest.fixture
def inbox(site, tmp_path):
    (folder := tmp_path / "inbox").mkdir()
    site.configure(allowed_sources=[folder.as_uri(), site.web.url])
    return folder


def test_each_file_of_a_folder_is_a_job_with_the_batchs_fields(site, inbox):
    (inbox / "a").mkdir()
    odd = ["long" * 60, "line\nbreak", os.fsdecode("合同".encode("gb18030"))]
    for name in "b 100%.txt", "a/z.txt", ".hidden", *odd:
        (inbox / name).write_text("It rained. We stayed in.")
    (inbox / "blank.txt").touch()
    (inbox / "log.txt").symlink_to(site.log)
    site.start(capacity={"split": 1})
    crm, fields = site.business(), {"options": {"max_size": 15}, "metadata": {"by": "ops"}, "progress": True}
    crm.submit("may", {"folder": inbox.as_uri()}, {"correlation_id": "c"}, **fields)
    assert summary(crm, "may") == (7, 5, 2, 0, {"may/blank.txt": "empty", "may/log.txt": "source_not_allowed"})
    ids = [row["job_id"] for row in site.sql("select job_id from jobs where batch is not null order by started_at")]
    assert ids[:3] == ["may/a/z.txt", "may/b 100%.txt", "may/blank.txt"]
    assert {(crm.result(job)["batch"], crm.result(job)["metadata"]["by"]) for job in ids} == {("may", "ops")}
    assert {tuple(crm.texts(job)) for job in ids} == {("It rained.", "We stayed in."), ()}
    assert {crm.parts[job][0].properties.correlation_id for job in ids} == {"c"}
    assert crm.notes["may/a/z.txt"][0]["stage"] == "queued" and "batch" not in crm.result("may")

    # A file's job is the one that a single submit would be, and its later fate leaves the summary as it was.
    first = crm.parts.pop("may")[0].body
    del crm.parts["may/a/z.txt"]
    assert crm.outcome(crm.submit("may/a/z.txt", {"url": (inbox / "a/z.txt").as_uri()}, **fields)) == "succeeded"
    assert crm.result(crm.submit("may/blank.txt", "Filled in."), revision=2)["batch"] == "may"
    assert crm.result(crm.submit("may", {"folder": inbox.as_uri()}, **fields)) == first


def test_bad_batches_are_refused_and_start_nothing(site, inbox):
    site.start()
    crm = site.business()
    bad = {
        "twins": (items("a", "b", "a"), "invalid_request"),
        "two places": (items("a", url="http://a"), "invalid_request"),
        "nested": (items("a", folder=inbox.as_uri()), "invalid_request"),
        "one hash": (items("a") | {"sha256": "0" * 64}, "invalid_request"),
        "web": ({"folder": site.web.url}, "invalid_request"),
        "outside": ({"folder": inbox.parent.as_uri()}, "source_not_allowed"),
        "missing": ({"folder": (inbox / "missing").as_uri()}, "source_not_found"),
        "many": (items(*map(str, range(MAX_FILES + 1))), "too_large"),
    }
    assert {job: crm.outcome(crm.submit(job, bad[job][0])) for job in bad} == {job: bad[job][1] for job in bad}
    assert crm.outcome(crm.submit("copies", items(*map(str, range(2000))), input="x" * 10**6)) == "too_large"
    assert set(site.statuses()) == {"missing", "many", "copies"}
    (inbox / "missing").mkdir()
    assert summary(crm, crm.submit("missing", bad["missing"][0]), revision=2) == (0, 0, 0, 0, {})


def test_items_meet_jobs_and_cancels_that_came_first(site):
    site.start(business_limits={"crm": {"waiting": 1}})
    crm = site.business()
    assert crm.outcome(crm.submit("list/taken", "Mine.")) == "succeeded"
    crm.cancel("list/early")
    source = items("taken", "early", "\ud800", url=None, text="Theirs.")
    source["items"] += [{"name": "a.csv"} | inline(b"a,b\n1,2\n"), {"name": "far", "url": "file:///far"}]
    crm.submit("list", source)
    assert summary(crm, "list") == (5, 2, 2, 1, {"list/taken": "duplicate_job_id", "list/far": "source_not_allowed"})
    assert (crm.outcome("list/early"), crm.result("list/early")["batch"]) == ("cancelled", "list")
    assert crm.result("list/a.csv")["document"]["format"] == "csv"
    assert len(crm.parts["list/taken"]) == 1
    assert site.command("jobs", "forget", "crm", "list").returncode == 0
    assert site.statuses() == {"list/taken": "succeeded"} and not site.sql("select from batches")


def test_a_batch_holds_no_slot_has_no_deadline_and_is_cancelled_and_retried_as_one(site):
    site.start(capacity={"split": 1}, callback_timeout_s=0.1)
    crm, source = site.business(), items("quick")
    source["items"] += [{"name": name, "url": site.web.serve(f"/{name}", hold=True)} for name in ("slow", "slower")]
    crm.submit("list", source, progress=True)
    crm.until(lambda: 33 in [note["percent"] for note in crm.notes["list"]] and site.web.downloading)
    assert site.statuses() == {
        "list": "suspended",
        "list/quick": "succeeded",
        "list/slow": "running",
        "list/slower": "wait",
    }
    crm.cancel("list")
    assert {crm.outcome(job) for job in ("list", "list/slow", "list/slower")} == {"cancelled"}
    until(lambda: not site.web.downloading)
    site.web.release()
    assert site.command("jobs", "retry", "crm", "list").returncode == 0
    assert summary(crm, "list", revision=2) == (3, 3, 0, 0, {})
    assert (crm.outcome("list/slow", revision=2), len(crm.parts["list/quick"])) == ("succeeded", 1)


def test_a_batchs_steps_run_for_each_file_and_not_before_its_time(site, puppets):
    site.start()
    crm = site.business()
    (site.log.parent / "list").mkdir()  # where the puppets note their runs
    steps = {"task_type": "one", "input": [{"return": "checked"}], "then": [{"task_type": "split"}]}
    crm.submit("list", items("a", "b"), run_at="2999-01-01T00:00:00Z", **steps)
    site.until_status("list", "retry_wait")
    assert len(site.statuses()) == 1
    assert site.command("jobs", "retry", "crm", "list").returncode == 0
    assert summary(crm, "list") == (2, 2, 0, 0, {})
    assert (crm.texts("list/b"), crm.result("list/b")["output"]) == (["Text of b."], "checked")
    assert not (site.log.parent / "list.one").exists()


def test_a_crash_while_a_batchs_files_start(site):
    first, crm = site.start(lease_s=2), site.business()
    names = [f"{n:04}" for n in range(PAGE_FILES + 20)]
    site.script("""
        create table gate as select true as is_shut;
        create function wait_at_gate() returns trigger language plpgsql as $$ begin
            while (select is_shut from gate) loop perform pg_sleep(0.05); end loop; return new;
        end $$;
        create trigger gate before insert on jobs for each row when (new.job_id = 'list/0510')
            execute function wait_at_gate()
    """)
    crm.submit("list", items(*names))
    until(
        lambda: site.sql("select from pg_stat_activity where wait_event = 'PgSleep' and datname = current_database()")
    )
    first.kill()
    site.start()
    site.sql("update gate set is_shut = false")
    assert summary(crm, "list") == (len(names), len(names), 0, 0, {})
    assert {crm.result(f"list/{name}")["revision"] for name in names} == {1}


def test_a_forgotten_batch_can_be_sent_again_at_once(site):
    site.start(capacity={"split": 1})
    crm = site.business()
    names = list(map(str, range(3 * PAGE_FILES)))
    crm.submit("list", items(*names, text=None, url=site.web.serve("/slow", hold=True)))
    site.until_stored(len(names) + 1)
    crm.publish("forget", {"business": "crm", "job_id": "list"})
    crm.submit("list", items(*names[::100]))
    assert summary(crm, "list") == (15, 15, 0, 0, {})
    assert len(site.statuses()) == 16
