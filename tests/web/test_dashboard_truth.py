"""The dashboard says what is so, above all when something is wrong."""

import re
from asyncio import to_thread
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from playwright.async_api import expect

from scripts.soak.cable import Cable
from splitter.jobs import states
from splitter.jobs.failure import Failure
from splitter.jobs.job import Status
from splitter.store import answers, instances, transitions
from splitter.store.operators import interventions, requeue
from tests.support.browser import click, open_job, open_page, sign_in, skip_to_refresh
from tests.support.store import new_job, success, token_of

STALE = re.compile("stale")
UNREADABLE = Failure("unreadable", "it is damaged")


async def test_with_the_database_stopped_all_is_stale_and_no_row_belies_the_filter(store, own_postgres, page, token):
    await store.add(new_job("a"))
    await sign_in(page, token)
    await expect(page.locator("#jobs a")).to_have_text(["a"])
    await expect(page.locator("#tiles strong").first).to_have_text("1")
    await to_thread(own_postgres.kill)
    await skip_to_refresh(page)
    for part in "overview", "jobs":
        await expect(page.locator(f"#{part}")).to_have_class(STALE)
        await expect(page.locator(f"#{part}-fault")).to_have_text(re.compile(r"database is unavailable.* s old"))
    await page.clock.fast_forward("02:00")
    await expect(page.locator("#overview-fault")).to_contain_text("is 2 min")
    await page.get_by_label("Status").select_option("failed")
    await expect(page.locator("#jobs")).to_be_empty()

    await to_thread(own_postgres.start)
    await skip_to_refresh(page)
    await expect(page.locator("#jobs")).to_have_text("No job matches.")
    await expect(page.locator(".stale")).to_have_count(0)
    await expect(page.get_by_role("alert")).to_have_count(0)


async def test_a_database_that_hangs_makes_the_page_stale(store, page, token):
    await store.add(new_job("a"))
    await sign_in(page, token)
    await expect(page.locator("#jobs a")).to_have_text(["a"])
    async with store.engine.connect() as holder:
        for statement in "begin", "lock jobs":
            await holder.exec_driver_sql(statement)
        await page.clock.run_for(7000)
        await expect(page.locator("#jobs")).to_have_class(STALE)
        await holder.exec_driver_sql("rollback")
    await expect(page.locator(".stale")).to_have_count(0)


async def test_a_bad_filter_is_explained_and_shows_no_row(store, page, token):
    await store.add(new_job("a"))
    await sign_in(page, token)
    await expect(page.locator("#jobs a")).to_have_text(["a"])
    await page.get_by_label("Business").fill("no such")
    await click(page, "Find")
    await expect(page.locator("#jobs-fault")).to_have_text(
        "business: may have only up to 64 of A-Z, a-z, 0-9, - and _."
    )
    await expect(page.locator("#jobs")).to_be_empty()


async def test_a_token_that_cannot_be_checked_opens_nothing(page):
    await page.context.set_offline(True)
    await sign_in(page, "wrong")
    await expect(page.locator("#refusal")).to_have_text("The service does not answer.")
    await expect(page.locator("main")).to_be_hidden()
    assert await page.evaluate("sessionStorage.length") == 0


async def test_the_totals_are_the_databases(store, page, token):
    await store.add(*(new_job("a", business=f"b{n}") for n in range(57)))
    await transitions.apply(store, [states.fail(job, UNREADABLE) for job in await store.claim(57)])
    await store.sql("update jobs set finished_at = now() - interval '5 min'")
    await store.sql("update outbox set queued_at = now() - interval '5 min'")
    await sign_in(page, token)
    await expect(page.locator("#tiles .card")).to_contain_text(["hour057 failed", "Held parts57"])
    await expect(page.locator("#warnings")).to_contain_text("b0 and 56 others")

    await requeue.requeue(store, requeue.Selection([Status.FAILED]))
    jobs = await store.claim(57)
    await transitions.apply(store, [*map(success, jobs[:30]), *(states.fail(job, UNREADABLE) for job in jobs[30:])])
    await skip_to_refresh(page)
    await expect(page.locator("#tiles")).to_contain_text("hour3027 failed", timeout=40_000)


async def test_a_history_has_each_revision_suspension_and_end(store, page, token, command):
    job = new_job("a")
    await store.add(replace(job, spec=replace(job.spec, metadata='{"id":1234567890123456789}')))
    await transitions.apply(store, [states.fail(*await store.claim(), UNREADABLE)])
    for act in interventions.retry, interventions.cancel, interventions.retry:
        await act(store, "crm", "a")
    [job] = await store.claim()
    await transitions.apply(store, [states.suspend(job, 3600)])
    await store.sql(
        "update jobs set queued_at = queued_at - interval '3 min', started_at = started_at - interval '3 min'"
    )
    for table, times in ("history", "at queued_at started_at"), ("failures", "failed_at started_at"):
        await store.sql(f"update {table} set " + ", ".join(f"{at} = {at} - interval '3 min'" for at in times.split()))
    await answers.take(store, token_of(job), b'{"text":"a"}', resume_early=True)
    await transitions.apply(
        store, [states.succeed(*await store.claim(instance="two"), success(job).result._replace(body=b"{}"))]
    )

    await sign_in(page, token)
    panel = await open_job(page, "a")
    history = [
        *("Accepted", "Started on one", "Attempt 1 failed with unreadable", "Failed"),
        *("Revision 2 began", "Cancelled"),
        *("Revision 3 began", "Started on one", "Went to the converter", "The converter answered"),
        *("Started on two", "Succeeded"),
    ]
    await expect(panel.locator(".history .key")).to_have_text(history)
    said = await panel.locator(".diagnosis").text_content()
    assert re.match(
        r"Revision 3 succeeded 3 min .* and 3 min .* after the job was accepted. It was at the converter for 3 min",
        said,
    )
    await expect(panel).to_contain_text('{"id":1234567890123456789}')
    shown = (await command("jobs", "show", "crm", "a")).out
    assert shown.startswith(said) and re.search(".*".join(history), shown, re.DOTALL)


