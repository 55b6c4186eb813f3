"""Find the grids that a page's straight lines make."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from liteparse.types import VectorGraphics

THIN = 3  # points: a filled shape no thicker than this is a rule, and rules closer than this are one
MAX_RULES = 3_000  # more make a drawing
ACROSS = 0.9  # of a grid's width: a rule that runs all the way


class Rule(NamedTuple):
    """A horizontal rule is at a height and runs from left to right; a vertical one is the other way about."""

    at: float
    start: float
    end: float


class Grid(NamedTuple):
    horizontal: list[Rule]
    vertical: list[Rule]


def grids(graphics: VectorGraphics) -> Iterator[Grid]:
    """Each is a set of rules that touch one another."""
    boxes = [(min(s.x1, s.x2), min(s.y1, s.y2), abs(s.x2 - s.x1), abs(s.y2 - s.y1)) for s in graphics.lines if s.stroke]
    boxes += [shape.bbox for shape in graphics.shapes]
    horizontal = {Rule(y + height / 2, x, x + width) for x, y, width, height in boxes if height <= THIN < width}
    vertical = {Rule(x + width / 2, y, y + height) for x, y, width, height in boxes if width <= THIN < height}
    if len(horizontal) + len(vertical) > MAX_RULES:
        return
    left = Grid(sorted(horizontal), sorted(vertical))
    while left.vertical:
        grid = Grid([], [left.vertical.pop()])
        reached = list(grid.vertical)
        while reached:
            across = _take_crossing(reached, left.horizontal)
            reached = _take_crossing(across, left.vertical)
            grid.horizontal.extend(across)
            grid.vertical.extend(reached)
        if _is_tabular(grid):
            yield grid


def _take_crossing(rules: list[Rule], others: list[Rule]) -> list[Rule]:
    """Remove from the sorted `others` those that touch any of `rules`, and return them."""
    taken = []
    for rule in rules:
        low, high = bisect_left(others, (rule.start - THIN,)), bisect_right(others, (rule.end + THIN,))
        for index in reversed(range(low, high)):
            if others[index].start - THIN <= rule.at <= others[index].end + THIN:
                taken.append(others.pop(index))
    return taken


def _is_tabular(grid: Grid) -> bool:
    """The boxes and arrows of a diagram touch too, but no two of its lines run all the way across."""
    if not grid.horizontal:
        return False
    width = max(rule.end for rule in grid.horizontal) - min(rule.start for rule in grid.horizontal)
    lengths: Counter[int] = Counter()
    for rule in grid.horizontal:
        lengths[round(rule.at)] += round(rule.end - rule.start)
    return sum(length > ACROSS * width for length in lengths.values()) >= 2
