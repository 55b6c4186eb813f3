"""Choose a page's tables from those that are ruled and those that liteparse finds by alignment."""

import re
from itertools import pairwise
from statistics import median_low

from liteparse.types import LayoutBlock, ParsedPage, VectorGraphics

from splitter.readers.pdf import grid, rulings
from splitter.readers.pdf.cells import Speller
from splitter.readers.pdf.characters import WIDE, letters
from splitter.readers.pdf.grid import Word
from splitter.readers.pdf.marks import ENDS_CLAUSE, LABEL
from splitter.readers.pdf.model import Page, Table
from splitter.readers.pdf.rulings import THIN

PROSE_CELL = 25  # characters: a cell this long may be a line of a column of text
PAGE_CELL = 1_000  # characters: a cell this long is a column of the page
CUT_SHARE = 0.15  # of a table's text: a title or a note may run across a real one
BANDS = 3  # rows that rules may make of a header, a whole body and a total

_SENTENCE = re.compile(rf"(?: [a-z]+,?){{4}}|[{WIDE}]{{15}}")


def find(layout: ParsedPage, page: Page, words: list[Word]) -> list[Table]:
    """Rules that are drawn say more than alignment does, unless only some rows or columns have them."""
    aligned = [table for block in layout.blocks or [] if block.kind == "table" and (table := _table(block))]
    ruled = []
    values = [
        Word(value.text, value.left + THIN, value.left + THIN, (value.top + value.bottom) / 2) for value in page.fields
    ]
    for drawn in rulings.grids(layout.vector_graphics or VectorGraphics([], [])):
        if (table := grid.table(drawn, words + values)) and not _is_frame(table):
            rivals = [other for other in aligned if _overlap(table, other)]
            if not any(_is_finer(rival, table) for rival in rivals):
                ruled.append(table)
                aligned = [other for other in aligned if other not in rivals]
    if found := ruled + [table for table in aligned if not (_is_prose(table.rows) or _cuts_sentences(table, page))]:
        speller = Speller(page.lines)
        for table in found:
            table.rows = [[speller.spell(cell) for cell in row] for row in table.rows]
    return found


def _table(block: LayoutBlock) -> Table | None:
    cells = [row for row in [block.header or [], *(block.rows or [])] if any(cell.text.strip() for cell in row)]
    boxes = [box for box in [block.bbox, *(cell.bbox for row in cells for cell in row)] if box]
    if not cells or not boxes:
        return None
    return Table(
        [[cell.text for cell in row] for row in cells],
        min(box.x for box in boxes),
        min(box.y for box in boxes),
        max(box.x + box.width for box in boxes),
        max(box.y + box.height for box in boxes),
    )


def _overlap(a: Table, b: Table) -> bool:
    return min(a.right, b.right) - max(a.left, b.left) > THIN and min(a.bottom, b.bottom) - max(a.top, b.top) > THIN


def _is_finer(aligned: Table, ruled: Table) -> bool:
    """Whether the rules leave several rows or columns in one cell."""
    if median_low(len(set(filter(None, row))) for row in aligned.rows) > len(ruled.rows[0]):
        return True
    return len(ruled.rows) <= BANDS and len(aligned.rows) > len(ruled.rows) + 1


def _is_frame(table: Table) -> bool:
    """Whether the rules only lay the page out."""
    lengths = [[len(cell) for cell in row if cell] for row in table.rows]
    return all(len(row) == 1 for row in lengths) or (len(lengths) <= BANDS and max(map(max, lengths)) > PAGE_CELL)


def _is_prose(rows: list[list[str]]) -> bool:
    """Text in a frame, clauses with hanging numbers and columns of text all line up as tables do."""
    filled = [[cell for cell in row if cell] for row in rows]
    if all(len(row) == 1 for row in filled):
        return True
    if all(len(row) == 1 or (len(row) == 2 and LABEL.fullmatch(f"{row[0]} ")) for row in filled):
        return True
    pairs = [(a, b) for above, below in pairwise(rows) for a, b in zip(above, below, strict=False) if a and b]
    runs_on = sum(len(a) > PROSE_CELL and not ENDS_CLAUSE.search(a) and b[0].islower() for a, b in pairs)
    return runs_on > len(pairs) / 2 and not any(len(cell) <= PROSE_CELL for cell in filled[0])


def _cuts_sentences(table: Table, page: Page) -> bool:
    """Whether much of the table is lines of running text, which its cells divide where the page has no gap."""
    cells = "|".join(letters(cell) for row in table.rows for cell in row)
    lines = page.within(table, page.lines)
    running = [line.text for line in lines if not line.gaps and _SENTENCE.search(line.text)]
    cut = [text for text in running if letters(text) not in cells]
    return sum(map(len, cut)) > CUT_SHARE * sum(len(line.text) for line in lines)
