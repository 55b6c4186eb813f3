import json
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from splitter.dev.ports import free_port
from splitter.jobs import states
from splitter.jobs.failure import Failure
from splitter.store import instances, leases, transitions
from splitter.store.operators.wording import span
from tests.support.store import new_job, success
from tests.support.terminal import add_one_of_each

HOSTILE = "[bold]x[/bold] \x1b[2J\x9b\u202e\nforged"


async def show(command, job_id, business="crm"):
    return (await command("jobs", "show", business, job_id, "--json")).json


async def test_list_is_newest_first_and_filters(store, command):
    await add_one_of_each(store)
    await store.add(new_job("other", business="erp", priority=7))

    async def ids(*options):
        return [job["job_id"] for job in (await command("jobs", "list", "--json", *options)).json]

    assert await ids("--limit", 3) == ["other", "placeholder", "wait"]
    assert await ids("--status", "WAIT") == ["other", "wait"]
    assert await ids("--status", "wait", "--business", "crm") == ["wait"]
    assert await ids("--status", "cancelled") == ["placeholder", "cancelled"]
    assert await ids("--status", "running") == ["expired", "running"]
    assert await ids("--business", "nobody") == []
    [job] = (await command("jobs", "list", "--json", "--business", "erp")).json
    assert job.items() >= {"business": "erp", "status": "wait", "priority": 7, "task_type": "split"}.items()


async def test_a_table_lines_up_and_never_cuts_an_id(store, command):
    await store.add(new_job("合同"), new_job("x" * 200))
    listed = await command("jobs", "list", "--limit", 2)
    header, long, wide = listed.out.splitlines()
    assert header.index("STATUS") == long.index("wait") == wide.index("wait") + 2  # each of the two takes two cells
    assert "x" * 200 in long and "--limit" in listed.err


async def test_show_says_why_each_job_is_where_it_is(store, command):
    await add_one_of_each(store)
    for job_id, reason in {
        "wait": "0 jobs ahead of it, and no instance is alive",
        "running": "Attempt 1 has been running on one for",
        "expired": "The lease of one ran out",
        "suspended": "the converter",
        "retry_wait": "Attempt 1 failed with source_unavailable. The next try is in 59 min",
        "failed": "It failed with source_unavailable after 1 attempt.",
        "succeeded": "has not taken 1 result part yet",
        "cancelled": "It was cancelled",
        "placeholder": "A cancel came for this id, but no job has",
    }.items():
        assert reason in (await command("jobs", "show", "crm", job_id)).out.splitlines()[0]
        assert reason in (await show(command, job_id))["diagnosis"]


async def test_a_busy_converter_is_not_blamed_on_an_earlier_failure(store, command):
    await transitions.apply(store, [states.fail(await store.running("a"), Failure("timeout", "slow", retry=True))])
    await command("jobs", "retry", "crm", "a")
    await transitions.apply(store, [states.snooze(*await store.claim(), 60)])
    assert (await show(command, "a"))["diagnosis"].startswith("The converter was busy.")


async def test_show_lists_each_failed_attempt_across_revisions(store, command):
    await store.add(new_job("a", max_retries=1))
    for instance in "first", "second", "third":
        [job] = await store.claim(instance=instance)
        await transitions.apply(store, [states.fail(job, Failure("timeout", f"slow on {instance}", retry=True))])
        await command("jobs", "retry", "crm", "a")
    job = await show(command, "a")
    assert [(each["revision"], each["attempt"], each["instance"]) for each in job["failures"]] == [
        (1, 1, "first"),
        (1, 2, "second"),
        (2, 1, "third"),
    ]
    assert (job["parts"], job["unsent_parts"]) == (0, 1)
    assert (await command("jobs", "show", "crm", "a")).out.endswith("third     timeout  slow on third\n")


