"""The dashboard in a real browser."""

import os
import shutil
from contextlib import asynccontextmanager

import pytest
from playwright.async_api import async_playwright, expect

import splitter
from splitter.jobs import results, states
from splitter.jobs.failure import Failure
from splitter.jobs.results import Content, OutboundResult, new_result_id
from splitter.store import instances, outbox, transitions
from tests.support.store import new_job
from tests.support.terminal import add_one_of_each

CHROMIUM = shutil.which("chromium")
MARKUP = "<img src=x onerror=alert(1)><b>&amp;"

pytestmark = pytest.mark.skipif(not CHROMIUM and not os.environ.get("CI"), reason="`chromium` is not on PATH")
expect.set_options(timeout=20_000)


def is_fault(line):
    return line.type == "error" and "status of 4" not in line.text  # tests ask for refusals


@asynccontextmanager
async def open_page(url):
    """Fails on a script's error, on a breach of the content policy, and on a request to another host."""
    assert CHROMIUM, "CI needs `chromium` on PATH"
    faults, requests = [], []
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=CHROMIUM)
        page = await browser.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: is_fault(line) and faults.append(line.text))
        page.on("request", lambda request: requests.append(request.url))
        page.on("dialog", lambda question: question.accept())
        await page.goto(url)
        yield page
        await browser.close()
    assert faults == []
    assert all(request.startswith(url) and "admin" not in request for request in requests)  # a word of the token


@pytest.fixture
async def page(url):
    async with open_page(url) as page:
        yield page


async def sign_in(page, token):
    await page.get_by_label("Admin token").fill(token)
    await click(page, "Sign in")


async def click(page, name):
    await page.get_by_role("button", name=name, exact=True).click()


async def succeed(store, job_id, text):
    job, split = await store.running(job_id), splitter.split_text(text, rule="paragraph")
    bodies = results.encode_parts(job.envelope, Content(split.chunks, document=split.document))
    result = OutboundResult(new_result_id(), len(bodies), None)
    for number, body in enumerate(bodies, 1):
        await outbox.store_ahead(store, job, result.id, number, body)
    await transitions.apply(store, [states.succeed(job, result)])
    return result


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

    await store.add(new_job("later"))
    await expect(page.get_by_role("link", name="later")).to_be_visible(timeout=40_000)  # by itself
    await click(page, "Sign out")
    await expect(page.get_by_label("Admin token")).to_be_visible()
    assert "crm" not in await page.content() and await page.evaluate("sessionStorage.length") == 0


async def test_finding_a_job_and_acting_on_it(store, page, token):
    await add_one_of_each(store)
    await store.add(*(new_job(f"bulk-{n}", business="erp", priority=6) for n in range(30)))
    links, dialog = page.locator("#jobs a"), page.get_by_role("dialog")
    await sign_in(page, token)
    await expect(links).to_have_count(25)
    await click(page, "Older")
    await expect(links).to_have_count(14)
    await expect(page.get_by_role("button", name="Older")).to_be_disabled()

    await page.get_by_role("link", name="placeholder").click()
    await expect(dialog).to_contain_text("A cancel came for this id")
    await expect(dialog.get_by_role("button")).to_have_text(["Close"])
    await page.keyboard.press("Escape")
    await click(page, "Newer")
    await expect(links.first).to_have_text("bulk-29")

    await page.get_by_label("Business").fill("no such")
    await click(page, "Find")
    await expect(page.locator("#jobs-fault")).to_contain_text("business: ")
    await page.get_by_label("Business").fill(" crm ")
    await page.get_by_label("Status").select_option("failed")
    await expect(links).to_have_text(["failed"])

    await links.click()
    await expect(dialog).to_contain_text("source_unavailable: the server answered 503")
    history = ["Accepted", "Attempt 1 started on one", "Attempt 1 failed", "Ended as failed"]
    await expect(dialog.locator(".history .key")).to_have_text(history)
    await click(page, "Retry")
    await expect(dialog).to_contain_text("31 jobs ahead of it")
    await click(page, "Cancel job")
    await expect(dialog).to_contain_text("Ended as cancelled")
    assert (await store.statuses())["failed"] == "cancelled"
    await click(page, "Close")
    await expect(page.locator("#jobs")).to_have_text("No job matches.")


async def test_chunks_and_errors_stay_text(store, page, token, monkeypatch):
    monkeypatch.setattr(results, "MAX_PART_BYTES", 7000)
    paragraphs = [f"{MARKUP} 第{n}段" for n in range(40)]
    assert (await succeed(store, MARKUP, "\n\n".join(paragraphs))).parts == 2
    await transitions.apply(store, [states.fail(await store.running("../#&="), Failure("unreadable", MARKUP))])
    await sign_in(page, token)

    await page.get_by_role("link", name="../#&=").click()
    await page.reload()  # the address names the job
    await expect(page.get_by_role("dialog")).to_contain_text(f"unreadable: {MARKUP}")
    await click(page, "Close")
    await page.get_by_role("link", name=MARKUP).click()
    await expect(page.locator("#job-title")).to_have_text(MARKUP)
    await expect(page.locator("article .text")).to_have_text(paragraphs[:20])
    for _ in "the rest of the first part", "the second part":
        await click(page, "Show more")
    await expect(page.locator("article .text")).to_have_text(paragraphs)
    await expect(page.get_by_role("button", name="Show more")).to_be_hidden()
    await expect(page.locator("main img, dialog img, b")).to_have_count(0)
