"""Settle a document's scans: put a converter's answer in their place, or go on without them."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, pairwise

from splitter.document.builder import GAP
from splitter.document.cleaning import clean
from splitter.document.editing import Insert, remap
from splitter.document.errors import SplitError
from splitter.document.model import Document, Notice, Origin, Scan

_WHOLE_PAGE = [0, 0, 1, 1]


def without_scans(document: Document) -> Document:
    """With no converter: warn of the pages that are left out, or fail if they are all there is."""
    if not document.scanned_pages:
        if document.pictures and not (document.images or document.text.strip()):
            raise SplitError("empty", "the document has no text, only pictures that no converter has read")
        return document
    if not any(_has_own_text(document)):
        cause = "the file is an image" if document.format == "image" else "the file is a scan with no text in it"
        raise SplitError("needs_ocr", f"{cause}: run OCR on it first, or send it to a service that has a converter")
    return _warned(document, document.scanned_pages)


def with_scans(document: Document) -> Document:
    """Scanned pages become spans, where the reader gave their images."""
    pages = _page_spans(document)
    shown = [page for page in document.scanned_pages if str(page) in document.images]
    scans = [_scan(page, *pages[page - 1]) for page in shown]
    rest = [page for page in document.scanned_pages if str(page) not in document.images]
    return replace(document, scans=document.scans + scans, scanned_pages=rest)


def with_text(document: Document, text: str) -> Document:
    """`text` stands for all that was sent. If that was the file itself, where its pages start is no longer known."""
    if document.scans:
        return _filled(document, [(document.scans[0], text)])
    whole = _parse(text)
    place = {"page": 1, "box": _WHOLE_PAGE} if len(_page_spans(document)) == 1 else {"page": None, "box": None}
    origins = [Origin(0, len(whole.text), place)]
    return replace(whole, format=document.format, sha256=document.sha256, origins=origins)


def with_pages(document: Document, pages: list[str]) -> Document:
    """Entry N stands for page N of what was sent, unless that has text of its own. A scan with none gets a warning."""
    if document.scans:
        return _with_album(document, pages)
    if document.format == "image":  # a TIFF may hold many pages
        document = replace(document, page_starts=[0] * max(len(pages), 1))
    entries = enumerate(zip(pages, _page_spans(document), _has_own_text(document), strict=False), 1)
    answers = [(_scan(page, *span), text) for page, (text, span, has_own) in entries if not has_own]
    return _warned(_filled(document, answers), [page for page in document.scanned_pages if page > len(pages)])


def _with_album(document: Document, pages: list[str]) -> Document:
    answers = [
        (scan._replace(place={**scan.place, "page": frame}) if len(scan.pages) > 1 else scan, pages[page - 1])
        for scan in document.scans
        for frame, page in enumerate(scan.pages, 1)
        if page <= len(pages)
    ]
    result = _filled(document, answers)
    if missing := [scan for scan in document.scans if scan.pages[-1] > len(pages)]:
        message = f"the last scans or pictures were left out ({len(missing):,}), as the converter's answer lacks them"
        result.warnings = [*result.warnings, Notice(code="needs_ocr", message=message)]
    return result


def _filled(document: Document, answers: list[tuple[Scan, str]]) -> Document:
    inserts = list(_inserts(document.text, answers))
    result = remap(replace(document, scans=[]), [insert for _, insert in inserts])
    result.text = result.text.removesuffix(GAP)
    if document.page_starts:
        # Pages with no text share one offset, so only an answer's page can tell which of them it moves.
        keys = [(start, page) for page, (start, _, _) in inserts]
        growth = [*accumulate((len(new.text) - (end - start) for _, (start, end, new) in inserts), initial=0)]
        moved = (start + growth[bisect_left(keys, (start, page))] for page, start in enumerate(document.page_starts, 1))
        result.page_starts = [min(start, len(result.text)) for start in moved]
    return result


def _inserts(text: str, answers: list[tuple[Scan, str]]) -> Iterator[tuple[int, Insert]]:
    """Each answer, with its page. It ends in a blank line, and any that it needs before it belongs to no new page."""
    done = 0
    for scan, answer in answers:
        if not answer.strip():
            continue
        if scan.start > done:
            tail = text[max(scan.start - len(GAP), 0) : scan.start]
            yield 0, (scan.start, scan.start, Document(GAP[len(tail) - len(tail.rstrip("\n")) :], "text"))
        yield scan.place.get("page") or 0, (scan.start, done := scan.end, _answer(answer, scan))


def _answer(text: str, scan: Scan) -> Document:
    parsed = _parse(text.rstrip())
    headings = [heading._replace(level=heading.level + scan.level) for heading in parsed.headings]
    return replace(parsed, text=parsed.text + GAP, headings=headings, origins=[Origin(0, len(parsed.text), scan.place)])


def _scan(page: int, start: int, end: int) -> Scan:
    return Scan(start, end, str(page), {"page": page, "box": _WHOLE_PAGE})


def _parse(text: str) -> Document:
    from splitter.readers.text import markdown  # only a converter's answer needs the parser

    return markdown.parse(clean(text))


def _page_spans(document: Document) -> list[tuple[int, int]]:
    return list(pairwise([*(document.page_starts or [0]), len(document.text)]))


def _has_own_text(document: Document) -> list[bool]:
    """By page. A stamp or a page number on a scan does not count."""
    scanned = set(document.scanned_pages)
    pages = enumerate(_page_spans(document), 1)
    return [page not in scanned and bool(document.text[start:end].strip()) for page, (start, end) in pages]


def _warned(document: Document, missing: list[int]) -> Document:
    message = f"scanned pages were left out, as only OCR can read them: {', '.join(map(str, missing))}"
    warnings = [Notice(code="needs_ocr", message=message)] if missing else []
    return replace(document, scanned_pages=[], warnings=document.warnings + warnings)
