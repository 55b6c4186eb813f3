"""What the tables of Word and of slides share: merged cells, and which rows are the header."""

import re
from typing import NamedTuple

from splitter.document.blocks import Grid, MergedDown, Text, plain

_COLUMN_NAME = re.compile(r"[^\d。]{1,30}").fullmatch


class Cell(NamedTuple):
    text: Text = ""
    width: int = 1  # in columns
    continues: bool = False  # it is the lower part of the cell above
    is_bold: bool = False  # at its start


def grid(rows: list[list[Cell]], marked: int = 0) -> Grid:
    """A merged cell stands in its first row and column, and blanks keep the other cells under their headers.

    The file marks the first `marked` rows as the header.
    """
    lines: list[list[Text]] = []
    merged: dict[tuple[int, int], MergedDown] = {}  # by the row and column where the cell starts
    tops: dict[int, int] = {}  # by column, the row where its latest cell starts
    for number, row in enumerate(rows):
        line: list[Text] = []
        for cell in row:
            column = len(line)
            if not cell.continues:
                tops[column] = number
            elif (top := tops.get(column)) is not None:
                merged[top, column] = MergedDown(top, number, plain(lines[top][column]))
            line += [cell.text] + [""] * (cell.width - 1)
        lines.append(line)
    filled = [row for row in rows if any(plain(cell.text) for cell in row)]
    return Grid(lines, _header_rows(filled, marked), merged=[merged[start] for start in sorted(merged)])


def _header_rows(rows: list[list[Cell]], marked: int) -> int:
    """Titles across the table are followed by the column names, and a name over several columns by their own names."""
    titles = next((number for number, row in enumerate(rows) if not _is_title(row)), 0)
    if titles < marked < len(rows):
        return marked
    if titles and _is_label_and_value(rows[titles]):
        return titles
    count = titles + 1
    while count < len(rows) and _names_groups(rows[count - 1], rows[count]):
        count += 1
    return count if count < len(rows) else 1


def _is_title(row: list[Cell]) -> bool:
    return len(row) == 1 and row[0].width > 1


def _is_label_and_value(row: list[Cell]) -> bool:
    """A row of a form, as `| Term | 12 months |`. A form has no column names."""
    if len(row) != 2:
        return False
    label, value = row
    return not value.is_bold and (label.is_bold or not _COLUMN_NAME(plain(value.text).strip()))


def _names_groups(row: list[Cell], below: list[Cell]) -> bool:
    return len(below) > len(row) and any(cell.width > 1 for cell in row) and any(cell.continues for cell in below)
