"""Lay blocks out as document text, so that every format reads alike."""

import re
from array import array
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, pairwise, repeat
from operator import itemgetter
from typing import cast

from splitter.document import limits
from splitter.document.blocks import Block, Code, Grid, MergedDown, Passage, Text, Title, placed, plain
from splitter.document.cleaning import clean, storable
from splitter.document.editing import Edit, EditedText, remap
from splitter.document.model import (
    KINDS,
    MAY_BE_EMPTY,
    AnySpan,
    Document,
    Heading,
    MergedCell,
    Origin,
    Place,
    Span,
    Table,
    shifted,
    spans_of,
)

GAP = "\n\n"
_UNTOUCHED = re.compile(r"[^\s|\0\ufeff\ud800-\udfff]+|\|")  # what tidying never changes


def one_line(text: str) -> str:
    """The text with a space for each line break, and no white space at its ends."""
    if text.isprintable():
        return text.strip()
    return " ".join(filter(None, map(str.strip, storable(text).splitlines())))


def row_line(cells: Sequence[str]) -> str:
    """A table row as `| a | b |`, or "" if all its cells are blank."""
    whole = "".join(cells)
    if "|" in whole or not whole.isprintable():
        cells = [_cell(cell) for cell in cells]
        whole = "".join(cells)
    return f"| {' | '.join(map(str.strip, cells))} |" if whole.strip() else ""


class Builder:
    """Takes blocks in reading order, skips the blank ones, and puts a blank line between the rest.

    An `origin` says where a block is in the source, in the keys that its chunks' locations are to have, such as
    `{"page": 2, "box": [0.1, 0.1, 0.9, 0.2]}`.
    """

    def __init__(self, format: str) -> None:
        self._document = Document("", format)
        self._blocks: list[str] = []
        self._next = 0  # where the next block starts

    def page(self) -> None:
        """Start a page or slide. Call it for the first one too, and for those with no text."""
        if self._document.page_starts is None:
            self._document.page_starts = []
        self._document.page_starts.append(self._next)

    def heading(self, title: Text, level: int, origin: Place | None = None) -> None:
        tidy = one_line(clean(plain(title)))
        if span := self._write(placed(title, origin), tidy):
            self._document.headings.append(Heading(*span, level, tidy))

    def paragraph(self, text: Text, origin: Place | None = None) -> None:
        """Line breaks inside it stay."""
        self._write(placed(text, origin), clean(plain(text)).strip())

    def code(self, text: Text, origin: Place | None = None) -> None:
        if span := self._write(placed(text, origin), clean(plain(text)).rstrip().lstrip("\n")):
            self._document.code_blocks.append(span)

    def table(
        self,
        rows: Iterable[Sequence[Text]],
        header_rows: int = 1,
        origins: Iterable[Place] = (),
        merged: Sequence[MergedDown] = (),
    ) -> None:
        """Blank rows are skipped, and are not counted in `header_rows`. A table that is all header has none.

        `origins` has one for each row, blank or not. A run of rows may share one object, whose `range` covers them all.
        """
        lines = []
        row_ends = array("q")
        position = self._next
        runs: list[tuple[int, Place | None]] = [(position, None)]
        for cells, origin in zip(rows, chain(origins, repeat(None)), strict=False):
            if line := self._row(cells, position):
                lines.append(line)
                if origin is not runs[-1][1]:
                    runs.append((position, origin))
                position += len(line) + 1
                limits.check_characters(position)
            row_ends.append(position - 1)
        if lines:
            start, end = self._add("\n".join(lines))
            header = lines[:header_rows] if header_rows < len(lines) else []
            self._document.tables.append(Table(start, end, start + sum(len(line) + 1 for line in header)))
            self._keep(_covered_rows(merged, row_ends))
            edges = pairwise([*runs, (position, None)])
            self._keep(Origin(first, following - 1, place) for (first, place), (following, _) in edges if place)

    def extend(self, blocks: Iterable[Block]) -> None:
        for block in blocks:
            if isinstance(block, Title):
                self.heading(block.text, block.level)
            elif isinstance(block, Code):
                self.code(block.text)
            elif isinstance(block, Grid):
                self.table(*block)
            else:
                self.paragraph(block)

    def append(self, document: Document) -> None:
        """Add another document as one block, with every span of it. Its pages and warnings are left to the caller."""
        if (length := len(document.text.rstrip())) < len(document.text):
            document = remap(document, [(length, len(document.text), "")])
        start = self._add(document.text).start if length else self._end_before(self._next)
        self._keep(shifted(span, start) for span in spans_of(document))

    def build(self) -> Document:
        document = self._document
        document.text = GAP.join(self._blocks)
        if document.page_starts is not None:
            document.page_starts = [min(start, len(document.text)) for start in document.page_starts]
        for name in KINDS.values():
            getattr(document, name).sort(key=itemgetter(0))
        return document

    def _write(self, text: Text, tidy: str) -> Span | None:
        """Add a block's tidy form, unless that is empty."""
        if isinstance(text, Passage):
            self._carry(text, tidy, self._next if tidy else self._end_before(self._next))
        return self._add(tidy) if tidy else None

    def _row(self, cells: Sequence[Text], position: int) -> str:
        """The line of a row that starts here. The spans of its cells are kept."""
        if Passage not in map(type, cells):
            return row_line(cast(Sequence[str], cells))
        line = row_line([plain(cell) for cell in cells])
        start = position + len("| ")
        for cell in cells:
            tidy = _cell(plain(cell))
            if isinstance(cell, Passage):
                self._carry(cell, tidy, start if line else self._end_before(position))
            start += len(tidy) + len(" | ")
        return line

    def _carry(self, passage: Passage, tidy: str, start: int) -> None:
        """Keep the spans of a passage, whose tidy form starts here."""
        spans: Iterable[AnySpan] = passage.spans
        if tidy != passage.text:
            spans = filter(None, map(EditedText(passage.text, _tidying(passage.text, tidy)).span, spans))
        self._keep(shifted(span, start) for span in spans)

    def _keep(self, spans: Iterable[AnySpan]) -> None:
        for span in spans:
            if span.end > span.start or isinstance(span, MAY_BE_EMPTY):
                getattr(self._document, KINDS[type(span)]).append(span)

    def _end_before(self, position: int) -> int:
        """Where the block or row before this position ends. What a blank one holds, such as a picture, stands there."""
        return position - 1 if position > self._next else max(position - len(GAP), 0)

    def _add(self, text: str) -> Span:
        span = Span(self._next, self._next + len(text))
        self._blocks.append(text)
        self._next = span.end + len(GAP)
        return span


def _cell(text: str) -> str:
    return one_line(text).replace("|", "\\|")


def _covered_rows(merged: Iterable[MergedDown], row_ends: Sequence[int]) -> Iterator[MergedCell]:
    for first, last, text in merged:
        if text := _cell(text):
            yield MergedCell(row_ends[first] + 1, row_ends[min(last, len(row_ends) - 1)], text)


def _tidying(raw: str, tidy: str) -> Iterator[Edit]:
    """The edits that make a text tidy. They all lie between its words, so finding each word again finds them."""
    raw_end = tidy_end = 0
    for word in _UNTOUCHED.finditer(raw):
        found = tidy.index(word[0], tidy_end)
        if raw[raw_end : word.start()] != tidy[tidy_end:found]:
            yield raw_end, word.start(), tidy[tidy_end:found]
        raw_end, tidy_end = word.end(), found + len(word[0])
    yield raw_end, len(raw), tidy[tidy_end:]
