"""Boundaries in ranks. The packer goes down a tier only to cut something that would fit in no chunk."""

from collections.abc import Sequence
from dataclasses import dataclass

from splitter.splitting.boundaries.finders import Finder, Finders
from splitter.splitting.boundaries.zones import Zones

_FIRST_LOOK = 32  # characters; the window doubles until it holds a boundary


@dataclass(frozen=True, slots=True)
class Tier:
    """What lies between two neighbouring boundaries of a tier is an atom: a sentence, a row, a word."""

    finders: Sequence[Finder]  # strongest first
    greedy: bool = False  # take as many atoms as fit, however small that leaves the last chunk
    reluctant: bool = False  # cut here only to keep the next atom whole
    outranks_overlap: bool = True  # give up all overlap to keep an atom whole

    def best(self, low: int, floor: int, high: int) -> int:
        """The strongest cut in [floor, high], else the last one in (low, high], else 0."""
        for find in self.finders:
            if cut := find(floor - 1, high):
                return cut
        return max(find(low, high) for find in self.finders)

    def first(self, low: int, high: int) -> int:
        """The first cut in (low, high], or 0."""
        first, span = 0, _FIRST_LOOK
        while True:
            limit = min(low + span, high)
            for find in self.finders:
                while cut := find(low, limit):
                    first, limit = cut, cut - 1
            if first or low + span >= high:
                return first
            span *= 4


def last_resorts(find: Finders, headings: Zones) -> list[Tier]:
    """The tiers inside a sentence or line. They keep a heading with some of its text for as long as they can."""
    words = (find.line, find.clause, find.phrase, find.word)
    tiers = [Tier([find.clean(finder, headings) for finder in words], outranks_overlap=False)]
    if headings:
        tiers.append(
            Tier([find.clean(find.seam, headings), find.clean(find.grapheme, headings)], outranks_overlap=False)
        )
        tiers.append(Tier([find.clean(finder) for finder in (find.line, find.sentence)], outranks_overlap=False))
        tiers.append(Tier([find.clean(find.word)], outranks_overlap=False))
    return [*tiers, Tier([find.clean(find.seam), find.clean(find.grapheme), find.grapheme])]
