import asyncio
import runpy
from functools import partial
from pathlib import Path

import pytest

from splitter.jobs import states
from splitter.jobs.failure import Failure
from splitter.store import transitions
from splitter.store.operators import requeue
from tests.support.store import new_job, success
from tests.support.terminal import add_one_of_each

SCRIPT = Path(__file__).parents[2] / "scripts/requeue_waiting.py"


@pytest.fixture
def script(command):
    return partial(command, main=runpy.run_path(str(SCRIPT))["main"])


def counts(output):
    assert output.status == 0, output.err
    return {status: int(jobs) for status, jobs in map(str.split, output.out.splitlines()[1:])}


async def waiting(store):
    return dict(await store.sql("select job_id, priority from jobs where status = 'wait'"))


async def test_by_default_it_takes_only_jobs_that_nothing_is_working_on(store, script):
    await add_one_of_each(store)
    done = await script()
    assert done.out.startswith("Requeued 3 jobs.\n") and counts(done) == {"wait": 1, "retry_wait": 1, "running": 1}
    assert await waiting(store) == {"wait": 5, "retry_wait": 5, "expired": 5}


async def test_suspended_and_failed_jobs_must_be_named(store, script):
    await add_one_of_each(store)
    done = await script("--status", "Failed", "--status", "suspended", "--status", "failed", "--priority", 0)
    assert counts(done) == {"suspended": 1, "failed": 1}
    assert await waiting(store) == {"wait": 5, "suspended": 0, "failed": 0}
    claimed = {job.job_id: (job.revision, job.attempts, job.failures) for job in await store.claim(3)}
    assert (claimed["failed"], claimed["suspended"]) == ((2, 1, 0), (1, 1, 0))


async def test_a_dry_run_counts_the_same_and_changes_nothing(store, script):
    await add_one_of_each(store)
    before = await store.sql("select * from jobs order by id")
    options = [f"--status={status}" for status in requeue.POSSIBLE] + ["--priority=9"]
    dry = await script(*options, "--dry-run")
    assert dry.out.startswith("Would requeue 5 jobs.") and await store.sql("select * from jobs order by id") == before
    assert counts(dry) == counts(await script(*options))


async def test_every_filter_must_match(store, script):
    for job_id, business, code in (
        ("hit", "crm", "timeout"),
        ("young", "crm", "timeout"),
        ("a", "erp", "timeout"),
        ("b", "crm", "empty"),
    ):
        job = await store.running(job_id, business=business, max_retries=0)
        await transitions.apply(store, [states.fail(job, Failure(code, ""))])
    await store.sql("update jobs set queued_at = now() - interval '2 hours' where job_id <> 'young'")
    await script("--status=failed", "--business=crm", "--error-code=TIMEOUT", "--older-than=3600")
    assert await waiting(store) == {"hit": 5}


async def test_batches_take_each_job_once(store, script, monkeypatch):
    monkeypatch.setattr(requeue, "BATCH", 3)
    await store.add(*(new_job(f"j{n}") for n in range(9)))
    assert counts(await script("--status=wait", "--priority=8")) == {"wait": 9}
    assert list((await waiting(store)).values()) == [8] * 9


async def test_the_run_whose_lease_ran_out_can_write_no_more(store, script):
    await store.add(new_job("a"))
    [stalled] = await store.claim(lease_s=-1)
    await script()
    assert await transitions.apply(store, [success(stalled)]) == []
    await store.claim()
    assert await transitions.apply(store, [success(stalled)]) == []


async def test_a_lease_that_is_renewed_at_the_same_moment_is_safe(store, script):
    await store.add(new_job("a"))
    await store.claim(lease_s=-1)
    async with store.engine.connect() as renewal:
        await renewal.exec_driver_sql("begin")
        await renewal.exec_driver_sql("update jobs set due_at = now() + interval '1 minute'")
        running = asyncio.ensure_future(script("--status=running"))
        while not running.done() and not await store.sql("select 1 from pg_locks where not granted"):
            pass
        await renewal.exec_driver_sql("commit")
    assert counts(await running) == {"running": 0} and await store.statuses() == {"a": "running"}


async def test_bad_input_is_named(script):
    for option in "--status=succeeded", "--priority=10", "--older-than=-1", "--older-than=nan", "--business=a b":
        refused = await script(option)
        assert refused.status == 2 and f"argument {option.partition('=')[0]}" in refused.err
    assert "`splitter serve` makes or migrates them" in (await script()).refusal


def test_a_running_instance_finds_what_was_requeued(site):
    site.start()
    crm, url = site.business(), site.web.serve("/a.txt")
    site.web.script("/a.txt", 503)
    assert crm.outcome(crm.submit("a", url, max_retries=0)) == "source_unavailable"
    assert site.python(SCRIPT, "--status", "failed").stdout == "Requeued 1 job.\nfailed  1\n"
    assert crm.outcome("a", revision=2) == "succeeded"
