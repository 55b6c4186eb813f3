"""HTML tables, which hold data on some pages and only arrange the text on others."""

from collections.abc import Iterator
from itertools import groupby, islice, takewhile
from typing import NamedTuple

from splitter.document.blocks import Block, Grid, MergedDown, Text, Title, flatten, plain
from splitter.document.limits import CellCount

_WIDEST_SPAN = 1000  # as in browsers
_MOST_TITLES = 3
_LONGEST_DATA_CELL = 2000  # characters, in a table without header cells; a longer one is a column of the page


class Cell(NamedTuple):
    blocks: list[Block]
    is_header: bool
    columns: int
    rows: int


def table_blocks(rows: list[list[Cell]], presentational: bool, count: CellCount) -> Iterator[Block]:
    has_headers = any(cell.is_header for row in rows for cell in row)
    if presentational or (not has_headers and all(len(row) < 2 for row in rows)):
        yield from _unwrapped(rows)
        return
    for arranges, run in groupby(rows, lambda row: not has_headers and any(map(_is_page_part, row))):
        if arranges:
            yield from _unwrapped(list(run))
        else:
            yield _grid(list(run), count)


def _is_page_part(cell: Cell) -> bool:
    for block in cell.blocks:
        if isinstance(block, (Title, Grid)):
            return True
    return len(cell.blocks) > 1 and len(plain(flatten(cell.blocks))) > _LONGEST_DATA_CELL


def _unwrapped(rows: list[list[Cell]]) -> Iterator[Block]:
    return (block for row in rows for cell in row for block in cell.blocks)


def _grid(rows: list[list[Cell]], count: CellCount) -> Grid:
    """A merged cell stands in its first row and column, and blanks keep the other cells under their headers."""
    lines = []
    merged = []
    header_rows = _header_rows(rows)
    body = next(islice((number for number, row in enumerate(rows) if _filled(row)), header_rows, None), 0)
    covered_until: dict[int, int] = {}  # by column, the first row that is free again
    for number, row in enumerate(rows):
        line: list[Text] = []
        for cell in row:
            before = len(line)
            while covered_until.get(len(line), 0) > number:
                line.append("")
            width = min(max(cell.columns, 1), _WIDEST_SPAN)
            text = _text(cell)
            if cell.rows != 1:
                end = number + cell.rows if cell.rows > 0 else len(rows)
                covered_until.update(dict.fromkeys(range(len(line), len(line) + width), end))
                if end > body:
                    merged.append(MergedDown(number, end - 1, plain(text)))
            line += [text] + [""] * (width - 1)
            count.add(len(line) - before)
        lines.append(line)
    return Grid(_trimmed(lines), header_rows, merged=merged)


def _text(cell: Cell) -> Text:
    return cell.blocks[0] if len(cell.blocks) == 1 and isinstance(cell.blocks[0], Text) else flatten(cell.blocks)


def _trimmed(lines: list[list[Text]]) -> list[list[Text]]:
    """Without the columns that only a generous `colspan` or a spacer made."""
    used = {column for line in lines for column, text in enumerate(line) if text}
    return [[text for column, text in enumerate(line) if column in used] for line in lines]


def _header_rows(rows: list[list[Cell]]) -> int:
    """The rows of header cells, or else the first. A title across the table is followed by the real header."""
    rows = [row for row in rows if _filled(row)]
    titles = len(list(takewhile(_is_title, rows[:-2])))
    if not rows or titles > _MOST_TITLES:
        return _marked(rows) or 1
    if marked := _marked(rows[titles:]):
        return titles + marked
    names = rows[titles]
    if _filled(names)[0].is_header:  # beside data it names its own row, as in a list of properties
        return _marked(rows) or int(titles > 0)
    is_grouped = any(cell.columns > 1 for cell in names) and names[0].rows == 2 and len(rows) > titles + 2
    return titles + 1 + is_grouped


def _marked(rows: list[list[Cell]]) -> int:
    return len(list(takewhile(lambda row: all(cell.is_header for cell in _filled(row)), rows)))


def _is_title(row: list[Cell]) -> bool:
    return len(filled := _filled(row)) == 1 and filled[0].columns > 1 and filled[0] is row[0]


def _filled(row: list[Cell]) -> list[Cell]:
    return [cell for cell in row if cell.blocks]
