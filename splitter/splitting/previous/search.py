"""Finds old chunks in a text, knowing only their ids.

An id is a hash of its chunk, so a stretch is an old chunk if it hashes to one. Where one is found, its neighbour has
one known edge, and only the other must be guessed. Such a *chain* runs forwards from the text's start and backwards
from its end, until an edit breaks it. Between the breaks, a *probe* guesses both edges. With edits in c and g:

    A B c D E F g H I
    --->                 the chain from the start finds A and B
                  <---   the chain from the end finds I and H
        ..>              a probe tries the starts around c, and finds D
            --->         a chain from D finds E and F

Probing all of a new text would cost too much, so guesses are rationed. Finding an old chunk refills the ration, and
passing over text earns a little. While it is used up, a probe skips ahead. If it then lands on E, a chain backwards
still finds D.
"""

from collections.abc import Iterable, Iterator
from itertools import chain, takewhile
from operator import attrgetter

from splitter.splitting.packing.packer import Packer
from splitter.splitting.packing.pieces import Piece
from splitter.splitting.previous.ids import OldIds
from splitter.splitting.previous.places import Places

_NEAR = 40  # characters: enough for the blanks between two chunks
_ONE_EDITED_CHUNK = 1.1  # its length, in full chunks

# The ration counts guesses at an end.
_START_COST = 15
_AT_FIRST = 1500
_PER_CHARACTER_PASSED = 0.05  # so that a text with no old chunk costs a few plain splits
_PER_CHARACTER_FOUND = 100
_PER_STEP = 35  # the most for one try at a chunk, for each character of it: enough to take each as a start
_IN_TOKENS = 10  # times as many, since counting tokens makes any split that much slower


class Search:
    def __init__(self, packer: Packer, ids: OldIds) -> None:
        self._packer = packer
        self._sizer = packer.sizer
        self._ids = ids
        self._scale = 1 if packer.sizer.exact else _IN_TOKENS
        self._ration: float = _AT_FIRST * self._scale

    def find(self, places: Places) -> list[Piece]:
        """Old chunks that fit and end where the rule allows, in order of their ends. They may overlap."""
        low, high = places.unit.start, places.unit.end
        found = [*self._chain_forwards(places, low, high)]
        low = found[-1].end if found else low
        tail = self._tail(places, low)
        high = tail[0].start if tail else high
        while piece := self._probe(places, low, high):
            found += [*self._chain_backwards(places, low, places.ends_before(piece))][::-1]
            found += [piece, *self._chain_forwards(places, piece.end, high)]
            low = found[-1].end
        return sorted(found + tail, key=attrgetter("end"))

    def _tail(self, places: Places, low: int) -> list[Piece]:
        """The chain from the end. Its failure is not paid for, so that a text edited at both ends is still probed."""
        ration = self._ration
        tail = [*self._chain_backwards(places, low, [places.unit.end])] if ration > 0 else []
        self._ration = max(self._ration, ration)
        return tail[::-1]

    def _chain_forwards(self, places: Places, cut: int, high: int) -> Iterator[Piece]:
        while cut < high and (piece := self._next_after(places, cut)):
            yield piece
            cut = piece.end

    def _next_after(self, places: Places, cut: int) -> Piece | None:
        """An earlier edit may have left a chunk with an unusual end or overlap, so those are tried too."""
        usual, *others = places.starts(cut)
        if (piece := self._first_old(places, cut, [usual])) or self._ration <= 0:
            return piece
        every_end = places.cuts(cut, cut + self._sizer.longest())
        other_starts = chain(self._for_one_step(places.unusual_starts(cut)), others)
        return self._first_old(places, cut, [usual], every_end) or self._first_old(places, cut, other_starts)

    def _chain_backwards(self, places: Places, low: int, ends: list[int]) -> Iterator[Piece]:
        """From the chunk that has one of these ends, down to `low`."""
        while ends and ends[-1] > low:
            starts = self._for_one_step(self._starts_before(places, low, ends))
            if not (piece := self._first_old(places, low, starts, ends)):
                return
            yield piece
            ends = places.ends_before(piece)

    def _starts_before(self, places: Places, low: int, ends: list[int]) -> Iterator[int]:
        """First those that would make a full chunk."""
        longest = self._sizer.longest()
        if_full = ends[-1] - self._sizer.length(self._sizer.limit)
        for lowest, highest in ((if_full - _NEAR, if_full + _NEAR), (ends[0] - longest - _NEAR, ends[-1])):
            cuts = places.cuts(max(low - 1, lowest), min(highest, ends[-1] - 1))
            for cut in sorted(cuts, key=lambda cut: abs(cut - if_full)):
                yield from places.starts(cut)

    def _probe(self, places: Places, low: int, high: int) -> Piece | None:
        """An early old chunk between the two. After one edited chunk, it starts towards the first window's end."""
        width = int(self._sizer.length(self._sizer.limit) * _ONE_EDITED_CHUNK) + 1
        for start in range(low, high, width) if high - low > width else ():
            self._ration += width * _PER_CHARACTER_PASSED * self._scale
            cuts = places.cuts(start, min(start + width, high - 1)) if self._ration > 0 else []
            for cut in self._for_one_step(reversed(cuts)):
                if piece := self._first_old(places, cut, places.starts(cut)):
                    return piece
        return None

    def _first_old(
        self, places: Places, cut: int, starts: Iterable[int], ends: list[int] | None = None
    ) -> Piece | None:
        """An old chunk from the first start that has one past the cut. `ends` replaces the likely ends."""
        for start in starts:
            for context in dict.fromkeys(self._packer.contexts.at(start, places.unit)):
                guesses = places.likely_ends(start, context) if ends is None else [end for end in ends if end > start]
                self._ration -= _START_COST + len(guesses)
                for end in self._ids.matching(context, start, guesses):
                    piece = self._packer.first_fitting(places.unit, [start], end) if end > cut else None
                    if piece and piece.context == context and places.allows(end) and self._ids.claim(piece):
                        self._refill(piece)
                        return piece
        return None

    def _refill(self, found: Piece) -> None:
        """Up to what two steps need: the one that fails at the next edit, and then a probe."""
        earned = (found.end - found.start) * _PER_CHARACTER_FOUND * self._scale
        self._ration = min(self._ration + earned, 2 * self._step_allowance())

    def _for_one_step(self, positions: Iterable[int]) -> Iterator[int]:
        """As many as one step may try."""
        lowest = self._ration - self._step_allowance()
        return takewhile(lambda _: self._ration > lowest, positions)

    def _step_allowance(self) -> int:
        return _PER_STEP * self._sizer.longest() * self._scale
