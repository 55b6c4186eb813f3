"""Part a page into the blocks in which a table with no grid may be, each a stack of levels."""

import re
from collections.abc import Iterator
from itertools import groupby, takewhile

from splitter.readers.pdf.marks import LABEL
from splitter.readers.pdf.model import Line
from splitter.readers.pdf.tables.phrases import Level, Phrase, blank, is_sentence, levels
from splitter.readers.pdf.tables.rulings import Horizontals

PROSE = 14  # ems: the narrowest column of running text
PROSE_LINES = 3
CELL_LINES = 12  # the most that a cell is taken to have, unless rules show it
HEADING = 1.15  # times the size of the rows above it
FAR = 2.6  # ems of blank that end a table, or twice as many with a rule in them

_CAPTION = re.compile(
    r"(?i:table|tab\.|figure|fig\.|exhibit|chart|example|listing) ?[A-Z]{0,3}[-.]?(?:\d|[IVX]+\b)"
    r"|(?i:sources?|notes?) ?[:.]|[图表] ?\d|(?:注|资料来源|数据来源)[:：]"
)


def between_paragraphs(lines: list[Line], rules: Horizontals) -> Iterator[list[Line]]:
    """A file draws a table all at once, so a paragraph that is drawn between two lines parts them.

    That keeps a table in one column of a page apart from whatever stands beside it in the other.
    """
    start = index = 0
    while index < len(lines):
        end = index + 1
        while end < len(lines) and _wraps(lines[end - 1], lines[end]):
            end += 1
        if lines[index].table or (end - index >= PROSE_LINES and not _is_cell(lines, index, end, rules)):
            yield lines[start:index]
            start = end
        index = end
    yield lines[start:]


def stacked(found: list[Phrase], rules: Horizontals) -> Iterator[list[Level]]:
    """A heading, a caption, a note or a wide blank ends a block."""
    block: list[Level] = []
    for level in levels(found):
        if block and (
            is_caption(level)
            or is_caption(block[-1])
            or _is_far(block[-1], level, rules)
            or _heads(level, block, rules)
        ):
            yield block
            block = []
        block.append(level)
    yield block


def between_sentences(block: list[Level]) -> list[list[Level]]:
    """Tables with different columns show none while they are in one block, as when only a line of text parts them."""
    left, right = min(level[0].left for level in block), max(level[-1].right for level in block)

    def is_text(level: Level) -> bool:
        first = level[0]
        justified = len(level) > 3 and first.line is level[-1].line and is_sentence(first.line.text)
        return justified or (len(level) == 1 and first.left - left < 3 * first.em and first.right > (left + right) / 2)

    return [list(levels) for text, levels in groupby(block, is_text) if not text]


def is_caption(level: Level) -> bool:
    return len(level) <= 2 and _CAPTION.match(level[0].text) is not None


def _heads(level: Level, block: list[Level], rules: Horizontals) -> bool:
    first = level[0]
    if len(level) > 1 or blank(block[-1], level) < 0.5:
        return False
    if first.em < HEADING * max(phrase.em for above in block[-PROSE_LINES:] for phrase in above):
        return False
    return first.line.style.bold or not rules.rung(first.centre, first.middle, first.em)


def _wraps(above: Line, line: Line) -> bool:
    em = above.style.size
    if above.width < max(PROSE * em, 0.8 * line.width) or above.table or line.table:
        return False
    if _is_parted(above) or _is_parted(line):
        return False
    figures = above.text[-1].isdigit() and line.text[-1].isdigit()
    return not figures and 0 < line.top - above.top < 2.2 * em and abs(line.left - above.left) < 4 * em


def _is_parted(line: Line) -> bool:
    """Whether it has gaps that a sentence would not, even one with a hanging number."""
    if not line.gaps:
        return False
    gap, *others = line.gaps
    wide = gap.right - gap.left > 2 * line.style.size
    return bool(others) or (wide and not LABEL.fullmatch(line.text[: gap.offset + 1]))


def _is_cell(lines: list[Line], start: int, end: int, rules: Horizontals) -> bool:
    """Whether these lines fill only part of a ruled row, or the line drawn before or after them stands beside them."""
    first, last = lines[start], lines[end - 1]
    em = first.style.size
    if rung := rules.rung(first.left + em, first.bottom, em):
        narrow = max(line.width for line in lines[start:end]) < 0.85 * (rung.end - rung.start)
        return narrow or first.left > rung.start + 4 * em
    if end - start > CELL_LINES:
        return False
    before = lines[max(0, start - 1)]
    if before.left < first.left - 4 * em and (before.gaps or before.right < first.left):
        return first.top - 1.6 * em < before.top < last.bottom
    after = lines[end : end + CELL_LINES]
    beside = list(takewhile(lambda line: line.left > first.right and first.top - em < line.top < last.bottom, after))
    return bool(beside) and sum(bool(line.gaps) for line in beside) <= 1  # more would be rows of their own


def _is_far(above: Level, below: Level, rules: Horizontals) -> bool:
    """Two rules with a blank between them are the foot of one table and the head of the next."""
    ruled = rules.across(above[0].middle, below[0].middle, below[0].left, below[-1].right)
    if ruled and ruled[-1].at - ruled[0].at > 0.8 * below[0].em:
        return True
    if blank(above, below) <= FAR * (2 if ruled else 1):
        return False
    return not all(rules.rung(level[0].centre, level[0].middle, level[0].em) for level in (above, below))
