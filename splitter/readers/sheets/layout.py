"""Find the titles, headers and tables in a grid of cells, as a person would see them."""

import re
from collections.abc import Sequence
from itertools import compress, pairwise, takewhile
from statistics import median_low

from splitter.document.builder import Builder
from splitter.document.limits import CellCount

Row = list[str]

_SAMPLE = 50  # rows that show how wide a table is
_MOST_TITLE_ROWS = 10
_MOST_HEADER_ROWS = 3
_VALUE = re.compile(r"[-+(]?[$€£¥￥]? ?\d[\d\s.,:/%)€-]*")  # a number, an amount or a date
_NO_VALUE = re.compile(r"\W+|#.*|n/?a|null|none|nan|tbd|unknown|无|暂无|待定", re.IGNORECASE)  # stands in for one


class Sheet:
    """The rows that hold anything, by their numbers."""

    def __init__(self, count: CellCount) -> None:
        self._count = count
        self._rows: dict[int, Row] = {}

    def add(self, number: int, cells: Row) -> None:
        cells = list(map(str.strip, cells))
        while cells and not cells[-1]:
            cells.pop()
        self._count.add(len(cells))
        if cells:
            self._rows[number] = cells

    def merge(self, rows: range, columns: range) -> None:
        """Only the first of merged cells is seen, whatever the others hold."""
        for number in rows if len(rows) < len(self._rows) else [number for number in self._rows if number in rows]:
            cells = self._rows.get(number, [])
            for column in range(columns.start + (number == rows.start), min(columns.stop, len(cells))):
                cells[column] = ""

    def write(self, builder: Builder, name: str = "", remarks: Sequence[str] = ()) -> None:
        """`remarks` are notes and text boxes. A sheet with nothing on it gets no heading either."""
        if self._rows or any(remarks):
            builder.heading(name, 1)
        for rows in self._tables():
            _write_table(builder, rows, self._count)
        for remark in remarks:
            builder.paragraph(remark)

    def _tables(self) -> list[list[Row]]:
        numbers = [number for number, cells in self._rows.items() if any(cells)]
        rows = [self._rows[number] for number in numbers]
        after_gaps = [index for index in range(1, len(rows)) if numbers[index] > numbers[index - 1] + 1]
        starts = [0]
        for index in after_gaps:
            if index - starts[-1] > 1 and _starts_table(rows, index):
                starts.append(index)
        return [rows[start:end] for start, end in pairwise([*starts, len(rows)])]


def _starts_table(rows: list[Row], index: int) -> bool:
    """An empty row alone ends no table. It takes a new header: labels that stand between values, above and below."""
    below = rows[index : index + _MOST_TITLE_ROWS]
    labels = list(takewhile(lambda row: not _has_value(row), below))
    if not 0 < len(labels) < len(below) or not any(map(_has_value, rows[max(index - _MOST_TITLE_ROWS, 0) : index])):
        return False
    header = max(labels, key=_filled)
    pairs = zip(header, below[len(labels)], strict=False)
    over_values = [label for label, cell in pairs if _VALUE.fullmatch(cell)]
    return _filled(header) > 1 and any(over_values) and not any(map(_NO_VALUE.fullmatch, over_values))


def _write_table(builder: Builder, rows: list[Row], count: CellCount) -> None:
    rows = _without_empty_columns(rows)
    titles = _title_rows(rows)
    for row in rows[:titles]:
        builder.paragraph(" ".join(filter(None, row)))
    rows = _without_empty_columns(rows[titles:])  # a title may have had a column to itself
    header_rows = _header_rows(rows)
    width = max(map(len, rows[:header_rows]), default=0)
    count.add(sum(width - len(row) for row in rows if len(row) < width))
    builder.table((row + [""] * (width - len(row)) for row in rows), header_rows)


def _title_rows(rows: list[Row]) -> int:
    widths = [width for row in rows[:_SAMPLE] if (width := _filled(row)) > 1]
    usual = median_low(widths[len(widths) // 2 :]) if widths else 0
    for index, row in enumerate(rows[: _MOST_TITLE_ROWS + 1]):
        if not _is_title(row, usual):
            return index
    return 0


def _is_title(row: Row, usual_width: int) -> bool:
    """A lone cell, or a few at the left such as `Exported | 2024-01-31`, but no header over a blank corner."""
    filled = _filled(row)
    if filled == 1:
        return usual_width > 2 or (usual_width == 2 and not (len(row) == 2 and row[1]))
    return filled == len(row) and 2 * filled <= usual_width


def _header_rows(rows: list[Row]) -> int:
    """A header goes on while a row of labels fills the gaps that merged cells leave in the row above."""
    count = 1
    for above, row in pairwise(rows[:_MOST_HEADER_ROWS]):
        gaps = (cell and not any(above[column : column + 1]) for column, cell in enumerate(row) if column)
        if _has_value(row) or not any(gaps):
            break
        count += 1
    return count if any(map(_has_value, rows[count : count + 1])) else 1


def _without_empty_columns(rows: list[Row]) -> list[Row]:
    used = [False] * max(map(len, rows), default=0)
    for row in rows:
        for column in compress(range(len(row)), row):
            used[column] = True
        if len(row) == len(used) and all(used):
            return rows
    return [list(compress(row, used)) for row in rows]


def _filled(row: Row) -> int:
    return len(row) - row.count("")


def _has_value(row: Row) -> bool:
    return any(map(_VALUE.fullmatch, row))
