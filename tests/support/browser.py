"""An operator at the dashboard, in a real browser."""

import os
import shutil
import subprocess
from contextlib import asynccontextmanager

import pytest
from playwright.async_api import async_playwright, expect

from tests.support.waiting import until

REFRESH_MS = 3000

expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def chromium(tmp_path_factory):
    """The address of one browser, which the tests of a module share."""
    if not (program := shutil.which("chromium")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("`chromium` is not on PATH")
    profile = tmp_path_factory.mktemp("chromium")
    flags = "--headless", "--no-sandbox", "--disable-background-networking", "--remote-debugging-port=0"
    with subprocess.Popen([program, *flags, f"--user-data-dir={profile}"], stderr=subprocess.DEVNULL) as process:
        try:
            announced = profile / "DevToolsActivePort"
            port = until(lambda: announced.exists() and announced.read_text().partition("\n")[0], 60, "the browser")
            yield f"http://127.0.0.1:{port}"
        finally:
            process.terminate()


def is_fault(line):
    return line.type == "error" and "Failed to load resource" not in line.text  # tests ask for refusals and outages


@asynccontextmanager
async def open_page(chromium, url):
    """Fails on a script's error, on a breach of the content policy, and on a request to another host."""
    faults, requests = [], []
    async with async_playwright() as playwright:
        browser = await playwright.chromium.connect_over_cdp(chromium)
        async with await browser.new_context() as context:
            page = await context.new_page()
            page.on("pageerror", lambda error: faults.append(error))
            page.on("console", lambda line: is_fault(line) and faults.append(line.text))
            page.on("request", lambda request: requests.append(request.url))
            page.on("dialog", lambda question: question.accept())
            await page.clock.install()
            await page.goto(url)
            yield page
    assert faults == []
    assert all(request.startswith(url) and "admin" not in request for request in requests)  # a word of the token


async def click(page, name):
    await page.get_by_role("button", name=name, exact=True).click()


async def sign_in(page, token):
    await page.get_by_label("Admin token").fill(token)
    await click(page, "Sign in")


async def open_job(page, job_id, business="crm"):
    """Gives its panel."""
    await page.evaluate("job => location.hash = new URLSearchParams(job)", {"business": business, "job_id": job_id})
    await expect(page.locator("#job-title")).to_have_text(job_id)
    await expect(page.locator(".diagnosis")).to_be_visible()
    return page.get_by_role("dialog")


async def skip_to_refresh(page):
    await page.clock.fast_forward(REFRESH_MS)
