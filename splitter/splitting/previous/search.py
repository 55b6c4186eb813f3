"""Finds old chunks in a text, knowing only their ids.

An id is a hash of its chunk, so a span is an old chunk if it hashes to one. Where one is found, the next starts right
after it, and only its end has to be guessed. Such a *chain* runs forwards from the text's start and backwards from its
end, until an edit breaks it. With edits in C and G:

    A B c D E F g H I        chains find A B and H I; a probe finds one of D E F, and chains from there the others

A *probe* tries each place as a start. That costs the square of the places in a chunk, too much for a text that is all
new. So probing is rationed, and passes over places while it has run out.
"""

from collections.abc import Collection, Iterable, Iterator
from itertools import islice
from operator import attrgetter

from xxhash import xxh3_128_hexdigest

from splitter.splitting.boundaries.scanning import skip_blank
from splitter.splitting.packing.packer import Packer
from splitter.splitting.packing.pieces import Piece, id_content
from splitter.splitting.previous.places import Places

_BLANKS = 64  # characters that may lie between two chunks
_ONE_EDITED_CHUNK = 1.25  # a gap of up to so many full chunks is not worth probing

# The ration counts the characters hashed, and for the work around them:
_PER_SPAN = 1000
_PER_START = 6000
# It has this much at first, and more for each character passed and each that an old chunk holds.
_AT_FIRST = 3_000_000
_FOR_PASSED = 60
_FOR_FOUND = 2000
_IN_TOKENS = 20  # times as much, since counting tokens makes any split that much slower


class OldChunks:
    def __init__(self, packer: Packer, ids: Collection[str]) -> None:
        self._packer = packer
        self._ids = ids
        self._spent = 0
        self.found = 0  # the characters in old chunks so far
        self._generosity = 1 if packer.sizer.exact else _IN_TOKENS

    def has(self, piece: Piece) -> bool:
        return self._is_old(piece.context, piece.start, piece.end)

    def find(self, places: Places) -> list[Piece]:
        """Old chunks that fit and end where the rule allows, in order of their ends. They may overlap."""
        low, high = places.unit.start, places.unit.end
        found = [*self._chain_forwards(places, low, high)]
        low = found[-1].end if found else low
        last = [*self._chain_backwards(places, low, [high])][::-1]
        high = last[0].start if last else high
        while high - low > self._packer.sizer.length(self._packer.sizer.limit) * _ONE_EDITED_CHUNK:
            if not (piece := self._probe(places, low, high)):
                break
            found += [*self._chain_backwards(places, low, self._ends_before(places, piece))][::-1]
            found += [piece, *self._chain_forwards(places, piece.end, high)]
            low = found[-1].end
        return sorted(found + last, key=attrgetter("end"))

    def _chain_forwards(self, places: Places, cut: int, high: int) -> Iterator[Piece]:
        while cut < high:
            piece = self._first_old(places, cut, places.starts(cut))
            if not piece:  # it may be one that an earlier edit left with an unlikely end
                every_end = places.cuts(cut, cut + self._packer.sizer.longest())
                piece = self._first_old(places, cut, islice(places.starts(cut), 1), every_end)
            if not piece:
                return
            yield piece
            cut = piece.end

    def _chain_backwards(self, places: Places, low: int, ends: list[int]) -> Iterator[Piece]:
        """From a chunk with one of these ends, down to `low`."""
        sizer = self._packer.sizer
        while ends and ends[-1] > low:
            earliest = max(low, ends[0] - sizer.longest() - _BLANKS)
            if_full = max(earliest, ends[0] - sizer.length(sizer.limit) - _BLANKS)
            cuts = places.cuts(if_full, ends[-1] - 1) + places.cuts(earliest, if_full)[::-1]
            tries = (self._first_old(places, cut, places.starts(cut), ends) for cut in cuts)
            if not (piece := next(filter(None, tries), None)):
                return
            yield piece
            ends = self._ends_before(places, piece)

    def _probe(self, places: Places, low: int, high: int) -> Piece | None:
        """The first old chunk that is found after a cut between the two."""
        width = self._packer.sizer.longest()
        for start in range(low, high, width):
            end = min(start + width, high - 1)
            for cut in places.cuts(start, end) if self._can_afford(end) else ():
                if piece := self._first_old(places, cut, places.starts(cut)):
                    return piece
                if not self._can_afford(end):
                    break
        return None

    def _ends_before(self, places: Places, piece: Piece) -> list[int]:
        """Where the chunk before it may have ended."""
        sizer, overlap = self._packer.sizer, self._packer.overlap
        inside = places.cuts(piece.start, min(piece.start + sizer.longest(overlap), piece.end - 1)) if overlap else []
        return places.cuts(piece.start - sizer.longest(), piece.start)[-1:] + inside

    def _first_old(
        self, places: Places, cut: int, starts: Iterable[int], ends: list[int] | None = None
    ) -> Piece | None:
        """An old chunk whose own text begins after the cut. Without `ends`, the likeliest are tried."""
        packer = self._packer
        first_new = skip_blank(packer.text, cut)
        for start in starts:
            self._spent += _PER_START
            for context in dict.fromkeys(packer.contexts.at(start, places.unit)):
                for end in places.ends(start, context) if ends is None else ends:
                    if end > first_new and self._is_old(context, start, end) and places.allows(end):
                        piece = packer.first_fitting(places.unit, [start], end)
                        if piece and piece.context == context:
                            self.found += end - first_new
                            return piece
        return None

    def _is_old(self, context: str, start: int, end: int) -> bool:
        """The id of a repeat differs, but then the first one's is there too."""
        content = id_content(context, self._packer.text[start:end])
        self._spent += _PER_SPAN + len(content)
        return xxh3_128_hexdigest(content) in self._ids

    def _can_afford(self, position: int) -> bool:
        return self._spent < (_AT_FIRST + _FOR_PASSED * position + _FOR_FOUND * self.found) * self._generosity
