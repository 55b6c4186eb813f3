"""Settle a document's scanned pages: put a converter's answer in their place, or go on without them."""

from bisect import bisect_right
from dataclasses import replace
from itertools import pairwise
from typing import TypeVar

from splitter.readers.builder import GAP
from splitter.readers.decoding import clean
from splitter.splitting.document import Document, Heading, Notice, Span, Table
from splitter.splitting.errors import SplitError

_Block = TypeVar("_Block", Heading, Table, Span)


def without_scans(document: Document) -> Document:
    """With no converter: warn of the pages that are left out, or fail if they are all there is."""
    if not document.scanned_pages:
        return document
    if not any(_has_own_text(document)):
        cause = "the file is an image" if document.format == "image" else "the file is a scan with no text in it"
        raise SplitError("needs_ocr", f"{cause}: run OCR on it first, or send it to a service that has a converter")
    return _warned(document, document.scanned_pages)


def with_text(document: Document, text: str) -> Document:
    """`text` stands for the whole file, so where its pages start is no longer known."""
    return replace(_parse(text), format=document.format, sha256=document.sha256)


def with_pages(document: Document, pages: list[str]) -> Document:
    """Entry N stands for page N, unless that page has text of its own. A scan with no entry gets a warning."""
    own = _page_texts(document)
    keeps = _has_own_text(document)
    result = replace(document, headings=[], tables=[], code_blocks=[])
    pieces: list[str] = []
    starts: list[int] = []
    answered: set[int] = set()
    length = 0
    # An image may have more frames than its reader counted.
    count = max(len(own), len(pages)) if document.format == "image" else len(own)
    for index in range(count):
        piece = own[index] if index < len(own) else ""
        if index < len(pages) and pages[index].strip() and not (index < len(own) and keeps[index]):
            answer = _parse(pages[index].rstrip())
            if length and not pieces[-1].endswith(GAP):
                pieces.append(GAP)
                length += len(GAP)
            result.headings += [_moved(block, length) for block in answer.headings]
            result.tables += [_moved(block, length) for block in answer.tables]
            result.code_blocks += [_moved(block, length) for block in answer.code_blocks]
            piece = answer.text + GAP
            answered.add(index)
        starts.append(length)
        if piece:
            pieces.append(piece)
            length += len(piece)
    result.text = "".join(pieces).removesuffix(GAP)
    result.page_starts = [min(start, len(result.text)) for start in starts]
    old = document.page_starts or [0]
    result.headings = sorted(result.headings + _kept(document.headings, old, starts, answered))
    result.tables = sorted(result.tables + _kept(document.tables, old, starts, answered))
    result.code_blocks = sorted(result.code_blocks + _kept(document.code_blocks, old, starts, answered))
    return _warned(result, [page for page in document.scanned_pages if page > len(pages)])


def _parse(text: str) -> Document:
    from splitter.readers import markdown  # only a converter's answer needs the parser

    return markdown.parse(clean(text))


def _page_texts(document: Document) -> list[str]:
    return [document.text[start:end] for start, end in pairwise([*(document.page_starts or [0]), len(document.text)])]


def _has_own_text(document: Document) -> list[bool]:
    """By page. A stamp or a page number on a scan does not count."""
    scanned = set(document.scanned_pages)
    return [page not in scanned and bool(text.strip()) for page, text in enumerate(_page_texts(document), 1)]


def _kept(blocks: list[_Block], old: list[int], new: list[int], answered: set[int]) -> list[_Block]:
    """The blocks of the pages that were not replaced, moved from the `old` page starts to the `new`."""
    kept = []
    for block in blocks:
        first, last = bisect_right(old, block.start) - 1, bisect_right(old, block.end - 1) - 1
        # A block that runs across a replaced page is no longer one block.
        if answered.isdisjoint(range(first, last + 1)):
            kept.append(_moved(block, new[first] - old[first]))
    return kept


def _moved(block: _Block, by: int) -> _Block:
    if isinstance(block, Table):
        return Table(block.start + by, block.end + by, block.body + by)
    return block._replace(start=block.start + by, end=block.end + by)


def _warned(document: Document, missing: list[int]) -> Document:
    message = f"scanned pages were left out, as only OCR can read them: {', '.join(map(str, missing))}"
    warnings = [Notice(code="needs_ocr", message=message)] if missing else []
    return replace(document, scanned_pages=[], warnings=document.warnings + warnings)
