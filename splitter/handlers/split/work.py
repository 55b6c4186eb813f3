"""One job's work: fetch, read, and split, or hand a scan to the converter."""

import base64
import hashlib
import json
from collections.abc import Callable
from functools import partial
from typing import Any

from splitter import readers, sources
from splitter.document import storing as saved
from splitter.document.errors import SplitError
from splitter.document.model import Document
from splitter.handlers.split import converter
from splitter.jobs.failure import PASSING_CODES
from splitter.jobs.progress import Stage, percent_of
from splitter.jobs.results import Content, encode_parts
from splitter.readers import File, converted
from splitter.sources.allow_list import AllowList
from splitter.splitting import engine
from splitter.splitting.result import optional_lists, plain_chunks
from splitter.splitting.rules.plan import reader_options
from splitter.workers.protocol import Order, Progress, Scanned, Setup, Suspended


def split(
    setup: Setup, order: Order, send: Callable[[object], None], receive: Callable[[], object]
) -> list[bytes] | Suspended:
    try:
        return _Split(setup, order, send, receive).run()
    except SplitError as error:
        error.retry |= error.code in PASSING_CODES  # a slow pattern's `timeout`, say
        raise


class _Split:
    def __init__(
        self, setup: Setup, order: Order, send: Callable[[object], None], receive: Callable[[], object]
    ) -> None:
        self._setup = setup
        self._order = order
        self._send = send
        self._receive = receive
        self._headers = {"traceparent": order.traceparent} if order.traceparent else {}
        self._reported = Progress(Stage.QUEUED, 0)

    def run(self) -> list[bytes] | Suspended:
        """Gives the result's parts, or raises SplitError."""
        engine.prepare(self._order.plan)
        if self._order.answer is not None:
            return self._split(self._resume(json.loads(self._order.answer)))
        document, file = self._read()
        if file and document.scanned_pages and file.ocr != "off" and self._setup.converter_url:
            return self._suspend(document, file, self._setup.converter_url)
        del file  # its bytes would stay in memory all through the split
        return self._split(converted.without_scans(document))

    def _read(self) -> tuple[Document, File | None]:
        source = json.loads(self._order.source)
        if "text" in source:
            self._report(Stage.READING)
            _check_hash(source, lambda: source["text"].encode(errors="surrogatepass"))
            limit, locations = self._setup.max_source_bytes, "locations" in reader_options(self._order.plan)
            format, filename = source.get("format"), source.get("filename")
            return readers.read_string(source["text"], format, filename, limit, locations=locations), None
        file = self._fetch(source)
        _check_hash(source, lambda: file.data)
        self._report(Stage.READING)
        return readers.read(file), file

    def _fetch(self, source: dict[str, str]) -> File:
        if "base64" in source:
            data, filename, content_type = _decode(source["base64"]), None, None
        else:
            self._report(Stage.FETCHING)
            data, filename, content_type = sources.fetch(
                source["url"],
                AllowList(self._setup.allowed_sources, self._order.envelope.business),
                max_bytes=self._setup.max_source_bytes,
                headers=self._headers,
                instance_credentials=self._setup.s3_instance_credentials,
                progress=partial(self._report, Stage.FETCHING),
            )
        return File(
            data,
            source.get("filename") or filename,
            source.get("format"),
            content_type,
            source.get("encoding"),
            self._setup.max_source_bytes,
            partial(self._report, Stage.READING),
            **reader_options(self._order.plan),
        )

    def _suspend(self, document: Document, file: File, url: str) -> Suspended:
        self._send(Scanned(saved.dump(document)))
        self._receive()
        token = self._order.token
        callback_url = f"{self._setup.callbacks_url}/{token}"
        converter.request_conversion(url, file, document.scanned_pages, token, callback_url, self._headers)
        return Suspended()

    def _resume(self, answer: dict[str, Any]) -> Document:
        if "error" in answer:
            raise SplitError("converter_failed", f"the converter could not read the file: {answer['error']}")
        document = saved.load(self._order.document) if self._order.document else self._read()[0]
        if "text" in answer:
            return converted.with_text(document, answer["text"])
        return converted.with_pages(document, answer["pages"])

    def _split(self, document: Document) -> list[bytes]:
        order, limit = self._order, self._setup.max_result_bytes
        self._report(Stage.SPLITTING)
        result = engine.split(document, order.plan, max_bytes=limit, progress=partial(self._report, Stage.SPLITTING))
        text = result.text if order.include_text else None
        content = Content(*plain_chunks(result), text, result.document, result.warnings, optional_lists(result))
        parts = encode_parts(order.envelope, content)
        if (size := sum(map(len, parts))) > limit:
            raise SplitError("too_large", f"the result is {size:,} bytes, over the limit of {limit:,}")
        return parts

    def _report(self, stage: Stage, share: float = 0) -> None:
        if self._order.progress:
            now = Progress(stage, max(percent_of(stage, share), self._reported.percent))
            if now != self._reported:
                self._reported = now
                self._send(now)


def _decode(text: str) -> bytes:
    try:
        return base64.b64decode("".join(text.split()), validate=True)  # MIME encoders break lines
    except ValueError as error:
        raise SplitError("invalid_request", f"source.base64 is not valid base64: {error}") from None


def _check_hash(source: dict[str, str], data: Callable[[], bytes]) -> None:
    if (expected := source.get("sha256")) and (actual := hashlib.sha256(data()).hexdigest()) != expected.lower():
        raise SplitError("checksum_mismatch", f"the source's SHA-256 is {actual}, and not {expected}")
