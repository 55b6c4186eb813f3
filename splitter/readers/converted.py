"""Settle a document's scanned pages: put a converter's answer in their place, or go on without them."""

from bisect import bisect_right
from collections.abc import Callable
from dataclasses import replace
from itertools import accumulate, pairwise
from typing import TypeVar

from splitter.document.builder import GAP
from splitter.document.cleaning import clean
from splitter.document.errors import SplitError
from splitter.document.model import Document, Heading, Notice, Span, Table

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
    if document.format == "image":  # a TIFF may hold many pages
        document = replace(document, page_starts=[0] * max(len(pages), 1))
    entries = enumerate(zip(pages, _has_own_text(document), strict=False))
    answers = {index: _parse(text.rstrip()) for index, (text, has_own) in entries if text.strip() and not has_own}
    pieces = _with_answers(_page_texts(document), answers)
    text = "".join(pieces).removesuffix(GAP)
    starts = [min(start, len(text)) for start in accumulate(map(len, pieces[:-1]), initial=0)]

    def gathered(blocks_of: Callable[[Document], list[_Block]]) -> list[_Block]:
        added = [_moved(block, starts[index]) for index, answer in answers.items() for block in blocks_of(answer)]
        return sorted(added + _kept(blocks_of(document), document.page_starts or [0], starts, set(answers)))

    result = replace(
        document,
        text=text,
        page_starts=starts,
        headings=gathered(lambda source: source.headings),
        tables=gathered(lambda source: source.tables),
        code_blocks=gathered(lambda source: source.code_blocks),
    )
    return _warned(result, [page for page in document.scanned_pages if page > len(pages)])


def _with_answers(pieces: list[str], answers: dict[int, Document]) -> list[str]:
    """Each page's text, with a blank line on both sides of an answer."""
    last = None  # the latest page with any text
    for index in range(len(pieces)):
        if index in answers:
            pieces[index] = answers[index].text + GAP
            if last is not None:
                pieces[last] = pieces[last].rstrip("\n") + GAP
        if pieces[index]:
            last = index
    return pieces


def _parse(text: str) -> Document:
    from splitter.readers.text import markdown  # only a converter's answer needs the parser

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
