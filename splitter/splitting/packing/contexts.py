"""The prefix that lets a chunk stand alone: heading path, question, merged cells and table header."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from operator import itemgetter
from typing import NamedTuple

from splitter.document.model import Document, MergedCell, Table
from splitter.splitting.boundaries.graphemes import Graphemes
from splitter.splitting.boundaries.scanning import skip_blank
from splitter.splitting.outline import Outline
from splitter.splitting.packing.pieces import Unit
from splitter.splitting.packing.sizes import Sizer

_RULING = re.compile(r"(?m)^[-:|> \t]*-[-:| \t]*\r?\n")  # Markdown's |---|---| line


class Context(NamedTuple):
    full: str
    required: str  # what is left of it when a row or sentence needs the room


NO_CONTEXT = Context("", "")


class Contexts:
    """`outline` is given only if the heading path is wanted. A context never takes more than half a chunk."""

    def __init__(self, document: Document, sizer: Sizer, outline: Outline | None, *, header_required: bool) -> None:
        self._text = document.text
        self._sizer = sizer
        self._outline = outline
        self._tables = [table for table in document.tables if table.body > table.start]
        self._table_starts = [skip_blank(self._text, table.start) for table in self._tables]
        self._merged = _columns(document.merged_cells)
        self._header_required = header_required
        self._last: tuple[object, Context] = (None, NO_CONTEXT)  # neighbours mostly share their context

    def at(self, start: int, unit: Unit) -> Context:
        """The context of a chunk that starts here."""
        if not (self._outline or self._tables or self._merged or unit.question):
            return NO_CONTEXT
        path = self._outline.path(start, unit.end) if self._outline else ()
        question = unit.question if start > unit.question_start else ""
        key = (path, question, self._table_around(start), self._values_over(start) if self._merged else [])
        if key != self._last[0]:
            self._last = (key, self._build(*key))
        return self._last[1]

    def _table_around(self, start: int) -> Table | None:
        index = bisect_left(self._table_starts, start) - 1
        return self._tables[index] if index >= 0 and start < self._tables[index].end else None

    def _values_over(self, start: int) -> list[str]:
        """Of the cells that are merged down into the row at this position."""
        cells = (column[bisect_right(column, start, key=itemgetter(0)) - 1] for column in self._merged)
        return [cell.text for cell in cells if cell.start <= start < cell.end]

    def _build(self, path: tuple[str, ...], question: str, table: Table | None, values: list[str]) -> Context:
        header = _line(self._text[table.start : table.body]) if table else ""
        question, merged = _line(question), _line("; ".join(values))
        lead = _line(" > ".join(path)) + question
        if self._fits(full := lead + merged + header):
            return Context(full, full if self._header_required else lead)
        header = _RULING.sub("", header)
        required = self._build(path, question, table, []).required if values else ""
        for shorter in _shorter(path, question + merged + header):
            if self._fits(shorter):
                return Context(shorter, required)
        if values and self._fits(question + header):  # a long value must not crowd out the header, or a short value
            merged = "; ".join(sorted(values, key=len))
            return Context(self._truncated(question + merged, header), required)
        return Context(self._truncated(question + header or merged or "".join(path[-1:])), required)

    def _fits(self, context: str) -> bool:
        return not context or self._sizer.count(context) <= self._sizer.limit // 2

    def _truncated(self, context: str, suffix: str = "") -> str:
        """As much of the context as fits before the suffix."""
        longest = min(len(context), self._sizer.length(self._sizer.limit))
        length = bisect_right(range(1, longest), False, key=lambda n: not self._fits(_line(context[:n]) + suffix))
        shortened = _line(context[: Graphemes(context).last_edge(0, length) or 0]) + suffix
        return shortened if self._fits(shortened) else suffix


def _columns(cells: Iterable[MergedCell]) -> list[list[MergedCell]]:
    """The cells in as few lists as keep each free of overlaps, so that it can be bisected."""
    columns: list[list[MergedCell]] = []
    for cell in cells:
        if free := next((column for column in columns if column[-1].end <= cell.start), None):
            free.append(cell)
        else:
            columns.append([cell])
    return columns


def _line(string: str) -> str:
    return f"{string.rstrip()}\n" if string.strip() else ""


def _shorter(path: tuple[str, ...], rest: str) -> Iterator[str]:
    """Ever shorter contexts. The outermost heading says least about a chunk, so it goes first."""
    for dropped in range(len(path)):
        yield _line(" > ".join(path[dropped:])) + rest
    if rest:
        yield rest
