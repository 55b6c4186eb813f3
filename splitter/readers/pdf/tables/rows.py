"""Tell which levels start a row, and which go on with wrapped cells, where no rules part them."""

import re
from itertools import pairwise, zip_longest
from statistics import median

from splitter.readers.pdf.characters import is_wide
from splitter.readers.pdf.tables.phrases import Cell, Phrase, Row, blank, flat, is_figure

OVERLAP = -0.15  # ems of blank: a cell that is centred in its row overlaps the lines of the others
LOOSE = 0.9  # ems of blank that no wrapped text has
TIGHTER = 0.25  # ems by which the lines of a cell are closer than rows are, if a table spaces its rows
NARROW = 5  # ems: every cell fills a column as narrow as this

_NUMBER = re.compile(r"[-–−+(]?[$€£¥]? ?[-–−]?[\d.,]*\d(?: \d{3})*[%)*]*|[-–—]")
_WRAPPED_FIGURE = re.compile(r"[-–−+($€£¥]*(?:\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d{7,}\.\d+)[%)]*")
_TITLE_FIGURE = re.compile(r"\(?(?:19|20)\d\d(?:[-–/]\d{2,4})?\D{0,2}|\(\d\d?\)|[#*]|\(\W*0{3}s?\)")
_UNFINISHED = re.compile(r"(?:[,/&(]|[^\W\d]-|\b(?:of|and|or|the|for|to|in|with|by|on|from|at))$")


def gathered(levels: list[Row], widths: list[float]) -> list[Row]:
    """Join levels, each already set in its columns, into rows. A figure under a figure always starts one.

    Otherwise the wording tells first, and then the spacing. These four levels are two rows, as the second and the
    last start in lower case under a cell that has no room for their first word:

        Cost of the goods
        that were sold       120
        Rent of the yard      35
        and sheds
    """
    rows: list[Row] = []
    for level, following in zip_longest(levels, levels[1:]):
        if rows and _goes_on(rows[-1], level, following, widths):
            rows[-1] = merged([rows[-1], level])
        else:
            rows.append(level)
    blanks = [_blank(above, below) for above, below in pairwise(rows)]
    tight = median(blanks) - TIGHTER if blanks else 0
    spaced = rows[:1]
    for row, space in zip(rows[1:], blanks, strict=True):
        if space < min(tight, LOOSE) and not stacks_figures(spaced[-1], row):
            spaced[-1] = merged([spaced[-1], row])
        else:
            spaced.append(row)
    return spaced


def merged(rows: list[Row]) -> Row:
    return [list(flat(cells)) for cells in zip(*rows, strict=True)]


def stacks_figures(above: Row, below: Row) -> bool:
    return any(a and b and a[-1].is_figure and b[0].is_figure for a, b in zip(above, below, strict=True))


def is_stack(cell: Cell) -> bool:
    """Whether the cell is mostly figures, one under another, and not one figure that is wrapped."""
    figures = [phrase for phrase in cell if _NUMBER.fullmatch(phrase.text)]
    if len(figures) < 2 or 2 * len(figures) <= len(cell) or figures[-1].top < figures[0].middle:
        return False
    return not _WRAPPED_FIGURE.fullmatch("".join(phrase.text for phrase in cell))


def _blank(above: Row, below: Row) -> float:
    return blank(flat(above), list(flat(below)))


def _goes_on(row: Row, level: Row, following: Row | None, widths: list[float]) -> bool:
    """Whether the level is more of the row. The columns that both fill tell, by their wording or lack of room."""
    space = _blank(row, level)
    if space > LOOSE or stacks_figures(row, level):
        return False
    if space < OVERLAP:
        return True
    shared = [(cell, below[0], width) for cell, below, width in zip(row, level, widths, strict=True) if cell and below]
    if not shared:  # a label may have its figures on the next line, unless it is a title
        return not any(row[1:]) and not row[0][-1].text.endswith(":") and not row[0][-1].line.style.bold
    if any(cell[-1].is_figure or cell[-1].text.endswith("..") for cell, _, _ in shared):
        return False
    sure = any(_reads_on(*column) for column in shared)
    likely = all(_reads_on(*column) or _is_full(*column) for column in shared)
    if not level[0]:
        few = 2 * sum(map(bool, level)) <= sum(map(bool, row))
        return (sure or likely or few) and not any(phrase.is_figure for phrase in flat(level))
    return bool(row[0]) and likely and (sure or _is_wrapped_label(row, level, following))


def _is_wrapped_label(row: Row, level: Row, following: Row | None) -> bool:
    """A label's figures stand on its first line or its last. A title over several rows has them all indented alike."""
    left = level[0][0].left
    hangs = left > row[0][0].left + 1
    if hangs and following and following[0] and following[0][0].left > left - 1:
        return False
    if any(row[1:]):
        return hangs and not any(level[1:])
    return row[0][-1].text.count(" ") >= 2


def _reads_on(cell: Cell, below: Phrase, width: float) -> bool:
    """Whether the wording shows that the phrase goes on with the cell."""
    above = cell[-1]
    if above.text.endswith(":"):
        return False
    if is_wide(above.text[-1]):
        return width > 2 * NARROW * above.em and above.right - above.left > width - above.em
    if below.text[0].islower() or (below.text[0] == "(" and not is_figure(below.text)):
        wraps = " " in above.text and width > 3 * NARROW * above.em and _is_full(cell, below, width)
        return wraps or cell[0].text[0].isupper()
    return _UNFINISHED.search(above.text) is not None


def _is_full(cell: Cell, below: Phrase, width: float) -> bool:
    """Whether the phrase's first word would not have fitted on the cell's last line."""
    above = cell[-1]
    if above.text.endswith(":") or above.line.style != below.line.style:
        return False
    word = above.em if is_wide(below.text[0]) else below.line.edges[2 * below.first + 1] - below.left
    return width > NARROW * above.em and above.right - above.left + above.em / 4 + word > width


def is_titles(row: Row) -> bool:
    """Whether the row could be part of a header, which has no figures but years and the numbers of its columns."""
    return not any(
        len(cell) == 1 and cell[0].is_figure and not _TITLE_FIGURE.fullmatch(cell[0].text) for cell in row[1:]
    )
