"""Put each of a page's tables in the place of the lines that it holds, and of no others."""

from collections import Counter
from itertools import pairwise

from splitter.readers.pdf.characters import letters
from splitter.readers.pdf.marks import LEADER
from splitter.readers.pdf.model import Line, Page, Table

HEADER_REACH = 2.5  # ems from the top of a header to the top of the rows
FOREIGN = 0.5  # the share of a table that may stand for no line. Past it, the table is a boxed running header.
REPEATED = 0.1  # the same for a table that missed cells: their lines stay, so that share is read twice


class _Stock:
    """The letters of some cells, each of which can stand for one letter of the page."""

    def __init__(self, rows: list[list[str]]) -> None:
        self.text = letters("".join(map("".join, rows)))
        self.left = Counter(self.text)

    def claim(self, line: Line) -> bool:
        if not all(letters(word) in self.text for word in line.text.split()):
            return False
        wanted = Counter(letters(line.text))
        if any(self.left[letter] < count for letter, count in wanted.items()):
            return False
        self.left.subtract(wanted)
        return True


def settle(page: Page) -> None:
    """One line then stands in for each table. What a table missed stays as text."""
    for table in page.tables:
        if not (held := _held(table, page)):
            continue
        gone = {*held, *_adopt_header(table, page, set(held))}
        stand_in = Line("", table.left, table.top, table.right, table.bottom, held[0].style, table=table)
        page.fields = [value for value in page.fields if value not in gone]
        page.lines = [
            stand_in if line is held[0] else line for line in page.lines if line is held[0] or line not in gone
        ]


def _held(table: Table, page: Page) -> list[Line]:
    """The lines and then the form's values that the table holds, or none if the page reads better without it."""
    lines = page.within(table, page.lines)
    stocks, limit = [_Stock(table.rows)], FOREIGN
    if not all(map(stocks[0].claim, lines)):
        # Row by row, or a row that lacks a figure would find it in another, and lose it.
        stocks, limit = [_Stock([row]) for row in table.rows], REPEATED
        lines = [line for line in lines if any(stock.claim(line) for stock in stocks)]
    if not lines or any(LEADER.search(line.text) for line in lines[1:3]):
        return []
    values = [
        value
        for value in page.within(table, page.fields)
        if letters(value.text) and any(stock.claim(value) for stock in stocks)
    ]
    unclaimed = sum(stock.left.total() for stock in stocks)
    return lines + values if unclaimed <= limit * sum(len(stock.text) for stock in stocks) else []


def _adopt_header(table: Table, page: Page, held: set[Line]) -> list[Line]:
    """liteparse leaves out a header that is not aligned as its columns are. It has a gap between each two of them."""
    for line in page.lines:
        above = 0 <= table.top - line.top < HEADER_REACH * line.style.size and not line.angle and line not in held
        if above and line.gaps and len(line.gaps) + 1 == len(table.rows[0]) and line.style.bold:
            cuts = [0, *(gap.offset for gap in line.gaps), len(line.text)]
            table.rows.insert(0, [line.text[start:end].strip() for start, end in pairwise(cuts)])
            table.top = line.top
            return [line]
    return []
