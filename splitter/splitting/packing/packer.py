"""The one place where chunks get their ends, and so where the guarantees are kept.

For each chunk it estimates how far the limit reaches, looks leftwards from there for the strongest boundary, and
measures that one candidate. Only if the estimate was wrong does it look again.
"""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from splitter.document.errors import SplitError
from splitter.splitting.boundaries.blanks import indent_start, skip_blank, trim_end
from splitter.splitting.boundaries.graphemes import Graphemes
from splitter.splitting.boundaries.tiers import Tier
from splitter.splitting.packing.contexts import Contexts
from splitter.splitting.packing.overlap import Overlaps
from splitter.splitting.packing.pieces import Piece, Unit
from splitter.splitting.packing.sizes import Sizer

FLOOR = 0.25  # a stronger boundary beats a later one only if it fills this share of the chunk
SMALL_TAIL = 0.1  # a last chunk under this share takes some text from the one before
_SHRINK = 0.97  # after a count over the limit, aim a little lower than proportion suggests
_LONGEST_STOP = 64  # characters in a full stop with its closing quotes and note marks
_REGROW = 1.25  # look again if a count shows that this much more would have fitted


@dataclass(slots=True)
class _Opening:
    """A chunk whose end is still to be found."""

    unit: Unit
    previous: Piece | None  # the chunk that it is to overlap
    fresh: int  # its first character that no chunk holds yet
    start: int  # `fresh`, or earlier by overlap or indentation
    context: str


