"""HTML tables in Markdown, which is how converters write those with merged cells. Their markup stays as it is."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise, takewhile

from splitter.document.model import AnySpan, MergedCell, Table, Unbreakable

_TAG = re.compile(r"<!--.*?(?:-->|\Z)|<(/?)(table|thead|tbody|tr|td|th)(?![\w-])([^<>]*)>", re.IGNORECASE | re.DOTALL)
_ANY_TAG = re.compile(r"<[^<>]*>")
_SPAN = re.compile(r"""(row|col)span\s*=\s*["']?(\d{1,9})""", re.IGNORECASE)


@dataclass
class _Cell:
    start: int
    is_header: bool
    rows: int
    columns: int


@dataclass
class _Row:
    start: int
    cells: list[_Cell] = field(default_factory=list)


def table_spans(text: str, start: int) -> list[AnySpan]:
    """The table that opens here, then its rows and merged cells. Nothing if it is never closed."""
    rows: list[_Row] = []
    depth, in_head = 0, False
    for tag in _TAG.finditer(text, start):
        closes, name = tag[1], (tag[2] or "").lower()
        if name == "table":
            depth += -1 if closes else 1
            if not depth:
                return list(_spans(text, start, tag.end(), rows)) if rows else [Unbreakable(start, tag.end())]
        elif depth > 1:
            continue
        elif name in ("thead", "tbody"):
            in_head = name == "thead" and not closes
        elif name == "tr" and not closes:
            rows.append(_Row(tag.start()))
        elif name in ("td", "th") and rows and not closes:
            spans = {kind.lower(): int(count) for kind, count in _SPAN.findall(tag[3])}
            rows[-1].cells.append(_Cell(tag.start(), in_head or name == "th", spans.get("row", 1), spans.get("col", 1)))
    return []


def _spans(text: str, start: int, end: int, rows: list[_Row]) -> Iterator[AnySpan]:
    """The tags before the first row go with it, and those after a row with that row."""
    starts = [start, *(row.start for row in rows[1:]), end]
    header_rows = _header_rows(rows)
    yield Table(start, end, starts[header_rows] if header_rows < len(rows) else start)
    ends = [first + len(text[first:following].rstrip()) for first, following in pairwise(starts)]
    for number, row in enumerate(rows):
        yield Unbreakable(starts[number], ends[number])
        cell_ends = [*(cell.start for cell in row.cells[1:]), ends[number]]
        for cell, cell_end in zip(row.cells, cell_ends, strict=False):
            last = min(number + cell.rows, len(rows)) - 1
            if last > number and last >= header_rows and (words := _words(text[cell.start : cell_end])):
                yield MergedCell(starts[number + 1], ends[last], words)


def _header_rows(rows: list[_Row]) -> int:
    """The rows of header cells, or else the first with those that it is merged into. A title across counts too."""
    title = int(len(rows) > 2 and len(rows[0].cells) == 1 and rows[0].cells[0].columns > 1)
    marked = len(list(takewhile(lambda row: all(cell.is_header for cell in row.cells), rows[title:])))
    names = rows[title].cells
    if marked or names[0].is_header:  # a header cell beside data names its own row
        return title + marked
    return title + 1 + (any(cell.columns > 1 for cell in names) and names[0].rows == 2)


def _words(markup: str) -> str:
    return " ".join(html.unescape(_ANY_TAG.sub(" ", markup)).split())