async def test_show_counts_the_jobs_ahead(store, command):
    await store.add(
        *(new_job(f"own{n}") for n in range(4)),
        *(new_job(f"many{n}", business="erp") for n in range(9)),
        new_job("few", business="hr"),
        new_job("urgent", business="hr", priority=6),
        new_job("lazy", priority=4),
        new_job("elsewhere", task_type="ocr", priority=9),
    )
    standing = (await show(command, "own2"))["standing"]
    expected = {"ahead": 7, "higher_priority": 1, "same_business": 2, "other_businesses": 4}
    assert standing.items() >= expected.items()
    # With the other businesses first in turn, that is just how many start before it.
    last = "crm"
    for _ in range(8):
        [job] = await store.claim(last_served=[last] * 10)
        last = job.business if job.priority == 5 else last
    assert job.job_id == "own2"


async def test_show_tells_whether_anything_could_run_a_waiting_job(store, command):
    await store.running("busy")
    await store.add(new_job("a"), new_job("b", task_type="ocr"))
    await instances.report(store, "gone", {"split": 9, "ocr": 9})
    await instances.report(store, "one", {"split": 1, "ocr": 0})
    await store.sql("update instances set seen_at = now() - interval '1 minute' where name = 'gone'")
    assert (await show(command, "a"))["diagnosis"].endswith("with 1 of 1 slot for split in use.")
    assert "no live instance has slots for the task type ocr" in (await show(command, "b"))["diagnosis"]


async def test_a_job_that_waited_for_a_process_has_a_start_only_if_it_ran(store, command):
    ran, cancelled = await store.running("ran"), await store.running("cancelled")
    runs = ran.current_run, cancelled.current_run
    await leases.renew(store, runs, 30, awaiting_process=runs)
    assert "waits for a worker process" in (await show(command, "ran"))["diagnosis"]
    await transitions.apply(store, [success(ran), states.cancel(cancelled)])
    for job_id, events in ("ran", ["accepted", "started", "succeeded"]), ("cancelled", ["accepted", "cancelled"]):
        assert [entry["event"] for entry in (await show(command, job_id))["timeline"]] == events


async def test_a_business_at_its_limit_is_told_so_and_is_ahead_of_nobody(store, command):
    await store.running("busy", business="erp")
    await store.add(new_job("a"), new_job("b", business="erp", priority=9), new_job("c", business="hr", priority=9))
    await instances.report(store, "one", {"split": 2}, {"*": 0, "erp": 1, "crm": None})
    assert (await show(command, "a"))["standing"]["ahead"] == 0
    assert "erp is at its limit of 1 slot" in (await show(command, "b", "erp"))["diagnosis"]
    assert "gives hr no slots" in (await show(command, "c", "hr"))["diagnosis"]
    await instances.report(store, "unlimited", {"split": 2})
    assert (await show(command, "a"))["standing"]["ahead"] == 2


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        ({"url": "https://me:s3cret@files.test/a.pdf?signature=s3cret#s3cret"}, "https://files.test/a.pdf"),
        ({"text": "s3cret", "filename": "\ud800.txt"}, "?.txt in the message (44 bytes as sent)"),
        ({"text": "s3cret" * 20_000}, "a document in the message (120,012 bytes as sent)"),
        ({"text": "s3cret" * 20_000, "filename": '"a".txt'}, '"a".txt in the message (120,037 bytes as sent)'),
        ({"folder": "s3://me:s3cret@docs/may"}, "s3://docs/may"),
        ({"items": [{"url": "s3://a/s3cret"}]}, "a list of files in the message (37 bytes as sent)"),
    ],
)
async def test_show_describes_a_source_without_its_secrets(store, command, source, shown):
    new = new_job("a", source=json.dumps(source).encode())
    await store.add(replace(new, spec=replace(new.spec, is_batch="folder" in source or "items" in source)))
    job = await show(command, "a")
    assert job["request"]["source"] == shown and "s3cret" not in str(job)


