"""Using the dashboard: finding a job, acting on it, and reading its result."""

import asyncio
import json
from contextlib import asynccontextmanager
from dataclasses import replace

import pytest
from playwright.async_api import expect

import splitter
from splitter.jobs import results, states
from splitter.jobs.failure import Failure
from splitter.jobs.results import Content, OutboundResult, new_result_id
from splitter.store import instances, outbox, transitions
from splitter.store.operators import interventions
from tests.support.browser import click, open_job, sign_in, skip_to_refresh
from tests.support.store import new_job
from tests.support.terminal import add_one_of_each

MARKUP = "<img src=x onerror=alert(1)><b>&amp;"


async def succeed(store, job_id, text, **options):
    job, split = await store.running(job_id), splitter.split_text(text, **options)
    bodies = results.encode_parts(job.envelope, Content(split.chunks, split.parents, text, split.document))
    result = OutboundResult(new_result_id(), len(bodies), None)
    for number, body in enumerate(bodies, 1):
        await outbox.store_ahead(store, job, result.id, number, body)
    await transitions.apply(store, [states.succeed(job, result)])
    return split, result.parts


async def fail(store, job):
    await transitions.apply(store, [states.fail(job, Failure("unreadable", MARKUP))])


@asynccontextmanager
async def delayed(page, action):
    """A button's request reaches the service only after the block."""
    may_go = asyncio.Event()

    async def hold(route):
        await may_go.wait()
        await route.continue_()

    await page.route(f"**/api/job/{action}?*", hold)
    async with page.expect_response(f"**/api/job/{action}?*"):
        yield
        may_go.set()


async def test_signing_in_to_the_overview_and_out(store, page, token):
    await add_one_of_each(store)
    await store.add(new_job("scan", business="erp", task_type="ocr"))
    await instances.report(store, "one", {"split": 5})
    await store.sql("update outbox set queued_at = now() - interval '2 hours'")

    await sign_in(page, "wrong")
    await expect(page.get_by_text("That is not the admin token.")).to_be_visible()
    await expect(page.locator("main")).to_be_hidden()
    await sign_in(page, token)
    await expect(page.locator("#tiles strong")).to_have_text(["2", "2 / 5", "2", "1", "3"])
    await expect(page.locator("#warnings p")).to_contain_text(["slots for ocr, which has 1 waiting job", "for crm"])
    await expect(page.locator("#businesses td:first-child")).to_have_text(["crm", "erp"])
    await expect(page.locator("#instances")).to_contain_text("split 2 / 5")
    await expect(page.locator("#held td")).to_have_text(["crm", "3", "2 h 0 min"])
    await expect(page.locator(".bars > div")).to_have_count(60)
    await expect(page.locator(".bars span")).to_have_count(3)

    await click(page, "Sign out")
    await expect(page.get_by_label("Admin token")).to_be_visible()
    assert "crm" not in await page.content() and await page.evaluate("sessionStorage.length") == 0


async def test_finding_a_job_and_acting_on_it(store, page, token):
    await add_one_of_each(store)
    await sign_in(page, token)
    panel = await open_job(page, "placeholder")
    await expect(panel).to_contain_text("A cancel came for this id")
    await expect(panel.get_by_role("button")).to_have_text(["Forget", "Close"])
    await page.keyboard.press("Escape")

    await page.get_by_label("Business").fill(" crm ")
    await page.get_by_label("Status").select_option("failed")
    await expect(page.locator("#jobs a")).to_have_text(["failed"])
    await page.locator("#jobs a").click()
    await expect(panel).to_contain_text("the server answered 503")
    await click(page, "Retry")
    await expect(panel).to_contain_text("1 job ahead of it")
    await click(page, "Cancel job")
    await expect(panel).to_contain_text("It was cancelled")
    assert (await store.statuses())["failed"] == "cancelled"
    await click(page, "Forget")
    await expect(panel).to_contain_text("There is no such job")
    await expect(panel.get_by_role("button")).to_have_text(["Close"])
    assert "failed" not in await store.statuses()
    await click(page, "Close")
    await expect(page.locator("#jobs")).to_have_text("No job matches.")


async def test_reload_and_back_keep_the_filter_and_the_page(store, page, token):
    await store.add(*(new_job(f"j{n}", business="erp") for n in range(60)), new_job("other"))
    first = page.locator("#jobs a").first
    await sign_in(page, token)
    await page.get_by_label("Business").fill("erp")
    for button, job_id in ("Find", "j59"), ("Older", "j34"), ("Older", "j9"):
        await click(page, button)
        await expect(first).to_have_text(job_id)
    await expect(page.get_by_role("button", name="Older")).to_be_disabled()

    await first.click()
    await page.reload()
    await expect(page.locator("#job-title")).to_have_text("j9")
    await page.go_back()
    await expect(page.get_by_role("dialog")).to_be_hidden()
    await expect(first).to_have_text("j9")
    await expect(page.get_by_label("Business")).to_have_value("erp")
    await click(page, "Newer")
    await expect(first).to_have_text("j34")
    for job_id in "j9", "j34", "j59", "other":
        await page.go_back()
        await expect(first).to_have_text(job_id)
    await expect(page.get_by_label("Business")).to_have_value("")


