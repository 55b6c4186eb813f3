"""Word's tables."""

from collections.abc import Callable, Iterator
from itertools import takewhile
from xml.etree.ElementTree import Element

from splitter.document.blocks import Block, Grid, flatten, plain
from splitter.document.limits import CellCount
from splitter.readers.office.docx.markup import child, flag, number, outermost, value
from splitter.readers.office.names import W

_Contents = Callable[[Element], Iterator[Block]]


def table_blocks(table: Element, contents: _Contents, count: CellCount) -> Iterator[Block]:
    rows = [row for row in outermost(table, {f"{W}tr"}) if child(child(row, "trPr"), "del") is None]
    cells = list(outermost(rows, {f"{W}tc"}))
    if len(cells) == 1:  # a frame around ordinary text
        yield from contents(cells[0])
        return
    repeated = len(list(takewhile(lambda row: flag(child(row, "trPr"), "tblHeader"), rows)))
    yield Grid([_row(row, contents, count) for row in rows], repeated if 0 < repeated < len(rows) else 1)


def _row(row: Element, contents: _Contents, count: CellCount) -> list[str]:
    """A merged cell stands in its first column, and blanks keep the cells after it under their headers."""
    skipped = max(number(child(row, "trPr"), "gridBefore") or 0, 0)
    count.add(skipped)
    line = [""] * skipped
    for cell in outermost(row, {f"{W}tc"}):
        settings = child(cell, "tcPr")
        width = max(number(settings, "gridSpan") or 1, 1)
        count.add(width)
        line += ["" if _is_covered(settings) else plain(flatten(contents(cell)))] + [""] * (width - 1)
    return line


def _is_covered(settings: Element | None) -> bool:
    merges = ("vMerge", "hMerge")
    return any(child(settings, merge) is not None and value(settings, merge) != "restart" for merge in merges)
