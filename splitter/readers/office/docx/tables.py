"""Word's tables."""

from collections.abc import Callable
from itertools import takewhile
from xml.etree.ElementTree import Element

from splitter.document.blocks import Grid, Text, joined
from splitter.readers.office.docx.markup import CELL, PARAGRAPH, ROW, child, flag, number, outermost, value
from splitter.readers.office.docx.source import Source
from splitter.readers.office.names import W
from splitter.readers.office.tables import Cell, grid


def frame(table: Element, source: Source) -> list[Element] | None:
    """If the table is only a frame around ordinary text: its one cell, among any that a tracked change takes away."""
    cells = list(outermost(table, {CELL}))
    return cells if sum(not source.changes.is_gone(cell) for cell in cells) <= 1 else None


def table_grid(table: Element, source: Source, read: Callable[[Element], Text]) -> Grid:
    """A row or cell that is gone is read too: it has no text, but may have annotations."""
    elements = list(outermost(table, {ROW}))
    kept = [row for row in elements if not source.changes.is_gone(row)]
    rows: list[list[Cell]] = []
    for row in elements:
        if source.changes.is_gone(row):
            rows.append([Cell(joined(map(read, outermost(row, {CELL}))))])
        else:
            rows.append(_row(row, row is kept[0], source, read))
    return grid(rows, len(list(takewhile(lambda row: flag(child(row, "trPr"), "tblHeader"), kept))))


def _row(row: Element, is_first: bool, source: Source, read: Callable[[Element], Text]) -> list[Cell]:
    skipped = max(number(child(row, "trPr"), "gridBefore") or 0, 0)
    source.cells.add(skipped)
    cells = [Cell()] * skipped
    gone: list[Text] = []  # waiting for a cell to stand in
    for element in outermost(row, {CELL}):
        if source.changes.is_gone(element):
            gone.append(read(element))
            continue
        settings = child(element, "tcPr")
        width = max(number(settings, "gridSpan") or 1, 1)
        source.cells.add(width)
        if cells and _is_covered(settings, "hMerge"):
            cells[-1] = cells[-1]._replace(width=cells[-1].width + width)
        else:
            continues = not is_first and _is_covered(settings, "vMerge")
            text = joined([*gone, "" if continues else read(element)])
            cells.append(Cell(text, width, continues, _starts_bold(element, source)))
            gone = []
    if gone:
        last = cells.pop() if cells else Cell()
        cells.append(last._replace(text=joined([last.text, *gone])))
    return cells


def _starts_bold(cell: Element, source: Source) -> bool:
    if (paragraph := cell.find(PARAGRAPH)) is None or (run := paragraph.find(f"{W}r")) is None:
        return False
    return source.styles.look(source.styles.of_paragraph(child(paragraph, "pPr")), child(run, "rPr")).bold


def _is_covered(settings: Element | None, merge: str) -> bool:
    return child(settings, merge) is not None and value(settings, merge) != "restart"
