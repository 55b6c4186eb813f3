"""Find the titles, headers and tables in a grid of cells, as a person would see them."""

import re
from collections.abc import Hashable, Mapping, Sequence
from itertools import compress, pairwise, takewhile
from statistics import median_low
from typing import NamedTuple

Row = list[str]

_SAMPLE = 50  # rows that show how wide a table is
_MOST_TITLE_ROWS = 10
MOST_HEADER_ROWS = 3
_VALUE = re.compile(r"(?:~~)?[-+(]?[$€£¥￥]? ?\d[\d\s.,:/%)€-]*+(?:~~[\d\s.,]*)?")  # a number, an amount or a date
_YEAR = re.compile(r"(?:19|20)\d\d")
_NO_VALUE = re.compile(r"\W+|#.*|n/?a|null|none|nan|tbd|unknown|无|暂无|待定", re.IGNORECASE)  # stands in for one


class Emphasis(NamedTuple):
    """What all the cells of a row have that sets them apart."""

    bold: bool = False
    fill: Hashable = None


def table_starts(rows: list[Row], numbers: Sequence[int], emphases: Mapping[int, Emphasis]) -> list[int]:
    """An empty row alone ends no table. It takes a new header, which its words, its look or its width gives away."""
    starts = [0]

    def looks(first: int, count: int) -> list[Emphasis]:
        return [emphases.get(number, Emphasis()) for number in numbers[first : first + count]]

    def heads_text(start: int, index: int) -> bool:
        if (header := _labels(rows, index)) is None:
            return False
        upper, lower = rows[max(start, index - _SAMPLE) : index], rows[header : header + _SAMPLE]
        is_new = (
            _stands_out(looks(header, 2), looks(start, min(MOST_HEADER_ROWS, index - start)))
            or _is_wider(rows[start : start + 1] + upper, lower)
            or (numbers[index] - numbers[index - 1] > 2 and _is_narrower(upper, lower))
        )
        return is_new and title_rows(rows[start : start + _SAMPLE]) < index - start - 1  # a table lies above

    for index in [index for index in range(1, len(rows)) if numbers[index] > numbers[index - 1] + 1]:
        if index - starts[-1] > 1 and (_heads_values(rows, index) or heads_text(starts[-1], index)):
            starts.append(index)
    return starts


def _heads_values(rows: list[Row], index: int) -> bool:
    """Labels that stand between values, above and below."""
    below = rows[index : index + _MOST_TITLE_ROWS]
    labels = list(takewhile(lambda row: not _has_value(row), below))
    if not 0 < len(labels) < len(below) or not any(map(_has_value, rows[max(index - _MOST_TITLE_ROWS, 0) : index])):
        return False
    header = max(labels, key=_filled)
    pairs = zip(header, below[len(labels)], strict=False)
    over_values = [label for label, cell in pairs if _VALUE.fullmatch(cell)]
    return _filled(header) > 1 and any(over_values) and not any(map(_NO_VALUE.fullmatch, over_values))


def _labels(rows: list[Row], index: int) -> int | None:
    """The row here, or under a title or two, if it could be a header. Years may name columns."""
    for header in range(index, min(index + MOST_HEADER_ROWS, len(rows) - 1)):
        if _filled(rows[header]) > 1:
            return None if _has_value([cell for cell in rows[header] if not _YEAR.fullmatch(cell)]) else header
    return None


def _stands_out(looks: list[Emphasis], last_header: list[Emphasis]) -> bool:
    """The first row from the second. A colour counts only if the last header had it, since rows get highlighted."""
    own, below = looks
    has_colour = own.fill not in (None, below.fill) and any(own.fill == look.fill for look in last_header)
    return has_colour or (own.bold and not below.bold)


def _is_wider(upper: list[Row], lower: list[Row]) -> bool:
    width = _filled(lower[0])
    return width == _filled(lower[1]) and all(len(row) < width for row in reversed(upper))


def _is_narrower(upper: list[Row], lower: list[Row]) -> bool:
    """Any row may end in blanks, so all those above must be full, and all those below alike."""
    width = _filled(upper[-1])
    if len(lower) < 3 or _filled(lower[0]) >= width:
        return False
    return all(_filled(row) in (1, width) for row in upper) and all(len(row) == len(lower[0]) for row in lower)


def title_rows(rows: list[Row]) -> int:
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


def header_rows(rows: list[Row], is_grouped: bool, depth: int) -> int:
    """A header goes on while a row of labels fills the gaps that merged cells leave in the row above.

    Values under it confirm that, and so does a first row that is known to be merged across, over groups of columns. Its
    other cells are then often merged down, to the `depth` of the whole header.
    """
    if is_grouped and 1 < depth <= MOST_HEADER_ROWS:
        return depth
    count = 1
    for above, row in pairwise(rows[:MOST_HEADER_ROWS]):
        gaps = (cell and not any(above[column : column + 1]) for column, cell in enumerate(row) if column)
        if _has_value(row) or not any(gaps):
            break
        count += 1
    if any(map(_has_value, rows[count : count + 1])):
        return count
    return 2 if count > 1 and is_grouped and not rows[1][0] else 1


def without_empty_columns(rows: list[Row], columns: Sequence[int]) -> tuple[list[Row], Sequence[int]]:
    """Also says which of the columns are left."""
    used = [False] * max(map(len, rows), default=0)
    for row in rows:
        for column in compress(range(len(row)), row):
            used[column] = True
        if len(row) == len(used) and all(used):
            return rows, columns[: len(used)]
    return [list(compress(row, used)) for row in rows], list(compress(columns, used))


def _filled(row: Row) -> int:
    return len(row) - row.count("")


def _has_value(row: Row) -> bool:
    return any(map(_VALUE.fullmatch, row))
