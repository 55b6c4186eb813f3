"""Where an old chunk is likely to start and end. These are quick guesses: only a span whose hash matches is checked."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise

from splitter.splitting.boundaries.scanning import indent_start, skip_blank, trim_end
from splitter.splitting.boundaries.sentences import CJK, STOPS
from splitter.splitting.boundaries.zones import Zones
from splitter.splitting.packing.packer import Packer
from splitter.splitting.packing.pieces import Piece, Unit

_STOP_OR_BREAK = re.compile(rf"""[{STOPS}\n](?:(?<=\n)|(?![0-9a-z])(?:[{STOPS}"'*_”’»)\]）】》」』]|\[\^?\d+\])*+)""")
_COMMA = re.compile(r"[,;:|](?=\s)|[，、；：]|</tr>")
_WORD_END = re.compile(rf"\S(?=\s)|[{CJK}]")
_TOKEN_DRIFT = 0.2  # how far off, as a share of the chunk, the reach may be in tokens


class InUnit:
    """The places in a unit that is too large for one chunk.

    They are its stops and line ends. Where those are far apart, the packer had to make do with less, so commas and
    words count too.
    """

    def __init__(self, packer: Packer, unit: Unit) -> None:
        self.unit = unit
        self._packer = packer
        self._text = text = packer.text
        stops = {trim_end(text, found.end()) for found in _STOP_OR_BREAK.finditer(text, unit.start, unit.end)}
        marks = [unit.start, *sorted(stop for stop in stops if unit.start < stop < unit.end), unit.end]
        far = packer.sizer.length(packer.sizer.limit) // 2
        stretches = [(start, end) for start, end in pairwise(marks) if end - start > far]
        commas = [found.end() for span in stretches for found in _COMMA.finditer(text, *span)]
        self._marks = sorted({*marks, *commas}) if commas else marks
        self._unmarked = Zones([(unit.start, unit.end)] if packer.cuts_anywhere else stretches)

    def cuts(self, low: int, high: int) -> list[int]:
        """Those in (low, high], in order."""
        if self._packer.cuts_anywhere:
            positions = range(max(low, self.unit.start) + 1, min(high, self.unit.end) + 1)
            return [position for position in positions if not self._text[position - 1].isspace()]
        marks, words = _between(self._marks, low, high), self._word_ends(low, high)
        return sorted({*marks, *words}) if words else marks

    def ends(self, start: int, context: str) -> list[int]:
        """The likeliest for a chunk from `start`, in the order to try them."""
        sizer = self._packer.sizer
        reach = sizer.reach(context, start)
        if self._packer.cuts_anywhere and sizer.exact:
            return [trim_end(self._text, min(reach, self.unit.end))]
        ends = _between(self._marks, start, reach if sizer.exact else start + sizer.longest())[::-1]
        if self._unmarked.around(reach):
            drift = 0 if sizer.exact else int((reach - start) * _TOKEN_DRIFT)
            last_space = self._text.rfind(" ", start, reach + 1)
            full = [trim_end(self._text, end) for end in (reach, last_space) if end > start]
            return [*full, *self._word_ends(reach - drift, reach + drift), *ends]
        return ends

    def starts(self, cut: int) -> Iterator[int]:
        """Of the chunk after one that ends here."""
        packer = self._packer
        if packer.overlap and (cut > self.unit.start or (cut and self.unit.continues)):
            end = trim_end(self._text, cut)
            before = Piece(max(end - packer.sizer.longest(), 0 if self.unit.continues else self.unit.start), end, "", 0)
            if (usual := next(packer.overlaps.starts(before, packer.overlap, packer.overlap), None)) is not None:
                yield usual
            # The text before an old chunk may have changed, and in tokens the overlap is estimated anew each time.
            low = end - packer.sizer.longest(packer.overlap) - 1
            others = _between(self._marks, low, end - 1)
            if not packer.sizer.exact:
                others += [found.end() for found in _WORD_END.finditer(self._text, max(low, 0), end - 1)]
            yield from sorted({skip_blank(self._text, other) for other in others} - {usual})
        start = packer.graphemes.visible_start(cut)
        yield from dict.fromkeys([indent_start(self._text, start, cut), start])

    def allows(self, end: int) -> bool:
        return end <= self.unit.end and self._packer.may_cut(self.unit, end)

    def _word_ends(self, low: int, high: int) -> list[int]:
        ends: list[int] = []
        while high > low and (zone := self._unmarked.before(high)) and zone.end > low:
            found = _WORD_END.finditer(self._text, max(low, zone.start), min(high + 1, zone.end))
            ends[:0] = [word.end() for word in found if word.end() <= high]
            high = zone.start
        return ends


class BetweenUnits:
    """The places at which `pack` starts and ends its runs of whole units."""

    def __init__(self, packer: Packer, units: Sequence[Unit]) -> None:
        self.unit = Unit(units[0].start, units[-1].end)
        self._packer = packer
        self._units = units
        self._ends = [unit.end for unit in units]

    def cuts(self, low: int, high: int) -> list[int]:
        return _between(self._ends, low, high)

    def ends(self, start: int, context: str) -> list[int]:
        return self.cuts(start, start + self._packer.sizer.longest())[::-1]

    def starts(self, cut: int) -> Iterator[int]:
        low = self._units[bisect_left(self._ends, cut + 1)].start
        start = self._packer.graphemes.visible_start(low)
        yield from dict.fromkeys([indent_start(self._packer.text, start, low), start])

    def allows(self, end: int) -> bool:
        return True


Places = InUnit | BetweenUnits


def _between(positions: list[int], low: int, high: int) -> list[int]:
    return positions[bisect_right(positions, low) : bisect_right(positions, high)]
