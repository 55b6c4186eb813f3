"""Cuts a text around the old chunks that are found in it.

The packer cuts each gap between two of them. An old chunk is kept only if it can follow the piece before it as one of
the packer's own would, so the guarantees hold whatever the ids.
"""

from bisect import bisect_right
from collections.abc import Collection, Iterator, Sequence

from splitter.splitting.boundaries.scanning import skip_blank, trim_end
from splitter.splitting.packing import grouping
from splitter.splitting.packing.packer import FLOOR, Packer
from splitter.splitting.packing.pieces import Piece, Unit
from splitter.splitting.previous.places import BetweenUnits, InUnit
from splitter.splitting.previous.search import OldChunks


class Keeper:
    def __init__(self, packer: Packer, ids: Collection[str]) -> None:
        self._packer = packer
        self._text = packer.text
        self._sizer = packer.sizer
        self._old = OldChunks(packer, ids)

    def has_all(self, pieces: Sequence[Piece]) -> bool:
        return all(map(self._old.has, pieces))

    def cut(self, units: Sequence[Unit], *, pack: bool) -> Iterator[Piece] | None:
        """The pieces of the units. None if they hold no old chunk to cut around."""
        if pack:
            units = [*self._packed(units)]
        found = [[] if self._packer.fits(unit) else self._old.find(InUnit(self._packer, unit)) for unit in units]
        return self._pieces(units, found) if self._old.found else None

    def _pieces(self, units: Sequence[Unit], found: Sequence[list[Piece]]) -> Iterator[Piece]:
        last = None
        for unit, old in zip(units, found, strict=True):
            pieces = self._around(unit, old, last) if old else self._packer.cut([unit], last)
            for piece in pieces:
                yield (last := piece)

    def _packed(self, units: Sequence[Unit]) -> Iterator[Unit]:
        """As `grouping.packed`, but a run of units that was one chunk stays one."""
        ends, done = [unit.end for unit in units], 0
        for piece in self._old.find(BetweenUnits(self._packer, units)):
            first, after = bisect_right(ends, piece.start), bisect_right(ends, piece.end)
            if first >= done:
                yield from grouping.packed(self._text, units[done:first], self._sizer, self._packer.contexts)
                yield units[first]._replace(end=piece.end)
                done = after
        yield from grouping.packed(self._text, units[done:], self._sizer, self._packer.contexts)

    def _around(self, unit: Unit, old: list[Piece], last: Piece | None) -> list[Piece]:
        pieces: list[Piece] = []
        for piece in old:
            if not (follows := self._can_follow(unit, last, piece)) and (end := self._end_before(unit, piece)):
                pieces += self._gap(unit, last, end)
                last = pieces[-1] if pieces else last
                follows = self._can_follow(unit, last, piece)
            if follows:
                pieces.append(last := piece)
        pieces += self._gap(unit, last, unit.end)
        return self._without_scraps(pieces)

    def _gap(self, unit: Unit, last: Piece | None, end: int) -> Iterator[Piece]:
        """The unit's text from the last piece up to `end`, cut afresh."""
        rest = unit._replace(start=last.end, continues=True) if last and last.end > unit.start else unit
        if skip_blank(self._text, rest.start) < end:
            yield from self._packer.cut([rest._replace(end=end)], last)

    def _end_before(self, unit: Unit, piece: Piece) -> int | None:
        """The earliest that the piece before this one may end, if the rule leaves it a place."""
        packer = self._packer
        end: int | None = trim_end(self._text, piece.start)
        if end and packer.overlap and self._has_room_to_share(end, piece):
            low = skip_blank(self._text, piece.start)
            high = min(low + self._sizer.longest(packer.overlap), piece.end - 1)
            end = next(filter(None, (tier.first_cut(low, high) for tier in packer.tiers)), None)
        return end if end and packer.may_cut(unit, end) else None

    def _can_follow(self, unit: Unit, last: Piece | None, piece: Piece) -> bool:
        """Whether nothing lies between the two, and they share as much as `overlap` asks for."""
        done = max(last.end if last else 0, unit.start)
        if piece.start > skip_blank(self._text, done) or not self._packer.graphemes.is_edge(piece.start):
            return False
        if not (last and self._packer.overlap and (last.end > unit.start or unit.continues)):
            return piece.start >= done
        if piece.start >= last.end:
            return not self._has_room_to_share(last.end, piece)
        is_later = last.start < piece.start and last.end < piece.end
        return is_later and self._sizer.count(self._text[piece.start : last.end]) <= self._packer.overlap

    def _has_room_to_share(self, end: int, piece: Piece) -> bool:
        return self._sizer.size(piece.context, end - 1, piece.end) <= self._sizer.limit

    def _without_scraps(self, pieces: list[Piece]) -> list[Piece]:
        """A small new piece joins a neighbour if it fits. Else each edit would leave one behind for good."""
        kept = pieces[:1]
        for piece in pieces[1:]:
            has_scrap = any(
                one.size < self._sizer.limit * FLOOR and not self._old.has(one) for one in (kept[-1], piece)
            )
            if has_scrap and (both := grouping.joined(kept[-1], piece, self._sizer)).size <= self._sizer.limit:
                kept[-1] = both
            else:
                kept.append(piece)
        return kept
