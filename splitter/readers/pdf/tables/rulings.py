"""Join a page's straight lines into rules, and find the grids that they make."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from splitter.readers.pdf.model import THIN, Edges

MAX_RULES = 1_000  # more make a drawing
ACROSS = 0.9  # of a grid's width: a rule that runs all the way
RUNGS = 4  # rows of a ladder, at least
TALLEST_ROW = 16  # ems
BREAK = 2  # points between two lines that look like one
OFF_LINE = 1  # the same, across them


class Rule(NamedTuple):
    """A horizontal rule is at a height and runs from left to right; a vertical one is the other way about."""

    at: float
    start: float
    end: float

    def cover(self, start: float, end: float) -> float:
        """The share of that stretch along which it runs."""
        return max(0, min(end, self.end) - max(start, self.start)) / max(end - start, 1)


class Rules(NamedTuple):
    horizontal: list[Rule]
    vertical: list[Rule]


def rules(lines: list[Edges]) -> Rules:
    """Sorted. Word processors draw each side of each cell by itself, so lines that meet end to end are joined."""
    across, down = [], []
    for left, top, right, bottom in lines:
        if right - left > max(THIN, bottom - top):
            across.append(Rule((top + bottom) / 2, left, right))
        elif bottom - top > THIN:
            down.append(Rule((left + right) / 2, top, bottom))
    found = Rules(_joined(across), _joined(down))
    return found if sum(map(len, found)) <= MAX_RULES else Rules([], [])


def tidied(lines: list[Edges]) -> list[Edges]:
    """The same rules as fewer lines, which a long document has room to keep."""
    across, down = rules(lines)
    return [Edges(start, at, end, at) for at, start, end in across] + [Edges(at, a, at, b) for at, a, b in down]


def of_shading(boxes: list[Edges]) -> list[Rule]:
    """The top and the foot of each row of shaded cells. One box by itself is more often a highlight or a panel."""
    found: list[Rule] = []
    for (top, bottom), row in groupby(sorted(boxes, key=_heights), key=_heights):
        cells = sorted(set(row))
        if len(cells) > 1 and all(abs(b.left - a.right) < 2 * THIN for a, b in pairwise(cells)):
            found += (Rule(at, cells[0].left, cells[-1].right) for at in (top, bottom))
    return found


def _heights(box: Edges) -> tuple[int, int]:
    return round(box.top), round(box.bottom)


class Horizontals:
    """A page's horizontal rules, to be looked up by their height."""

    def __init__(self, rules: list[Rule]) -> None:
        self._rules = sorted(rules)

    def between(self, top: float, bottom: float) -> list[Rule]:
        return self._rules[bisect_left(self._rules, (top,)) : bisect_right(self._rules, (bottom,))]

    def across(self, top: float, bottom: float, left: float, right: float, share: float = 0.75) -> list[Rule]:
        """Those between two heights that run along most of a width."""
        return [rule for rule in self.between(top, bottom) if rule.cover(left, right) > share]

    def count(self, table: Edges, em: float) -> int:
        """How many are the table's own: they run across it, and not much further. A double rule is one."""
        left, top, right, bottom = table
        near = self.across(top - 1.5 * em, bottom + 1.5 * em, left, right, 0.9)
        return len({round(rule.at / em) for rule in near if rule.end - rule.start < 2 * (right - left) + 4 * em})

    def rung(self, x: float, y: float, em: float) -> Rule | None:
        """The rule above a point that is in a ladder: several rules of one length, with a row between each two."""
        reach = TALLEST_ROW * em
        passing = [rule for rule in self.between(y - RUNGS * reach, y + RUNGS * reach) if rule.start < x < rule.end]
        above = next((rule for rule in reversed(passing) if rule.at < y and rule.end - rule.start > reach), None)
        if above is None:
            return None
        heights = [rule.at for rule in passing if abs(rule.start - above.start) + abs(rule.end - above.end) < 2 * THIN]
        rows = [(top, bottom) for top, bottom in pairwise(heights) if bottom - top > em]
        for low, run in groupby(rows, key=lambda row: row[1] - row[0] < reach):
            if low and len(ladder := list(run)) >= RUNGS and ladder[0][0] < y < ladder[-1][1]:
                return above
        return None


def grids(drawn: Rules) -> Iterator[Rules]:
    """Each is a set of rules that touch one another."""
    left = Rules(list(drawn.horizontal), list(drawn.vertical))
    while left.vertical:
        grid = Rules([], [left.vertical.pop()])
        reached = list(grid.vertical)
        while reached:
            across = _take_crossing(reached, left.horizontal)
            reached = _take_crossing(across, left.vertical)
            grid.horizontal.extend(across)
            grid.vertical.extend(reached)
        if _is_tabular(grid):
            yield grid


def _joined(pieces: Iterable[Rule]) -> list[Rule]:
    found: list[Rule] = []
    for group in _in_line(pieces):
        current, *rest = sorted(group, key=lambda rule: rule.start)
        for rule in rest:
            if rule.start > current.end + BREAK:
                found.append(current)
                current = rule
            elif rule.end > current.end:
                current = Rule(current.at, current.start, rule.end)
        found.append(current)
    return sorted(found)


def _in_line(rules: Iterable[Rule]) -> list[list[Rule]]:
    groups: list[list[Rule]] = []
    for rule in sorted(rules):
        if groups and rule.at - groups[-1][0].at < OFF_LINE:
            groups[-1].append(rule)
        else:
            groups.append([rule])
    return groups


def _take_crossing(rules: list[Rule], others: list[Rule]) -> list[Rule]:
    """Remove from the sorted `others` those that touch any of `rules`, and return them."""
    taken = []
    for rule in rules:
        low, high = bisect_left(others, (rule.start - THIN,)), bisect_right(others, (rule.end + THIN,))
        for index in reversed(range(low, high)):
            if others[index].start - THIN <= rule.at <= others[index].end + THIN:
                taken.append(others.pop(index))
    return taken


def _is_tabular(grid: Rules) -> bool:
    """The boxes and arrows of a diagram touch too, but no two of its lines run all the way across."""
    if not grid.horizontal:
        return False
    width = max(rule.end for rule in grid.horizontal) - min(rule.start for rule in grid.horizontal)
    height = max(rule.end for rule in grid.vertical) - min(rule.start for rule in grid.vertical)
    across, down = _through(grid.horizontal, width), _through(grid.vertical, height)
    return across >= 2 or (across == 1 and down >= 3)


def _through(rules: list[Rule], length: float) -> int:
    """How many run the whole length, in one piece or several."""
    return sum(sum(rule.end - rule.start for rule in pieces) > ACROSS * length for pieces in _in_line(rules))
