"""Drop the line numbers that drafts, pleadings and transcripts have beside their text.

Paragraphs, items and the rows of a table are numbered in a column too, but never in the middle of a sentence.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

from splitter.readers.pdf.characters import is_wide
from splitter.readers.pdf.marks import ENDS_CLAUSE, LEADER
from splitter.readers.pdf.model import Line, Page

STEPS = (1, 2, 3, 4, 5, 10)  # lines from one number to the next
APART = 0.5  # ems between a number and its line
ALIGNED = 8  # points by which the middles of a column's numbers may differ
LONG = 15  # ems: a shorter line is not running text
FULL = 0.85  # of the longest line's width
RUNNING = 0.25  # the least share of numbered lines that go on with a sentence

_NUMBER = re.compile(r"[0-9]{1,5}")


class _Number(NamedTuple):
    value: int
    line: Line
    word: int  # its index in the line: 0 or -1
    left: float
    right: float

    @property
    def middle(self) -> float:
        return (self.left + self.right) / 2


def strip(pages: list[Page]) -> None:
    """Once a page shows that the document numbers its lines, so do pages with no running text, such as the last."""
    columns = [(page, column) for page in pages for column in _columns(page.lines)]
    proven = {_place(column) for page, column in columns if _numbers_lines(column, page.lines)}
    dropped: dict[int, tuple[Page, list[_Number]]] = {}
    for page, column in columns:
        place, step = _place(column)
        if any((place + shift, step) in proven for shift in (-1, 0, 1)):
            dropped.setdefault(id(page), (page, []))[1].extend(column)
    for page, numbers in dropped.values():
        page.lines = _without(numbers, page.lines)


def _place(column: list[_Number]) -> tuple[int, int]:
    return round(column[0].middle / ALIGNED), column[1].value - column[0].value


def _columns(lines: list[Line]) -> Iterator[list[_Number]]:
    """Numbers that stand one under another and count in even steps, with no other text in between."""
    groups: list[list[_Number]] = []
    for number in sorted(_numbers(lines), key=attrgetter("middle")):
        if not groups or number.middle - groups[-1][0].middle > ALIGNED:
            groups.append([])
        groups[-1].append(number)
    for group in groups:
        column = _longest_count(sorted(group, key=lambda number: number.line.top))
        if len(column) > 1 and _is_clear(column, lines):
            yield column


def _numbers(lines: list[Line]) -> Iterator[_Number]:
    for line in lines:
        if line.angle or not (line.text[0].isdigit() or line.text[-1].isdigit()):
            continue
        words, edges, apart = line.text.split(" "), line.edges, APART * line.style.size
        if _NUMBER.fullmatch(words[0]) and (len(words) == 1 or edges[2] - edges[1] > apart):
            yield _Number(int(words[0]), line, 0, edges[0], edges[1])
        if len(words) > 1 and _NUMBER.fullmatch(words[-1]) and edges[-2] - edges[-3] > apart:
            yield _Number(int(words[-1]), line, -1, edges[-2], edges[-1])


def _longest_count(numbers: list[_Number]) -> list[_Number]:
    """A page's number may stand in the same column."""
    counts = [numbers[:1]]
    for before, number in pairwise(numbers):
        count, step = counts[-1], number.value - before.value
        if len(count) > 1 and step == count[1].value - count[0].value:
            count.append(number)
        else:
            counts.append([before, number] if step in STEPS and number.value % step == 0 else [number])
    return max(counts, key=len)


def _is_clear(column: list[_Number], lines: list[Line]) -> bool:
    own, middle = {number.line for number in column}, column[0].middle
    top, bottom = column[0].line.top, column[-1].line.top
    return not any(top < line.top < bottom and line.left < middle < line.right for line in lines if line not in own)


def _numbers_lines(column: list[_Number], lines: list[Line]) -> bool:
    """Whether enough of the numbers stand beside a line that goes on with the sentence of the line above."""
    middle = column[0].middle
    text = [line for line in _without(column, lines) if not line.angle]
    distances = (min(abs(line.left - middle), abs(line.right - middle)) for line in text)
    text = [line for line, distance in zip(text, distances, strict=True) if distance < LONG * line.style.size]
    text.sort(key=attrgetter("top"))
    widest = max((line.width for line in text), default=0)
    running = [below.top for above, below in pairwise(text) if above.width > FULL * widest and _runs_on(above, below)]
    beside = 0
    for number in column:
        em = number.line.style.size
        beside += bisect_left(running, number.line.top - em) < bisect_left(running, number.line.top + em)
    return beside >= max(2, RUNNING * min(len(column), len(text)))


def _runs_on(above: Line, below: Line) -> bool:
    if above.width < LONG * above.style.size or above.has_columns or below.has_columns:
        return False
    ended = ENDS_CLAUSE.search(above.text) or LEADER.search(above.text)
    return not ended and (below.text[0].islower() or is_wide(below.text[0]))


def _without(numbers: list[_Number], lines: list[Line]) -> list[Line]:
    first, last = ({number.line for number in numbers if number.word == word} for word in (0, -1))
    left = []
    for line in lines:
        start, cut = line in first, line in last
        if not (start or cut):
            left.append(line)
        elif line.text.count(" ") >= start + cut:
            left.append(line.part(start, -1 if cut else None))
    return left
