"""Make one table of the parts that it has on several pages."""

import re
from itertools import accumulate, pairwise

from splitter.document.blocks import Grid, Text, joined, plain
from splitter.document.builder import row_line
from splitter.readers.pdf.characters import is_wide
from splitter.readers.pdf.marks import ENDS_SENTENCE, FORM_ENTRY
from splitter.readers.pdf.model import Line, Table
from splitter.readers.pdf.tables.phrases import is_figure
from splitter.readers.pdf.wraps import Joiner

DRIFT = 0.15  # of its width: how far a table's edges may move from one page to the next
NEARBY = 20  # rows
LONG = 8  # ems: a line that may have been wrapped

Row = list[list[Line]]


def goes_on(first: Table, last: Table, part: Table) -> bool:
    """Whether the part that opens a page has the same columns, and no header of its own."""
    drift = max(abs(last.left - part.left), abs(last.right - part.right))
    if len(last.rows[-1]) != len(part.rows[0]) or drift >= DRIFT * (last.right - last.left):
        return False
    headed = _is_bold(part.rows[0]) and all(part.rows[0]) and len(part.rows) > 1 and not _is_bold(part.rows[1])
    titles = not any(is_figure(line.text) for cell in part.rows[0] for line in cell)
    return not (headed and titles) or _repeated(first, part) > 0


def whole(parts: list[Table], joiner: Joiner) -> tuple[Grid, list[int]]:
    """The table, and the offset in its text at which each later page starts."""
    rows = list(parts[0].rows)
    breaks = []  # each is a row, and what of it stands before the page's start
    for last, part in pairwise(parts):
        added = part.rows[_repeated(parts[0], part) :]
        if _is_rest(added, rows, last.margins):
            column = next(column for column, cell in enumerate(added[0]) if cell)
            row = [above + below for above, below in zip(rows[-1], added[0], strict=True)]
            breaks.append((len(rows) - 1, [*row[:column], rows[-1][column]]))
            rows[-1:] = [row, *added[1:]]
        else:
            breaks.append((len(rows), []))
            rows += added
    texts = [[_text(cell, joiner) for cell in row] for row in rows]
    starts = [0, *accumulate(len(row_line([plain(text) for text in row])) + 1 for row in texts if breaks)]
    offsets = [
        starts[row] + len(row_line([plain(_text(cell, joiner)) for cell in before]).removesuffix(" |"))
        for row, before in breaks
    ]
    return Grid(texts, parts[0].header_rows), list(accumulate(offsets, max))


def _repeated(first: Table, part: Table) -> int:
    """How many rows of the header the part prints again. It keeps one row at least."""
    opening = [_words(row) for row in first.rows[: first.header_rows + 1]]
    count = 0
    for row in part.rows[: min(len(opening), len(part.rows) - 1)]:
        if _words(row) not in opening[count : first.header_rows + (count > 0 and _is_bold(row))]:
            break
        count += 1
    return count


def _is_rest(rows: list[Row], before: list[Row], margins: list[float]) -> bool:
    """Whether the first of a page's rows is the rest of the one that ended the page before.

    It is if all its cells read on in mid-sentence. Where a sentence ends with the page, it is if it lacks the first
    cell that all other rows have, and a cell that is merged downward would not explain it as well.
    """
    cells = [(above, below, margin) for above, below, margin in zip(before[-1], rows[0], margins, strict=True) if below]
    if any(not above or _is_alike(above, below) for above, below, _ in cells):
        return False
    reading = [_reads_on(above, below[0], margin) for above, below, margin in cells]
    emptied = sum(map(bool, before[-1])) - len(cells)
    if all(reading) and (emptied or all(below[0].text[0].islower() for _, below, _ in cells)):
        return True
    if rows[0][0] or not all(row[0] for row in before[1:][-NEARBY:] + rows[1:NEARBY]):
        return False
    return any(reading) or emptied > 1 or all(len(above) > 1 for above, _, _ in cells)


def _reads_on(cell: list[Line], line: Line, margin: float) -> bool:
    """Whether the cell stops in mid-sentence, and the line starts in lower case or had no room after it."""
    last = cell[-1]
    if ENDS_SENTENCE.search(last.text) or is_figure(last.text):
        return False
    if line.text[0].islower() and cell[0].text[0].isupper():
        return True
    word = last.style.size if is_wide(line.text[0]) else line.edges[1] - line.edges[0]
    wraps = len(cell) > 1 or (last.width > LONG * last.style.size and (" " in last.text or is_wide(last.text[-1])))
    return wraps and last.right + word + last.style.size / 2 > margin


def _is_alike(above: list[Line], below: list[Line]) -> bool:
    """Whether they are two entries of one kind, such as two figures or two dates."""
    texts = ["".join(line.text for line in cell) for cell in (above, below)]
    return all(map(is_figure, texts)) or len({re.sub(r"\d+", "0", text) for text in texts}) == 1


def _is_bold(row: Row) -> bool:
    return all(line.style.bold for cell in row for line in cell)


def _words(row: Row) -> list[str]:
    return ["".join(line.text for line in cell).replace(" ", "") for cell in row]


def _text(cell: list[Line], joiner: Joiner) -> Text:
    """A space stands for each line break, except after a hyphen, and in Chinese that is no list of entries."""
    if len(cell) < 2:
        return cell[0].located if cell else ""
    pieces: list[Text] = []
    for line, below in pairwise(cell):
        solid = (is_wide(line.text[-1]) and is_wide(below.text[0])) or line.text.endswith(("-", "\xad"))
        apart = line.text == "-" or (FORM_ENTRY.match(cell[0].text) and FORM_ENTRY.match(below.text))
        pieces += [joiner.ended(line.located, below.text)] if solid and not apart else [line.located, " "]
    return joined([*pieces, cell[-1].located])
