"""The converter's HTTP side: take a file, answer 202, and call back with its text."""

import asyncio
import logging
import tempfile
import time
from contextlib import ExitStack
from http import HTTPStatus
from typing import IO

from aiohttp import web
from yarl import URL

from splitter.ocr import callbacks, upload
from splitter.ocr.callbacks import Services, UndeliveredError
from splitter.ocr.programs import OcrError
from splitter.ocr.tesseract import Tesseract

RETRY_AFTER_S = 2  # about as long as a page takes
UPLOAD_S = 300  # after which a sender that has stalled loses its slot
DRAIN_S = 25  # container platforms commonly kill at 30

log = logging.getLogger(__name__)


class Converter:
    """A file holds one of the `slots` from its first byte until its answer is delivered."""

    def __init__(self, tesseract: Tesseract, services: Services, slots: int, max_bytes: int) -> None:
        self._tesseract, self._services, self._slots, self._max_bytes = tesseract, services, slots, max_bytes
        self._receiving = 0
        self._working: dict[URL, asyncio.Task[None]] = {}

    def application(self) -> web.Application:
        app = web.Application()
        app.add_routes([web.post("/convert", self._convert), web.get("/healthz", self._health)])
        app.on_cleanup.append(self._drain)
        return app

    async def _health(self, _: web.Request) -> web.Response:
        return web.json_response({"slots": self._slots, "in_use": self._in_use()})

    def _in_use(self) -> int:
        return self._receiving + len(self._working)

    async def _convert(self, request: web.Request) -> web.Response:
        if self._in_use() >= self._slots:
            raise web.HTTPTooManyRequests(headers={"Retry-After": str(RETRY_AFTER_S)}, text="every slot is in use")
        with ExitStack() as stack:
            file = stack.enter_context(tempfile.TemporaryFile())  # it has no name, so a crash leaves nothing behind
            form = await self._receive(request, file)
            url = self._services.callback(form.callback_url, form.token)
            if url is None:
                log.warning("refused a file whose callback_url is not at a known service: check --service")
                raise web.HTTPForbidden(text="callback_url is not SERVICE/callbacks/TOKEN for any --service")
            if url not in self._working:  # a service asks again if it missed our reply
                self._working[url] = asyncio.create_task(self._work(file, form.pages, url, stack.pop_all()))
        return web.Response(status=HTTPStatus.ACCEPTED)

    async def _receive(self, request: web.Request, file: IO[bytes]) -> upload.Upload:
        self._receiving += 1
        try:
            return await asyncio.wait_for(upload.receive(request, file, self._max_bytes), UPLOAD_S)
        except TimeoutError:
            raise web.HTTPRequestTimeout(text=f"the upload took more than {UPLOAD_S} seconds") from None
        finally:
            self._receiving -= 1

    async def _work(self, file: IO[bytes], pages: list[int], url: URL, owned: ExitStack) -> None:
        try:
            with owned:
                answer = await self._answer(file, pages)
            status = await callbacks.deliver(url, answer)
            level = logging.INFO if status < HTTPStatus.MULTIPLE_CHOICES else logging.WARNING
            log.log(level, "%s replied %d to an answer", url.origin(), status)
        except UndeliveredError as error:
            log.error("gave up on sending an answer to %s: %s", url.origin(), error)
        except Exception:  # no fault of the file, so no answer: the job asks again at its deadline
            log.exception("a conversion failed")
        finally:
            del self._working[url]

    async def _answer(self, file: IO[bytes], pages: list[int]) -> dict[str, object]:
        started = time.monotonic()
        try:
            texts = await self._tesseract.read(file, pages)
        except OcrError as error:
            log.warning("%s", error)
            return {"error": str(error)}
        log.info("read a file in %.1f s (pages with text: %d)", time.monotonic() - started, sum(map(bool, texts)))
        return {"pages": texts}

    async def _drain(self, _: web.Application) -> None:
        """What is cut short gets no answer, as an error would fail its job for good."""
        if self._working:
            unfinished = (await asyncio.wait(self._working.values(), timeout=DRAIN_S))[1]
            for task in unfinished:
                task.cancel()
            await asyncio.gather(*unfinished, return_exceptions=True)
