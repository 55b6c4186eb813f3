"""A split in a worker: fetch, read and cut, or hand a scan to the converter and go on when it has answered."""

import json
from functools import partial
from typing import Any, cast

from splitter import readers
from splitter.document import storing
from splitter.document.errors import SplitError
from splitter.document.model import Document
from splitter.handlers import sources
from splitter.handlers.checkpoint import in_pages
from splitter.handlers.running import RunningStep
from splitter.handlers.split import converter, second_split
from splitter.handlers.step import Snooze, Suspend
from splitter.jobs.errors import BusyError, UnavailableError
from splitter.jobs.failure import PASSING_CODES
from splitter.jobs.progress import Stage, percent_of
from splitter.jobs.results import Content
from splitter.readers import File, album, converted
from splitter.splitting import engine
from splitter.splitting.result import optional_lists, plain_chunks
from splitter.splitting.rules.plan import Plan, reader_options

# In the checkpoint, while the converter is involved.
DOCUMENT = "document"  # as far as it could be read
UPLOAD = "upload"  # what the converter has not taken yet


def split(step: RunningStep) -> Content | Suspend | Snooze:
    try:
        return _split(step, cast(Plan, step.plan))
    except SplitError as error:
        error.retry |= error.code in PASSING_CODES  # a slow pattern's `timeout`, say
        raise


def _split(step: RunningStep, plan: Plan) -> Content | Suspend | Snooze:
    if step.earlier_split.exists():
        raise second_split(step.task_type)
    if not plan:
        raise SplitError("invalid_request", f"this instance lacks the handler that others have for {step.task_type}")
    engine.prepare(plan)
    if step.answer is not None:
        return _cut(step, plan, _with_answer(step, plan, step.answer))
    if UPLOAD in step.checkpoint and step.setup.config:
        return _ask_converter(step, *_load_upload(step))
    document, file = _read(step, plan)
    if _has_converter(step, plan):
        document, file, pages = album.for_converter(document, file)
        if file and pages:
            step.checkpoint.write(DOCUMENT, in_pages(storing.dump(document)))
            step.checkpoint.save()  # the answer may come at once, and end this run
            return _ask_converter(step, file, pages)
    del file  # its bytes would stay in memory all through the split
    return _cut(step, plan, converted.without_scans(document))


def _has_converter(step: RunningStep, plan: Plan) -> bool:
    return bool(step.setup.config) and reader_options(plan).get("ocr") != "off"


def _read(step: RunningStep, plan: Plan) -> tuple[Document, File | None]:
    source, options = step.sent_source(), reader_options(plan)
    options["has_converter"] = _has_converter(step, plan)
    if "text" in source:
        _report(step, Stage.READING)
        sources.check_text(source)
        said = source["text"], source.get("format"), source.get("filename")
        return readers.read_string(*said, step.setup.max_source_bytes, **options), None
    if "url" in source:
        _report(step, Stage.FETCHING)
    options["progress"] = partial(_report, step, Stage.READING)
    file = sources.fetch(source, step.assignment, step.setup, partial(_report, step, Stage.FETCHING), **options)
    _report(step, Stage.READING)
    return readers.read(file), file


def _ask_converter(step: RunningStep, file: File, pages: list[int]) -> Suspend | Snooze:
    url, headers = step.setup.config, step.assignment.headers
    try:
        converter.request_conversion(url, file, pages, step.token, step.callback_url, headers)
    except UnavailableError as error:
        if UPLOAD not in step.checkpoint:  # so that the next try need not fetch and read it again
            step.checkpoint.write(UPLOAD, [json.dumps([file.filename, pages]).encode()], in_pages(file.data))
        if not isinstance(error, BusyError):
            raise
        refusals = step.state or 0
        return Snooze(error.wait_s(refusals), refusals + 1)
    step.checkpoint.remove(UPLOAD)
    step.percent = percent_of(Stage.SUSPENDED)
    return Suspend()


def _load_upload(step: RunningStep) -> tuple[File, list[int]]:
    stored = step.checkpoint.read(UPLOAD)
    filename, pages = json.loads(next(stored))
    return File(b"".join(stored), filename), pages


def _with_answer(step: RunningStep, plan: Plan, answer: dict[str, Any]) -> Document:
    if "error" in answer:
        raise SplitError("converter_failed", f"the converter could not read the file: {answer['error']}")
    stored = b"".join(step.checkpoint.read(DOCUMENT)) or step.checkpoint.read_first_release_document()
    document = storing.load(stored) if stored else album.for_converter(*_read(step, plan))[0]
    if "text" in answer:
        return converted.with_text(document, answer["text"])
    return converted.with_pages(document, answer["pages"])


def _cut(step: RunningStep, plan: Plan, document: Document) -> Content:
    progress = partial(_report, step, Stage.SPLITTING)
    progress()
    result = engine.split(document, plan, max_bytes=step.setup.max_result_bytes, progress=progress)
    step.checkpoint.remove(DOCUMENT, UPLOAD)
    text = result.text if step.assignment.include_text else None
    return Content(*plain_chunks(result), text, result.document, result.warnings, optional_lists(result))


def _report(step: RunningStep, stage: Stage, share: float = 0) -> None:
    if step.assignment.progress:
        step.report(stage, percent_of(stage, share))