async def test_users_text_stays_text(store, command):
    job = await store.running("[red]a\u202e", max_retries=0)
    await transitions.apply(store, [states.fail(job, Failure("unreadable", HOSTILE))])
    table, as_json = [await command("jobs", "show", "crm", job.job_id, *form) for form in ([], ["--json"])]
    assert r"[bold]x[/bold] \x1b[2J\x9b\u202e\nforged" in table.out
    assert r"[red]a\u202e" in (await command("jobs", "list")).out
    assert as_json.out.rstrip().isprintable() and as_json.json["failures"][0]["message"] == HOSTILE


async def test_retry_runs_an_ended_job_afresh_and_hastens_a_waiting_one(store, command):
    await add_one_of_each(store)
    for job_id, revision, attempts in ("failed", 2, 0), ("cancelled", 2, 0), ("retry_wait", 1, 1):
        assert (await command("jobs", "retry", "crm", job_id, "--json")).json["status"] == "wait"
        job = await show(command, job_id)
        assert (job["status"], job["revision"], job["attempts"]) == ("wait", revision, attempts)
        assert job["finished_at"] is job["due_at"] is None
    failures = {job.job_id: job.failures for job in await store.claim(9)}
    assert failures == {"failed": 0, "cancelled": 0, "retry_wait": 1, "wait": 0}


async def test_cancel_ends_any_live_job_with_a_result(store, command):
    await add_one_of_each(store)
    for job_id in "wait", "running", "suspended", "retry_wait":
        assert (await command("jobs", "cancel", "crm", job_id)).out == f"The job {job_id} of crm is cancelled.\n"
        job = await show(command, job_id)
        assert (job["status"], job["unsent_parts"]) == ("cancelled", 1)


async def test_a_refusal_says_why_and_changes_nothing(store, command):
    await add_one_of_each(store)
    before = await store.sql("select * from jobs order by id")
    for action, job_id, cause in (
        *(("retry", status, f"is {status}, and only") for status in ("wait", "running", "suspended", "succeeded")),
        *(("cancel", status, f"is {status}, and a job that") for status in ("succeeded", "failed", "cancelled")),
        *((action, "placeholder", "only a cancel has come") for action in ("retry", "cancel")),
        *((action, "unknown", "crm has no job unknown") for action in ("show", "retry", "cancel")),
    ):
        assert cause in (await command("jobs", action, "crm", job_id)).refusal
    assert await store.sql("select * from jobs order by id") == before


async def test_a_bad_argument_is_named(command):
    for arguments, name in (
        (["list", "--limit", 0], "--limit"),
        (["list", "--status", "done"], "--status"),
        (["show", "two words", "a"], "BUSINESS"),
        (["show", "crm", "\udcff"], "JOB_ID"),
    ):
        refused = await command("jobs", *arguments)
        assert refused.status == 2 and f"argument {name}" in refused.err


async def test_a_database_that_cannot_be_used_gives_one_line(command, monkeypatch):
    assert "`splitter serve` makes or migrates them" in (await command("jobs", "list")).refusal
    for url, cause in (
        (f"postgresql://me:s3cret@127.0.0.1:{free_port()}/db", "the database is unavailable"),
        ("postgresql://127.0.0.1:s3cret/with-a-slash@127.0.0.1/db", "SPLITTER_DATABASE_URL"),
    ):
        monkeypatch.setenv("SPLITTER_DATABASE_URL", url)
        refusal = (await command("jobs", "list")).refusal
        assert cause in refusal and "s3cret" not in refusal


@pytest.mark.parametrize(
    ("seconds", "spelt"),
    [(-1, "0.0 s"), (4.21, "4.2 s"), (59.9, "59 s"), (60, "1 min 0 s"), (12_000, "3 h 20 min"), (90_000, "1 d 1 h")],
)
def test_spans(seconds, spelt):
    start = datetime.now(UTC)
    assert span(start, start + timedelta(seconds=seconds)) == spelt
