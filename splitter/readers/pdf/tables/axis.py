"""One direction of a grid."""

from bisect import bisect_left, bisect_right, insort
from collections import defaultdict
from itertools import pairwise

from splitter.readers.pdf.model import THIN
from splitter.readers.pdf.tables.rulings import Rule


class Axis:
    """The rules of one direction inside a table, and the edges of the rows or columns that they make."""

    def __init__(self, rules: list[Rule], crossing: list[Rule]) -> None:
        """The crossing rules give the outer edges, which a table need not draw."""
        low, high = min(rule.start for rule in crossing), max(rule.end for rule in crossing)
        self.edges = [low]
        self._rules: defaultdict[float, list[Rule]] = defaultdict(list)
        for rule in sorted(rule for rule in rules if low + THIN < rule.at < high - THIN):
            if rule.at - self.edges[-1] > THIN:
                self.edges.append(rule.at)
            self._rules[self.edges[-1]].append(rule)
        self.edges.append(high)

    def __len__(self) -> int:
        return len(self.edges) - 1

    def add(self, edge: float) -> None:
        insort(self.edges, edge)

    def find(self, position: float) -> int:
        return bisect_right(self.edges, position) - 1

    def is_drawn(self, low: float, high: float, along: float) -> bool:
        """Whether a rule between `low` and `high` passes that place along it."""
        edges = self.edges[bisect_left(self.edges, low) : bisect_right(self.edges, high)]
        return bool(edges) and any(rule.start <= along <= rule.end for edge in edges for rule in self._rules[edge])

    def borders(self, other: "Axis") -> set[tuple[int, int]]:
        """The pairs of an edge and one of the other axis's bands where a rule is drawn."""
        middles = [(a + b) / 2 for a, b in pairwise(other.edges)]
        return {
            (number, band)
            for number, edge in enumerate(self.edges)
            for rule in self._rules[edge]
            for band in range(bisect_left(middles, rule.start), bisect_right(middles, rule.end))
        }