class Packer:
    def __init__(
        self,
        text: str,
        graphemes: Graphemes,
        sizer: Sizer,
        contexts: Contexts,
        make_tiers: Callable[[], Sequence[Tier]],
        overlap: int,
    ) -> None:
        self._text = text
        self._graphemes = graphemes
        self._sizer = sizer
        self._limit = sizer.limit
        self._contexts = contexts
        self._make_tiers = make_tiers
        self._overlap = overlap

    @cached_property
    def _tiers(self) -> Sequence[Tier]:
        """Made only when something has to be cut."""
        return self._make_tiers()

    @cached_property
    def _overlaps(self) -> Overlaps:
        return Overlaps(self._text, self._graphemes, self._sizer, self._tiers)

    def cut(self, units: Iterable[Unit]) -> Iterator[Piece]:
        """The pieces of the units, in order. A unit ends at a visible character."""
        piece, exact = None, self._sizer.exact
        for unit in units:
            previous = piece if unit.continues and self._overlap else None
            fresh = self._graphemes.visible_start(unit.start)
            if not previous and (piece := self._alone(unit, fresh, unit.end)):
                yield piece
                continue
            while fresh < unit.end:
                start = next(self._overlaps.starts(previous, self._overlap, self._overlap), 0) if previous else 0
                start = start or indent_start(self._text, fresh, piece.end if piece else unit.start)
                opening = _Opening(unit, previous, fresh, start, self._contexts.at(start, unit).full)
                piece = (
                    self._choose(opening, self._sizer.reach(opening.context, start)) if exact else self._fit(opening)
                )
                yield piece
                previous = piece if self._overlap else None
                fresh = self._graphemes.visible_start(piece.end)

    def _fit(self, opening: _Opening) -> Piece:
        """Correct the estimated reach until the chunk chosen within it fits."""
        start, context = opening.start, opening.context
        reach, overshot = self._sizer.reach(context, start), False
        while True:
            piece = self._choose(opening, reach)
            if piece.size > self._limit:
                reach, overshot = start + int((piece.end - start) * _SHRINK * self._limit / piece.size), True
            elif piece.end == opening.unit.end:
                return piece
            elif not overshot and (wider := self._sizer.reach(context, start)) > start + abs(reach - start) * _REGROW:
                reach = wider
            else:
                return self._filled(opening, piece) if self._tiers[0].greedy else piece

    def _choose(self, opening: _Opening, reach: int) -> Piece:
        """End the chunk by `reach`, in the highest tier that fills it enough or whose next atom must stay whole."""
        low, end = opening.fresh, opening.unit.end
        if reach >= end:
            return self._piece(opening, end)
        if reach < low:
            reach = low
        floor = low + int((reach - low) * FLOOR) + 1
        horizon = atom_end = 0
        for depth, tier in enumerate(self._tiers):
            cut = tier.best(low, floor, reach)
            if cut >= floor and not tier.reluctant:
                if end - cut < (reach - opening.start) * SMALL_TAIL and not tier.greedy:
                    cut = self._sparing_the_tail(tier, low, floor, reach, end) or cut
                return self._piece(opening, cut)

            # The atom after the cut ends at the next boundary of this tier or of one above it.
            unsearched = [tier]
            if cut or not depth:
                low, unsearched = cut or low, list(self._tiers[: depth + 1])
                horizon = self._sizer.horizon(skip_blank(self._text, low), end)
                atom_end = end if horizon == end else 0
            for other in unsearched:
                atom_end = other.first(low, atom_end or horizon) or atom_end
            if atom_end and (piece := self._keeping_whole(opening, low, atom_end, depth)):
                return piece
        return self._piece(opening, low) if low > opening.fresh else self._last_resort(opening, atom_end or horizon)

    def _sparing_the_tail(self, tier: Tier, low: int, floor: int, reach: int, end: int) -> int:
        """An earlier cut that leaves a fair last chunk, or 0."""
        cut = tier.best(low, floor, end - (floor - low))
        return cut if floor <= cut <= reach and end - cut < reach - low else 0

    def _keeping_whole(self, opening: _Opening, low: int, atom_end: int, depth: int) -> Piece | None:
        """A chunk that leaves the atom after `low` uncut, if that atom fits in any chunk."""
        if (piece := self._piece(opening, atom_end)).size <= self._limit:
            return piece
        if low > opening.fresh:
            fits_next = self._alone(opening.unit, self._graphemes.visible_start(low), atom_end)
            return self._piece(opening, low) if fits_next else None
        alone = self._alone(opening.unit, low, atom_end) if self._starts_atom(opening, depth) else None
        if not alone or not opening.previous:
            return alone
        shared = self._with_less_overlap(opening.unit, opening.previous, alone)
        return shared or (alone if self._tiers[depth].outranks_overlap else None)

    def _starts_atom(self, opening: _Opening, depth: int) -> bool:
        """False in an atom that was already cut, whose rest is not worth giving up overlap or indentation for."""
        cut = trim_end(self._text, opening.fresh, opening.unit.start)
        low = max(cut - _LONGEST_STOP, opening.unit.start)
        return cut == low or any(tier.best(low, cut, cut) == cut for tier in self._tiers[: depth + 1])

    def _with_less_overlap(self, unit: Unit, previous: Piece, alone: Piece) -> Piece | None:
        room = self._limit - alone.size - self._sizer.count(self._text[previous.end : alone.start][: self._limit])
        starts = self._overlaps.starts(previous, self._overlap, room)
        return self._first_fitting(unit, starts, alone.end)

    def _alone(self, unit: Unit, start: int, end: int) -> Piece | None:
        """The stretch as a chunk by itself, giving up its indentation or some context if it must."""
        indented = indent_start(self._text, start, unit.start)
        return self._first_fitting(unit, (indented, start) if indented < start else (start,), end)

    def _first_fitting(self, unit: Unit, starts: Iterable[int], end: int) -> Piece | None:
        for start in starts:
            for context in dict.fromkeys(self._contexts.at(start, unit)):
                if (size := self._sizer.size(context, start, end)) <= self._limit:
                    return Piece(start, end, context, size)
        return None

    def _filled(self, opening: _Opening, piece: Piece) -> Piece:
        """Add atoms for as long as they fit: an estimate is not enough for "as many as fit"."""
        tier, end = self._tiers[0], opening.unit.end
        highest = end
        stride = self._sizer.length(self._limit - piece.size) + 1
        while piece.end < highest:
            high = min(piece.end + stride, highest)
            cut = end if high == end else tier.best(piece.end, high, high)
            if not cut and high == highest:
                break
            if cut and (longer := self._piece(opening, cut)).size > self._limit:
                highest, stride = cut - 1, (cut - piece.end) // 2 + 1
                continue
            piece, stride = longer if cut else piece, stride * 2
        return piece

    def _last_resort(self, opening: _Opening, grapheme_end: int) -> Piece:
        """One grapheme with no context, or as many of its code points as fit."""
        start = opening.fresh
        if (size := self._sizer.size("", start, grapheme_end)) <= self._limit:
            return Piece(start, grapheme_end, "", size)
        start = skip_blank(self._text, start)
        ends = range(start + 1, grapheme_end + 1)
        fitting = bisect_right(ends, self._limit, key=lambda end: self._sizer.size("", start, end))
        end = trim_end(self._text, start + max(fitting, 1), start)
        if (size := self._sizer.size("", start, end)) > self._limit:
            message = f"`max_size` is {self._limit}, but the character at offset {start} alone takes {size} tokens"
            raise SplitError("invalid_request", message)
        return Piece(start, end, "", size)

    def _piece(self, opening: _Opening, end: int) -> Piece:
        return Piece(opening.start, end, opening.context, self._sizer.size(opening.context, opening.start, end))
