import asyncio
import logging
from contextlib import AsyncExitStack

import aiohttp
import pytest
from aiohttp import web
from aiohttp.test_utils import TestClient, TestServer

from splitter.ocr.callbacks import Services
from splitter.ocr.server import Converter
from tests.ocr.scans import photo, saved
from tests.readers.pdf.making import text

TOKEN = "an-unguessable-token"
WORDS = "The buyer pays within thirty days."
MAX_BYTES = 100_000


class Pair:
    """A converter with one slot, and a service that gives its `replies` in turn and then 200."""

    def __init__(self):
        self.replies, self.answers, self.open = [], asyncio.Queue(), asyncio.Event()
        self.open.set()

    async def callback(self, request):
        self.answers.put_nowait((request.path, await request.json()))
        await self.open.wait()
        status = self.replies.pop(0) if self.replies else 200
        if status == "hang up":
            request.transport.abort()
            return web.Response()
        return web.Response(status=status, headers={"Location": "/elsewhere"})

    async def send(self, file=b"not an image", **changes):
        fields = {"pages": "1", "token": TOKEN, "callback_url": f"{self.url}/callbacks/{TOKEN}"} | changes
        form = aiohttp.FormData({name: value for name, value in fields.items() if value is not None})
        form.add_field("file", file, filename="scan")
        return await self.client.post("/convert", data=form)

    async def settled(self):
        """Every answer, once the converter has no more to do."""
        while (await (await self.client.get("/healthz")).json())["in_use"]:
            await asyncio.sleep(0.02)
        return [self.answers.get_nowait() for _ in range(self.answers.qsize())]


@pytest.fixture
async def pair(tesseract):
    pair, service = Pair(), web.Application()
    service.router.add_post("/{path:.*}", pair.callback)
    async with AsyncExitStack() as stack:
        pair.url = str((await stack.enter_async_context(TestServer(service))).make_url("/splitter"))
        converter = Converter(tesseract, Services([pair.url + "/"]), slots=1, max_bytes=MAX_BYTES)
        pair.client = await stack.enter_async_context(TestClient(TestServer(converter.application())))
        yield pair
        pair.open.set()


async def test_the_text_goes_to_the_callback_and_not_to_the_log(pair, caplog):
    caplog.set_level(logging.DEBUG, "splitter")
    assert (await pair.send(saved(photo(text(WORDS)), "PNG"))).status == 202
    assert await pair.settled() == [(f"/splitter/callbacks/{TOKEN}", {"pages": [WORDS]})]
    assert "replied 200" in caplog.text and TOKEN not in caplog.text and "buyer" not in caplog.text


async def test_a_file_that_cannot_be_read_is_answered_with_an_error(pair):
    await pair.send()
    ((_, answer),) = await pair.settled()
    assert "not a PDF" in answer["error"]


@pytest.mark.parametrize(("reply", "tries"), [(503, 2), (429, 2), ("hang up", 2), (404, 1), (307, 1)])
async def test_a_callback_is_retried_only_if_that_may_help_and_is_never_redirected(pair, reply, tries):
    pair.replies = [reply]
    await pair.send()
    assert [path for path, _ in await pair.settled()] == [f"/splitter/callbacks/{TOKEN}"] * tries


async def test_an_answer_that_is_too_large_becomes_an_error(pair):
    pair.replies = [413]
    await pair.send()
    assert "more than the service takes" in (await pair.settled())[-1][1]["error"]


async def test_work_beyond_the_slots_is_refused_until_one_is_free(pair):
    pair.open.clear()
    await pair.send()
    refused = await pair.send()
    assert refused.status == 429 and int(refused.headers["Retry-After"]) > 0
    pair.open.set()
    assert len(await pair.settled()) == 1
    assert (await pair.send()).status == 202


@pytest.mark.parametrize(
    ("url", "token"),
    [
        ("{url}-other/callbacks/t", "t"),
        ("{url}/api/jobs", "t"),
        ("{url}/callbacks/../api", "../api"),
        ("{url}/callbacks/t?next=1", "t"),
        ("{url}/callbacks/another", "t"),
        ("{converter}/splitter/callbacks/t", "t"),
        ("http://[", "t"),
    ],
)
async def test_only_a_known_service_is_called_back(pair, url, token):
    url = url.format(url=pair.url, converter=pair.client.make_url("").origin())
    assert (await pair.send(callback_url=url, token=token)).status == 403
    assert await pair.settled() == []


@pytest.mark.parametrize(
    ("changes", "status", "cause"),
    [
        ({"token": None}, 400, "lacks: token"),
        ({"pages": "0"}, 400, "pages must"),
        ({"pages": "1-3"}, 400, "pages must"),
        ({"file": b"x" * (MAX_BYTES + 1)}, 413, "100,000 bytes"),
    ],
)
async def test_a_bad_form_is_refused_and_frees_its_slot(pair, changes, status, cause):
    response = await pair.send(**changes)
    assert response.status == status and cause in await response.text()
    assert await pair.settled() == []


@pytest.mark.parametrize("kind", ["application/json", "multipart/form-data", "multipart/form-data; boundary=b"])
@pytest.mark.parametrize("body", [b"{}", b'--b\r\nContent-Disposition: form-data; name="file"\r\n\r\ncut off'])
async def test_a_body_that_is_no_whole_form_is_refused(pair, kind, body):
    assert (await pair.client.post("/convert", data=body, headers={"Content-Type": kind})).status == 400