async def test_steps_and_run_at(store, page, token):
    run_at = datetime.now(UTC) + timedelta(hours=2, seconds=50)
    await store.add(replace(new_job("a", then=("review", "embed")), run_at=run_at))
    await sign_in(page, token)
    await expect(page.locator("#tiles")).to_contain_text("For later11 scheduled")
    panel = await open_job(page, "a")
    await expect(panel).to_contain_text(f"Run at{run_at.astimezone():%Y-%m-%d %H:%M:%S}")
    await click(page, "Run now")
    await expect(panel).to_contain_text("jobs ahead of it")
    await transitions.apply(store, [states.advance(*await store.claim(), b"")])
    await skip_to_refresh(page)
    await expect(panel.locator(".steps li")).to_have_text(["split succeeded", "review wait", "embed not begun"])
    history = ["Accepted", "Put off for 2 h 0 min by its run_at", "Put in line by an operator", "Started on one"]
    await expect(panel.locator(".history .key")).to_have_text([*history, "Went on to step 2, review"])


async def test_one_instance_without_the_broker_is_named(store, page, token):
    for name, has_broker in ("one", True), ("two", False):
        await instances.report(store, name, {"split": 1}, has_broker=has_broker)
    await sign_in(page, token)
    await expect(page.locator("#warnings p")).to_have_text(["The broker (RabbitMQ) is unavailable to two."])


async def test_on_a_running_service_each_wait_has_its_true_cause(site, chromium, token):
    limits = {"paused": {"slots": 0}}
    with Cable(site.amqp_url) as cable:
        settings = {"admin_token": token, "capacity": {"split": 2}, "processes": 1, "business_limits": limits}
        service = await to_thread(site.start, amqp_url=cable.url, **settings)
        crm, paused = site.business(), site.business("paused")
        for job_id in "first", "second":
            crm.submit(job_id, site.web.serve(f"/{job_id}.txt", hold=True))
            await to_thread(site.until_status, job_id, "running")
        paused.submit("stopped", priority=9)
        crm.submit("third")
        await to_thread(site.until_stored, 4)

        async with open_page(chromium, service.url) as page:
            await sign_in(page, token)
            await expect(page.locator("#warnings")).to_contain_text("gives no slots to paused")
            for job_id, business, cause in (
                ("first", "crm", "has been running"),
                ("second", "crm", "waits for a worker process"),
                ("third", "crm", "It has 0 jobs ahead of it, with 2 of 2 slots"),
                ("stopped", "paused", "SPLITTER_BUSINESS_LIMITS gives paused no slots"),
            ):
                await expect(await open_job(page, job_id, business)).to_contain_text(cause)
            site.web.release("/first.txt")
            await expect(await open_job(page, "second")).to_contain_text("has been running")

            cable.unplug()
            site.web.release()
            await expect(page.get_by_role("dialog")).to_contain_text("The broker (RabbitMQ) is unavailable")
            await to_thread(site.sql, "update outbox set queued_at = now() - interval '1 min'")
            await skip_to_refresh(page)
            await expect(page.locator("#held")).to_contain_text("crm")
            await expect(page.locator("#warnings p")).to_contain_text(["The broker (RabbitMQ) is unavailable."])
            await expect(page.locator("#warnings")).not_to_contain_text("until a queue takes them")


async def test_a_batch_shows_its_progress_its_failures_and_its_jobs(site, chromium, token):
    service, crm = await to_thread(site.start, admin_token=token), site.business()
    items = [
        {"name": "good", "text": "Some text."},
        {"name": "<b>blank", "text": " "},
        {"name": "slow", "url": site.web.serve("/slow.txt", hold=True)},
    ]
    crm.submit("may/outsider")
    crm.submit("may", {"items": items})
    for job_id in "may/good", "may/<b>blank":
        crm.result(job_id)
    async with open_page(chromium, service.url) as page:
        links = page.locator("#jobs a")
        await sign_in(page, token)
        await page.get_by_label("Kind").select_option("Batches")
        await expect(links).to_have_text(["may"])
        panel = await open_job(page, "may")
        await expect(panel).to_contain_text("It is a batch of 3 jobs: 1 succeeded, 1 failed, 1 to go.")
        await expect(panel).to_contain_text("a list of files in the message")
        await expect(panel.locator("td")).to_contain_text(["may/<b>blank", "empty: "])
        await panel.get_by_role("link", name="3 jobs").click()
        await expect(links).to_have_text(["may/slow", "may/<b>blank", "may/good"])
        await links.first.click()
        await panel.get_by_role("link", name="may", exact=True).click()
        site.web.release()
        crm.result("may")
        await skip_to_refresh(page)
        await expect(panel.locator(".diagnosis")).to_contain_text("It succeeded")
        await expect(panel.locator(".output")).to_contain_text('"total":3')
    assert "may/<b>blank  empty" in site.command("jobs", "show", "crm", "may").stdout
    assert "outsider" not in (listed := site.command("jobs", "list", "--batch", "may").stdout) and "may/slow" in listed
