"""Gather a sheet's cells, and write them as titles and tables."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, compress, pairwise, repeat
from typing import NamedTuple

from splitter.document.blocks import MergedDown
from splitter.document.builder import Builder
from splitter.document.limits import CellCount
from splitter.document.model import Notice, Place
from splitter.readers.archive import damaged
from splitter.readers.sheets import layout
from splitter.readers.sheets.addresses import column_letters
from splitter.readers.sheets.layout import Emphasis, Row

_HEAD = layout.MOST_HEADER_ROWS + 1  # rows after a gap whose look matters: titles, a header, and the row under it
_RUN = 64  # rows that share a place at most, since a chunk's own are found by counting lines
_MOST_OVERLAP = 2_000_000  # steps of merging, beyond those that the sheet's own cells explain


class Remark(NamedTuple):
    """A note or a text box."""

    text: str
    cell: str | None = None


class _Area(NamedTuple):
    rows: range
    columns: range


class Sheet:
    """The rows that hold anything, by their numbers."""

    def __init__(self, count: CellCount) -> None:
        self._count = count
        self._rows: dict[int, Row] = {}
        self._emphases: dict[int, Emphasis] = {}
        self._merged: dict[int, list[_Area]] = {}  # by first row
        self._last = self._after_gap = -1

    def add(self, number: int, cells: Row) -> bool:
        """Returns whether the row may be a header, so that only such rows' looks need be read, for `emphasize`."""
        cells = list(map(str.strip, cells))
        while cells and not cells[-1]:
            cells.pop()
        if not cells:
            return False
        self._count.add(len(cells))
        self._rows[number] = cells
        if number > self._last + 1:
            self._after_gap = number
        self._last = number
        return number - self._after_gap < _HEAD

    def emphasize(self, number: int, cells: Iterable[Emphasis]) -> None:
        """Takes the look of each cell that holds anything."""
        if looks := set(cells):
            fills = {look.fill for look in looks}
            self._emphases[number] = Emphasis(
                all(look.bold for look in looks), fills.pop() if len(fills) == 1 else None
            )

    def merge(self, rows: range, columns: range) -> None:
        if rows and columns:
            self._merged.setdefault(rows.start, []).append(_Area(rows, columns))

    def write(self, builder: Builder, name: str | None, locations: bool, remarks: Sequence[Remark] = ()) -> None:
        """A sheet with nothing on it gets no heading either."""
        places = _Places(name, locations)
        if self._rows or any(remark.text for remark in remarks):
            builder.heading(name or "", 1, places.cell(None))
        self._clear_covered()
        numbers = [number for number, cells in self._rows.items() if any(cells)]
        rows = [self._rows[number] for number in numbers]
        for start, end in pairwise([*layout.table_starts(rows, numbers, self._emphases), len(rows)] if rows else []):
            self._write_table(builder, rows[start:end], numbers[start:end], places)
        for remark in remarks:
            builder.paragraph(remark.text, places.cell(remark.cell))

    def _clear_covered(self) -> None:
        """Only the first of merged cells is seen, whatever the others hold."""
        if not self._merged:
            return
        numbers = list(self._rows)
        allowance = _MOST_OVERLAP + 4 * sum(map(len, self._rows.values()))
        for rows, columns in (area for areas in self._merged.values() for area in areas):
            for number in numbers[bisect_left(numbers, rows.start) : bisect_left(numbers, rows.stop)]:
                cells = self._rows[number]
                covered = range(columns.start + (number == rows.start), min(columns.stop, len(cells)))
                cells[covered.start : covered.stop] = [""] * len(covered)
                allowance -= 1 + len(covered)
            if allowance < 0:
                raise damaged("its merged cells overlap")

    def _write_table(self, builder: Builder, rows: list[Row], numbers: list[int], places: "_Places") -> None:
        rows, columns = layout.without_empty_columns(rows, range(max(map(len, rows))))
        titles = layout.title_rows(rows)
        for row, number in zip(rows[:titles], numbers, strict=False):
            origin = next(places.rows([number], list(compress(columns, row))), None)
            builder.paragraph(" ".join(filter(None, row)), origin)
        numbers = numbers[titles:]
        rows, columns = layout.without_empty_columns(rows[titles:], columns)  # a title may have had a column to itself
        areas = self._merged.get(numbers[0], [])
        is_grouped = any(
            bisect_left(columns, area.columns.stop) - bisect_left(columns, area.columns.start) > 1 for area in areas
        )
        depth = max((bisect_left(numbers, area.rows.stop) for area in areas), default=1)
        header_rows = layout.header_rows(rows, is_grouped, depth)
        width = max(map(len, rows[:header_rows]))
        self._count.add(sum(width - len(row) for row in rows if len(row) < width))
        padded = (row + [""] * (width - len(row)) for row in rows)
        builder.table(padded, header_rows, places.rows(numbers, columns), list(self._merged_down(numbers, header_rows)))

    def _merged_down(self, numbers: list[int], header_rows: int) -> Iterator[MergedDown]:
        for first, number in enumerate(numbers if self._merged else ()):
            for rows, columns in self._merged.get(number, ()):
                last = bisect_left(numbers, rows.stop) - 1
                if last > first and last >= header_rows:
                    yield MergedDown(first, last, "".join(self._rows[number][columns.start : columns.start + 1]))


class _Places(NamedTuple):
    """Gives none unless they are wanted."""

    sheet: str | None
    wanted: bool

    def cell(self, address: str | None) -> Place | None:
        cells = address if address is None or ":" in address else f"{address}:{address}"
        return {"sheet": self.sheet, "range": cells} if self.wanted else None

    def rows(self, numbers: Sequence[int], columns: Sequence[int]) -> Iterator[Place]:
        """One for each row. Neighbours share theirs, which is cheaper, and all have the same columns, so they join."""
        return chain.from_iterable(self._runs(numbers, columns)) if self.wanted else iter(())

    def _runs(self, numbers: Sequence[int], columns: Sequence[int]) -> Iterator[Iterator[Place]]:
        left, right = column_letters(columns[0]), column_letters(columns[-1])
        gaps = (index for index in range(len(numbers)) if not index % _RUN or numbers[index] > numbers[index - 1] + 1)
        for first, end in pairwise([*gaps, len(numbers)]):
            yield repeat(
                {"sheet": self.sheet, "range": f"{left}{numbers[first]}:{right}{numbers[end - 1]}"}, end - first
            )


def left_out(what: str, sheets: Sequence[str] = ()) -> list[Notice]:
    """The warning for the sheets that have such things, if any do."""
    message = f"{what} were left out of {', '.join(map(repr, sheets))}: put their text in cells"
    return [Notice(code="content_left_out", message=message)] if sheets else []
