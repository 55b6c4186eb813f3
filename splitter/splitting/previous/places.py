"""Where an old chunk may start and end. These are quick guesses: only a stretch whose hash matches is checked."""

import re
from abc import ABC, abstractmethod
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, pairwise
from operator import attrgetter

from splitter.splitting.boundaries.scanning import indent_start, skip_blank, trim_end
from splitter.splitting.boundaries.sentences import CJK, STOPS
from splitter.splitting.boundaries.zones import Zones
from splitter.splitting.packing.packer import FLOOR, Packer
from splitter.splitting.packing.pieces import Piece, Unit

_STOP_OR_BREAK = re.compile(rf"""[{STOPS}\n](?:(?<=\n)|(?![0-9a-z])(?:[{STOPS}"'*_”’»)\]）】》」』]|\[\^?\d+\])*+)""")
_COMMA = re.compile(r"[,;:|](?=\s)|[，、；：]|</tr>")
_VISIBLE = re.compile(r"\S")
_WORD_END = re.compile(rf"\S(?=\s)|[{CJK}]|\S(?=\S{{30}})")  # a very long word may be cut anywhere
_WORD_START = re.compile(r"(?<![A-Za-z])\S|[^\sA-Za-z]")
_MANY_MARKS = 40
_TOKEN_DRIFT = 0.2  # how far off, as a share of the chunk, the reach may be in tokens


class InUnit(ABC):
    """The places in a unit that is too large for one chunk."""

    def __init__(self, packer: Packer, unit: Unit) -> None:
        self.unit = unit
        self._packer = packer
        self._text = packer.text

    @abstractmethod
    def cuts(self, low: int, high: int) -> list[int]:
        """Those in (low, high], in order."""

    @abstractmethod
    def likely_ends(self, start: int, context: str) -> list[int]:
        """Of a chunk from `start`, in order."""

    def ends_before(self, piece: Piece) -> list[int]:
        """Where the chunk before it may have ended."""
        sizer, overlap = self._packer.sizer, self._packer.overlap
        inside = self.cuts(piece.start, min(piece.start + sizer.longest(overlap), piece.end - 1)) if overlap else []
        return [trim_end(self._text, piece.start), *inside]

    def starts(self, cut: int) -> list[int]:
        """Of the chunk after one that ends here: with the usual overlap, and with none."""
        packer = self._packer
        starts = _starts_after(packer, cut)
        if not self._overlaps_at(cut):
            return starts
        end = trim_end(self._text, cut)
        before = Piece(max(end - packer.sizer.longest(), 0 if self.unit.continues else self.unit.start), end, "", 0)
        return [*islice(packer.overlaps.starts(before, packer.overlap, packer.overlap), 1), *starts]

    def unusual_starts(self, cut: int) -> Iterator[int]:
        """With any other overlap."""
        if self._overlaps_at(cut):
            low = max(cut - self._packer.sizer.longest(self._packer.overlap), 0)
            yield from (found.start() for found in _WORD_START.finditer(self._text, low, cut))

    def allows(self, end: int) -> bool:
        return end <= self.unit.end and self._packer.may_cut(self.unit, end)

    def _overlaps_at(self, cut: int) -> bool:
        return self._packer.overlap > 0 and cut > (0 if self.unit.continues else self.unit.start)

    def _ends_if_full(self, start: int, reach: int) -> list[int]:
        """In tokens the reach is only an estimate."""
        if self._packer.sizer.exact:
            return [trim_end(self._text, min(reach, self.unit.end), start)]
        drift = int((reach - start) * _TOKEN_DRIFT)
        return self.cuts(reach - drift, reach + drift)


class Anywhere(InUnit):
    """Under a rule that fills each chunk to its last character."""

    def cuts(self, low: int, high: int) -> list[int]:
        return [found.end() for found in _VISIBLE.finditer(self._text, max(low, 0), min(high, self.unit.end))]

    def likely_ends(self, start: int, context: str) -> list[int]:
        return self._ends_if_full(start, self._packer.sizer.reach(context, start))

    def ends_before(self, piece: Piece) -> list[int]:
        """In characters the overlap is full too, but for blanks."""
        ends = super().ends_before(piece)
        return ends[-3:] if self._packer.sizer.exact else ends