async def test_the_focus_outlasts_a_refresh_and_a_look_at_a_job(store, page, token):
    await store.add(new_job("a"))
    link = page.get_by_role("link", name="a", exact=True)
    await sign_in(page, token)
    await link.focus()
    for job_id in "b", "c":
        await store.add(new_job(job_id))
        await skip_to_refresh(page)
        await expect(page.locator("#jobs a").first).to_have_text(job_id)
        if job_id == "b":
            await expect(link).to_be_focused()
            await page.keyboard.press("Enter")
            await expect(page.locator(".diagnosis")).to_be_visible()
    await page.keyboard.press("Escape")
    await expect(link).to_be_focused()


async def test_a_double_click_retries_once(store, page, token):
    await fail(store, await store.running("a"))
    await sign_in(page, token)
    panel = await open_job(page, "a")
    await panel.get_by_role("button", name="Retry").hover()
    await page.mouse.down()
    await page.mouse.up()
    await expect(panel).to_contain_text("0 in revision 2")
    await fail(store, *await store.claim())  # as an idle service would, between the two clicks
    await skip_to_refresh(page)
    await expect(panel.get_by_role("button", name="Retry")).to_be_enabled()
    await page.mouse.down(click_count=2)
    await page.mouse.up(click_count=2)
    await store.sql("update jobs set priority = 8")
    await skip_to_refresh(page)
    await expect(panel).to_contain_text("Priority8")
    await expect(panel).to_contain_text("1 in revision 2")


async def test_a_refusal_stays_with_its_job_and_its_cause(store, page, token):
    await fail(store, await store.running("a"))
    await fail(store, await store.running("b"))
    await sign_in(page, token)
    await open_job(page, "a")
    async with delayed(page, "retry"):
        await click(page, "Retry")
        await interventions.retry(store, "crm", "a")  # another operator is quicker
    await expect(page.locator("#action-fault")).to_contain_text("status of a is wait")
    await store.claim()
    await skip_to_refresh(page)
    await expect(page.locator("#action-fault")).to_be_hidden()

    async with delayed(page, "cancel"):
        await click(page, "Cancel job")
        panel = await open_job(page, "b")
        await interventions.forget(store, "crm", "a")
    await expect(page.locator("#jobs a")).to_have_text(["b"])
    await expect(panel.get_by_role("alert")).to_have_count(0)


async def test_any_chunk_is_a_jump_away_under_its_parent(store, page, token, monkeypatch):
    monkeypatch.setattr(results, "MAX_PART_BYTES", 50_000)
    text = "# Title\n\n" + "\n\n".join(f"{MARKUP} 第{n}段" for n in range(1283))
    options = {"rule": "paragraph", "format": "markdown", "max_size": 70, "parent_size": 200, "heading_context": True}
    split, parts = await succeed(store, "a", text, **options)
    assert parts > 8 and len(split.chunks) == 1283
    await sign_in(page, token)
    panel = await open_job(page, "a")
    await expect(panel).to_contain_text(f"1,283 chunks in {len(split.parents):,} parents")

    async def expect_from(first):
        chunks = split.chunks[first : first + 20]
        await expect(panel.locator("article .text")).to_have_text([chunk.text for chunk in chunks])
        parents = [split.parents[index].text for index in sorted({chunk.parent for chunk in chunks})]
        await expect(panel.locator("details .text")).to_have_text(parents)

    await expect_from(0)
    for typed, first in ("700", 700), ("9999", 1282):
        await page.get_by_label("Go to chunk").fill(typed)
        await page.keyboard.press("Enter")
        await expect_from(first)
    for button, first in ("Previous", 1262), ("Previous", 1242), ("Last", 1263):
        await click(page, button)
        await expect_from(first)
    await expect(panel.locator("article .context").last).to_have_text("ContextTitle")
    await panel.locator("article").last.scroll_into_view_if_needed()
    for button in "Close", "Previous":
        await expect(panel.get_by_role("button", name=button)).to_be_in_viewport()
    await expect(panel.locator("img, b")).to_have_count(0)


async def test_a_job_shows_its_options_its_file_and_its_error_as_text(store, page, token):
    source = {"text": ',"filename":"decoy"' * 9000, "filename": f"{MARKUP}.txt", "format": "text"}
    job = new_job(f"../#&={MARKUP}", source=json.dumps(source).encode())
    plan = {"rule": "recursive", "max_size": 800, "overlap": 0, "parent_size": 2000, "method": "recursive"}
    await store.add(replace(job, spec=replace(job.spec, plan=plan)))
    await fail(store, *await store.claim())
    await sign_in(page, token)
    await page.get_by_role("link", name=job.job_id).click()
    await page.reload()
    await expect(page.locator("#job-title")).to_have_text(job.job_id)
    for shown in f"{MARKUP}.txt in the message", '{"max_size":800,"parent_size":2000}', f"unreadable{MARKUP}":
        await expect(page.get_by_role("dialog")).to_contain_text(shown)
    await expect(page.locator("main img, dialog img, b")).to_have_count(0)


@pytest.mark.parametrize("width", [1280, 390])
async def test_long_names_show_whole_and_push_nothing_away(store, page, token, width):
    ids = [f"{'x' * 90}{n}{'y' * 109}" for n in range(2)]
    await store.add(*(new_job(job_id, business="B" * 64) for job_id in ids))
    await page.set_viewport_size({"width": width, "height": 900})
    await sign_in(page, token)
    await expect(page.locator("#jobs a")).to_have_text(ids[::-1])
    await expect(page.locator("#businesses td").first).to_have_text("B" * 64)
    cut_off = "all => all.filter(each => each.scrollWidth > each.clientWidth).map(each => each.id || each.tagName)"
    assert await page.locator("html, #task-types, #businesses, #jobs, td").evaluate_all(cut_off) == []
