"""Find the columns that phrases stand in, where no rules part them."""

from bisect import bisect_left, bisect_right
from itertools import pairwise

from splitter.readers.pdf.tables.phrases import FIGURES_APART, Level, Phrase, Row, flat, is_figure, is_sentence

MAX_COLUMNS = 200  # more are the labels of a map, and count as none
FLUSH = 0.5  # points within which a word starts or ends with its column


class Columns:
    """The stretches of the page's width that phrases fill, with a blank gutter between each two.

    The narrowest phrases go first. Each starts a column or widens the one that it meets, and one that meets several
    spans them. Below, the figures make three columns, which "Sold" and "Kept" widen, and "Boxes of nails" spans two:

                Boxes of nails
                Sold      Kept
        2023     120        21
        2024      95         8

    Two columns are then made one unless levels have a phrase in each more often than one phrase across both. That
    joins a title on the left to its figures on the right, and mends a chance gap in a cell's text.
    """

    def __init__(self, levels: list[Level]) -> None:
        self.lefts: list[float] = []
        self.rights: list[float] = []
        levels = [level for level in levels if len(level) > 1]
        for phrase in sorted(flat(levels), key=lambda phrase: phrase.right - phrase.left):
            self._add(phrase)
        if len(self) > MAX_COLUMNS:
            self.lefts, self.rights = [], []
        else:
            self._join_unproven(levels)
        self.widths = [right - left for left, right in zip(self.lefts, self.rights, strict=True)]

    def __len__(self) -> int:
        return len(self.lefts)

    def span(self, phrase: Phrase) -> range:
        """The columns that it meets, or else the nearest."""
        if met := self._met(phrase):
            return met
        at = met.start
        if at == len(self) or (at and phrase.left - self.rights[at - 1] < self.lefts[at] - phrase.right):
            at -= 1
        return range(at, at + 1)

    def row(self, level: Level) -> Row:
        """A phrase that spans columns stands in the first."""
        cells: Row = [[] for _ in self.lefts]
        for phrase in level:
            cells[self.span(phrase).start].append(phrase)
        return cells

    def parted(self, level: Level) -> Level:
        """The level with those phrases cut that are the cells of a tight table, and only seem to span columns."""
        if len(level) == 1 and is_sentence(level[0].text):
            return level
        return [part for phrase in level for part in (self._cut(phrase) if len(self._met(phrase)) > 1 else [phrase])]

    def _cut(self, phrase: Phrase) -> list[Phrase]:
        def parts(before: str, left: float, right: float, after: str) -> bool:
            column = bisect_right(self.rights, right)  # of the word after
            if not 0 < column < len(self) or left > self.lefts[column]:
                return False
            flush = min(abs(right - self.lefts[column]), abs(left - self.rights[column - 1])) < FLUSH
            return flush or right - left > FIGURES_APART * phrase.em or (is_figure(before) and is_figure(after))

        cut = phrase.cut(parts)
        spans = [self.span(part) for part in cut]
        return cut if all(a[-1] < b[0] for a, b in pairwise(spans)) and max(map(len, spans)) == 1 else [phrase]

    def _met(self, phrase: Phrase) -> range:
        return range(bisect_right(self.rights, phrase.left), bisect_left(self.lefts, phrase.right))

    def _add(self, phrase: Phrase) -> None:
        met = self._met(phrase)
        if not met:
            self.lefts.insert(met.start, phrase.left)
            self.rights.insert(met.start, phrase.right)
        elif len(met) == 1:
            self.lefts[met.start] = min(self.lefts[met.start], phrase.left)
            self.rights[met.start] = max(self.rights[met.start], phrase.right)

    def _join_unproven(self, levels: list[Level]) -> None:
        alone: list[set[int]] = [set() for _ in self.lefts]  # the levels that have a phrase in just that column
        across = [0] * len(self)  # the phrases across the gutter on each column's left
        for number, level in enumerate(levels):
            for span in map(self.span, level):
                if len(span) == 1:
                    alone[span.start].add(number)
                for column in span[1:]:
                    across[column] += 1
        while unproven := [
            column for column in range(1, len(self)) if 2 * len(alone[column - 1] & alone[column]) <= across[column]
        ]:
            # The nearest first, and the labels last: a title on the left is often nearer to them than to its figures.
            column = min(unproven, key=lambda column: (column == 1, self.lefts[column] - self.rights[column - 1]))
            alone[column - 1] |= alone.pop(column)
            self.rights[column - 1] = self.rights.pop(column)
            del self.lefts[column], across[column]
