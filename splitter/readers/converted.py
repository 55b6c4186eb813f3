"""Settle a document's scanned pages: put a converter's answer in their place, or go on without them."""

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
        return document
    if not any(_has_own_text(document)):
        cause = "the file is an image" if document.format == "image" else "the file is a scan with no text in it"
        raise SplitError("needs_ocr", f"{cause}: run OCR on it first, or send it to a service that has a converter")
    return _warned(document, document.scanned_pages)


def with_scans(document: Document) -> Document:
    """Scanned pages become spans, where the reader gave their images."""
    pages = _page_spans(document)
    shown = [page for page in document.scanned_pages if str(page) in document.images]
    scans = [Scan(*pages[page - 1], str(page), {"page": page, "box": _WHOLE_PAGE}) for page in shown]
    rest = [page for page in document.scanned_pages if str(page) not in document.images]
    return replace(document, scans=document.scans + scans, scanned_pages=rest)


def with_text(document: Document, text: str) -> Document:
    """`text` stands for the whole file, so where its pages start is no longer known."""
    whole = _parse(text)
    place = {"page": 1, "box": _WHOLE_PAGE} if len(_page_spans(document)) == 1 else {"page": None, "box": None}
    origins = [Origin(0, len(whole.text), place)]
    return replace(whole, format=document.format, sha256=document.sha256, origins=origins)


def with_pages(document: Document, pages: list[str]) -> Document:
    """Entry N stands for page N, unless that page has text of its own. A scan with no entry gets a warning."""
    if document.format == "image":  # a TIFF may hold many pages
        document = replace(document, page_starts=[0] * max(len(pages), 1))
    entries = enumerate(zip(pages, _has_own_text(document), strict=False))
    answers = {index: _page(text, index + 1) for index, (text, has_own) in entries if text.strip() and not has_own}

    spans = _page_spans(document)
    lengths = [end - start for start, end in spans]
    inserts: list[Insert] = []
    for index, (start, end, inserted) in _inserts(document.text, spans, answers):
        inserts.append((start, end, inserted))
        lengths[index] += len(inserted.text) - (end - start)
    result = remap(document, inserts)
    result.text = result.text.removesuffix(GAP)
    # Pages with no text share one offset, so only their lengths can tell which of them an answer belongs to.
    result.page_starts = [min(start, len(result.text)) for start in accumulate(lengths[:-1], initial=0)]
    return _warned(result, [page for page in document.scanned_pages if page > len(pages)])


def _inserts(text: str, pages: list[tuple[int, int]], answers: dict[int, Document]) -> Iterator[tuple[int, Insert]]:
    """Each answer and the blank line that it needs before it, with the index of the page that each adds to."""
    unclosed = None  # the latest page with any text, unless that is an answer, which ends in a blank line
    for index, (start, end) in enumerate(pages):
        if index in answers:
            if unclosed is not None:
                line_ends = len(tail := text[max(start - len(GAP), 0) : start]) - len(tail.rstrip("\n"))
                yield unclosed, (start, start, Document(GAP[line_ends:], "text"))
            yield index, (start, end, answers[index])
            unclosed = None
        elif end > start:
            unclosed = index


def _page(answer: str, number: int) -> Document:
    page, place = _parse(answer.rstrip()), {"page": number, "box": _WHOLE_PAGE}
    return replace(page, text=page.text + GAP, origins=[Origin(0, len(page.text), place)])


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
