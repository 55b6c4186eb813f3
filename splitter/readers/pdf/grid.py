"""Read a table by the rules that are drawn around its cells.

liteparse misses small ruled tables, and at merged cells it repeats text and runs rows together.
"""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from itertools import pairwise, product
from typing import NamedTuple

from splitter.readers.pdf.model import Table
from splitter.readers.pdf.rulings import THIN, Grid, Rule

TOUCHING = 1  # points between the parts of one word
MAX_CELLS = 20_000  # on one page: a finer grid is graph paper or hatching
FILLED = 0.25  # the least share of cells with text: a chart's grid has fewer

_FIGURE = re.compile(r"[-–−+($€£¥]*(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?[%)]*")

Cell = tuple[int, int]  # row and column


class Word(NamedTuple):
    text: str
    left: float
    right: float
    middle: float  # its height on the page


def table(grid: Grid, words: list[Word]) -> Table | None:
    """A merged cell's text stands once, at its top left. None if the rules do not make cells of the words."""
    across, down = _Axis(grid.horizontal, grid.vertical), _Axis(grid.vertical, grid.horizontal)
    height, width = len(across.edges) - 1, len(down.edges) - 1
    if width < 2 or height * width > MAX_CELLS:
        return None
    owners = _owners(across, down)
    held: defaultdict[Cell, list[Word]] = defaultdict(list)
    for word in words:
        row = across.find(word.middle)
        if (owner := owners.get((row, down.find((word.left + word.right) / 2)))) is None:
            continue
        ends = (owners.get((row, down.find(x)), owner) for x in (word.left + THIN, word.right - THIN))
        if word.right - word.left > 2 * THIN and any(end != owner for end in ends):
            return None
        held[owner].append(word)
    if len(held) < FILLED * len(set(owners.values())):
        return None
    bands = [[held[row, column] for column in range(width)] for row in range(height)]
    rows = [[_text(cell) for cell in row] for band in bands for row in _unruled_rows(band)]
    return Table([row for row in rows if any(row)], down.edges[0], across.edges[0], down.edges[-1], across.edges[-1])


class _Axis:
    """The rules of one direction inside a table, and the edges of the rows or columns that they make."""

    def __init__(self, rules: list[Rule], crossing: list[Rule]) -> None:
        """The crossing rules give the outer edges, which a table need not draw."""
        low, high = min(rule.start for rule in crossing), max(rule.end for rule in crossing)
        inside = [rule for rule in rules if low + THIN < rule.at < high - THIN]
        self.edges = [low]
        self._rules: list[list[Rule]] = [[]]
        for rule in sorted(inside):
            if rule.at - self.edges[-1] > THIN:
                self.edges.append(rule.at)
                self._rules.append([])
            self._rules[-1].append(rule)
        self.edges.append(high)

    def find(self, position: float) -> int:
        return bisect_right(self.edges, position) - 1

    def borders(self, other: "_Axis") -> set[tuple[int, int]]:
        """The pairs of an edge and one of the other axis's bands where a rule is drawn."""
        middles = [(a + b) / 2 for a, b in pairwise(other.edges)]
        return {
            (edge, band)
            for edge, drawn in enumerate(self._rules)
            for rule in drawn
            for band in range(bisect_left(middles, rule.start), bisect_right(middles, rule.end))
        }


def _owners(across: _Axis, down: _Axis) -> dict[Cell, Cell]:
    """For each cell, the top left one of those that it is merged with."""
    tops, lefts = across.borders(down), down.borders(across)
    owners: dict[Cell, Cell] = {}
    for row, column in product(range(len(across.edges) - 1), range(len(down.edges) - 1)):
        if column and (column, row) not in lefts:
            owners[row, column] = owners[row, column - 1]
        elif row and (row, column) not in tops:
            owners[row, column] = owners[row - 1, column]
        else:
            owners[row, column] = row, column
    return owners


def _unruled_rows(band: list[list[Word]]) -> list[list[list[Word]]]:
    """Accounts often have no rule between their entries. Each figure in a stack of them then starts a row."""
    heights = sorted(word.middle for cell in band if _is_stack(cell) for word in cell)
    starts = [height - THIN for before, height in pairwise(heights) if height - before > THIN]
    if not starts or sum(bool(cell) and cell[-1].middle > starts[0] for cell in band) < 2:
        return [band]
    rows: list[list[list[Word]]] = [[[] for _ in band] for _ in range(len(starts) + 1)]
    for column, cell in enumerate(band):
        for word in cell:
            rows[bisect_right(starts, word.middle)][column].append(word)
    return rows


def _is_stack(cell: list[Word]) -> bool:
    """Whether the cell has several figures, and not one that is wrapped."""
    figures = [word.text for word in cell]
    return len(cell) > 1 and all(map(_FIGURE.fullmatch, figures)) and not _FIGURE.fullmatch("".join(figures))


def _text(words: list[Word]) -> str:
    pieces = [word.text for word in words[:1]]
    for before, word in pairwise(words):
        pieces.append(word.text if abs(word.left - before.right) < TOUCHING else f" {word.text}")
    return "".join(pieces)