class AtMarks(InUnit):
    """At stops and line ends. Where those are far apart the packer had to make do, so commas and words count too."""

    def __init__(self, packer: Packer, unit: Unit) -> None:
        super().__init__(packer, unit)
        text = packer.text
        stops = {trim_end(text, found.end()) for found in _STOP_OR_BREAK.finditer(text, unit.start, unit.end)}
        marks = [unit.start, *sorted(stop for stop in stops if unit.start < stop < unit.end), unit.end]
        far = packer.sizer.length(packer.sizer.limit) // 2
        stretches = [(start, end) for start, end in pairwise(marks) if end - start > far]
        commas = [found.end() for span in stretches for found in _COMMA.finditer(text, *span)]
        self._marks = sorted({*marks, *commas}) if commas else marks
        self._unmarked = Zones(stretches)

    def cuts(self, low: int, high: int) -> list[int]:
        marks, words = _between(self._marks, low, high), self._word_ends(low, high)
        return sorted({*marks, *words}) if words else marks

    def likely_ends(self, start: int, context: str) -> list[int]:
        sizer = self._packer.sizer
        reach = sizer.reach(context, start)
        marks = _between(self._marks, start, reach if sizer.exact else start + sizer.longest())
        if len(marks) > _MANY_MARKS and sizer.exact:  # asking for the packer's choice is then quicker than trying all
            best = self._packer.tiers[0].best_cut(start, start + int((reach - start) * FLOOR) + 1, reach)
            marks = sorted({best or marks[-1], marks[-1]})
        if not self._unmarked.around(reach):
            return marks
        last_word = trim_end(self._text, self._text.rfind(" ", start, reach + 1))
        return sorted(end for end in {*marks, last_word, *self._ends_if_full(start, reach)} if end > start)

    def unusual_starts(self, cut: int) -> Iterator[int]:
        """Most likely it starts with a sentence."""
        if self._overlaps_at(cut):
            marks = _between(self._marks, cut - self._packer.sizer.longest(self._packer.overlap) - 1, cut - 1)
            yield from (skip_blank(self._text, mark) for mark in marks)
        yield from super().unusual_starts(cut)

    def _word_ends(self, low: int, high: int) -> list[int]:
        ends: list[int] = []
        while high > low and (zone := self._unmarked.before(high)) and zone.end > low:
            found = _WORD_END.finditer(self._text, max(low, zone.start), min(high + 1, zone.end))
            ends[:0] = [word.end() for word in found if word.end() <= high]
            high = zone.start
        return ends


class BetweenUnits:
    """The places at which `pack` and `min_size` start and end a run of whole units."""

    def __init__(self, packer: Packer, units: Sequence[Unit]) -> None:
        self.unit = Unit(units[0].start, units[-1].end)
        self._packer = packer
        self._units = units
        self._ends = [unit.end for unit in units]

    def indexes(self, piece: Piece) -> range:
        """Of the units that it is made of."""
        first = bisect_right(self._units, piece.start, key=attrgetter("start")) - 1
        return range(first, bisect_right(self._ends, piece.end))

    def cuts(self, low: int, high: int) -> list[int]:
        return _between(self._ends, low, high)

    def likely_ends(self, start: int, context: str) -> list[int]:
        return self.cuts(start, start + self._packer.sizer.longest())

    def ends_before(self, piece: Piece) -> list[int]:
        first = self.indexes(piece).start
        return self._ends[max(first - 1, 0) : first]

    def starts(self, cut: int) -> list[int]:
        return _starts_after(self._packer, self._units[bisect_right(self._ends, cut)].start)

    def unusual_starts(self, cut: int) -> Iterable[int]:
        return ()

    def allows(self, end: int) -> bool:
        return True


Places = InUnit | BetweenUnits


def in_unit(packer: Packer, unit: Unit) -> InUnit:
    only_graphemes = len(packer.tiers) == 1  # they are always the last tier
    return Anywhere(packer, unit) if only_graphemes else AtMarks(packer, unit)


def _starts_after(packer: Packer, cut: int) -> list[int]:
    """With its indentation, if it has any, and without."""
    start = packer.graphemes.visible_start(cut)
    indented = indent_start(packer.text, start, cut)
    return [indented, start] if indented < start else [start]


def _between(positions: list[int], low: int, high: int) -> list[int]:
    return positions[bisect_right(positions, low) : bisect_right(positions, high)]
