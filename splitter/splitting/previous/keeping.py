"""Cuts a text around the old chunks that are found in it.

The packer cuts each gap between two of them. An old chunk is kept only if it can follow the piece before it as one of
the packer's own would, so the guarantees hold whatever the ids. With `max_size` 22, and a sentence put in:

    before    [Hens lay. Cows low.] [Pigs dig. Cats nap.] [Dogs bark.]
    afresh    [Hens lay. Owls hoot.] [Cows low. Pigs dig.] [Cats nap. Dogs bark.]
    kept      [Hens lay. Owls hoot.] [Cows low.] [Pigs dig. Cats nap.] [Dogs bark.]
"""

from collections.abc import Iterator, Sequence
from functools import partial

from splitter.splitting.boundaries.scanning import skip_blank, trim_end
from splitter.splitting.packing import grouping
from splitter.splitting.packing.packer import Packer
from splitter.splitting.packing.pieces import Piece, Unit
from splitter.splitting.previous.ids import OldIds
from splitter.splitting.previous.places import BetweenUnits, in_unit
from splitter.splitting.previous.search import Search
from splitter.splitting.rules.plan import Plan

_SCRAP = 0.25  # a new piece under this share of the limit


class Keeper:
    def __init__(self, packer: Packer, plan: Plan) -> None:
        self._packer = packer
        self._text = packer.text
        self._sizer = packer.sizer
        self._plan = plan
        self._unclaimed = partial(OldIds, packer.text, set(plan["previous"]), deduped="dedupe" in plan["processors"])

    def has_all(self, pieces: Sequence[Piece]) -> bool:
        return all(map(self._unclaimed().claim, pieces))

    def cut(self, units: Sequence[Unit]) -> Iterator[Piece] | None:
        """The pieces of the units. None if they hold no old chunk to cut around."""
        packer = self._packer
        runs = self._old_runs(units) if self._plan["pack"] else []
        if self._plan["pack"]:
            units = [*self._packed(units, runs)]
        search = Search(packer, self._unclaimed())
        found = [[] if packer.fits(unit) else search.find(in_unit(packer, unit)) for unit in units]
        return self._pieces(units, found) if runs or any(found) else None

    def rejoined(self, pieces: list[Piece]) -> list[Piece]:
        """With those that `min_size` made into an old chunk as one again. It never joins two that are large enough."""
        kept: list[Piece] = []
        done = 0
        for run in self._old_runs([Unit(piece.start, piece.end) for piece in pieces]):
            both = grouping.joined(pieces[run[0]], pieces[run[-1]], self._sizer)
            large = sum(pieces[index].size >= self._plan["min_size"] for index in run)
            if large <= 1 and both.size <= self._sizer.limit:
                kept += [*pieces[done : run.start], both]
                done = run.stop
        return kept + pieces[done:]

    def _old_runs(self, units: Sequence[Unit]) -> list[range]:
        """The indexes of the units that each old chunk is made of."""
        places = BetweenUnits(self._packer, units)
        runs: list[range] = []
        for run in map(places.indexes, Search(self._packer, self._unclaimed()).find(places)):
            if run and run.start >= (runs[-1].stop if runs else 0):
                runs.append(run)
        return runs

    def _packed(self, units: Sequence[Unit], runs: list[range]) -> Iterator[Unit]:
        """Each run as one unit, and those between the runs packed afresh."""
        done = 0
        for run in runs:
            yield from grouping.packed(self._text, units[done : run.start], self._sizer, self._packer.contexts)
            yield units[run[0]]._replace(end=units[run[-1]].end)
            done = run.stop
        yield from grouping.packed(self._text, units[done:], self._sizer, self._packer.contexts)

    def _pieces(self, units: Sequence[Unit], found: Sequence[list[Piece]]) -> Iterator[Piece]:
        last = None
        for unit, old in zip(units, found, strict=True):
            pieces = self._around(unit, old, last) if old else self._packer.cut([unit], last)
            for piece in pieces:
                yield (last := piece)

    def _around(self, unit: Unit, old: list[Piece], last: Piece | None) -> list[Piece]:
        """The unit's pieces, to follow `last`: each old one that can be kept, and new ones in the gaps."""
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
        """Where the piece before this one is to end, if the rule leaves it a place."""
        packer = self._packer
        end: int | None = trim_end(self._text, piece.start)
        if end and packer.overlap and self._has_room_to_share(end, piece):
            low = skip_blank(self._text, piece.start)
            high = min(piece.start + self._sizer.longest(packer.overlap), piece.end - 1)
            cuts = (cut for tier in packer.tiers for cut in reversed(tier.cuts(low, high)))
            end = next((cut for cut in cuts if self._may_share(piece.start, cut)), None)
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
        return is_later and self._may_share(piece.start, last.end)

    def _may_share(self, start: int, end: int) -> bool:
        return self._sizer.count(self._text[start:end]) <= self._packer.overlap

    def _has_room_to_share(self, end: int, piece: Piece) -> bool:
        return self._sizer.size(piece.context, end - 1, piece.end) <= self._sizer.limit

    def _without_scraps(self, pieces: list[Piece]) -> list[Piece]:
        """A small new piece joins a neighbour if it fits. Else each edit would leave one behind for good."""
        kept, ids = pieces[:1], self._unclaimed()
        for piece in pieces[1:]:
            has_scrap = any(one.size < self._sizer.limit * _SCRAP and not ids.has(one) for one in (kept[-1], piece))
            if has_scrap and (both := grouping.joined(kept[-1], piece, self._sizer)).size <= self._sizer.limit:
                kept[-1] = both
            else:
                kept.append(piece)
        return kept
