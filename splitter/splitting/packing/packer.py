"""The one place where chunks get their ends, and so where the guarantees are kept.

For each chunk it estimates the *reach*, where the limit would be met, and looks leftwards from there for the strongest
cut that is past the *floor*, a quarter of the way. It measures that one candidate, and looks again only if the estimate
was wrong. With `max_size` 40:

    Hens lay.¶Cows low. Pigs dig up the yard when it rains hard. Cats nap.
              ^floor                        ^reach

The paragraph's end (¶) is the strongest cut, but short of the floor, so the chunk ends with the sentence `Cows low.`
Had no sentence ended past the floor, the next *atom* would decide, here the sentence that crosses the reach. If it fits
in a chunk of its own, this chunk stays small and ends before it. If not, it has to be cut anyway, and the search goes
down a tier, where the atoms are words.
"""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from splitter.document.errors import SplitError
from splitter.splitting.boundaries.finders import Boundaries
from splitter.splitting.boundaries.graphemes import Graphemes
from splitter.splitting.boundaries.scanning import indent_start, skip_blank, trim_end
from splitter.splitting.boundaries.tiers import Tier
from splitter.splitting.packing.contexts import Contexts
from splitter.splitting.packing.overlap import Overlaps
from splitter.splitting.packing.pieces import Piece, Unit
from splitter.splitting.packing.sizes import Sizer

FLOOR = 0.25  # a stronger boundary beats a later one only if it fills this share of the chunk
SMALL_TAIL = 0.1  # a last chunk under this share takes some text from the one before
_SHRINK = 0.97  # after a count over the limit, aim a little lower than proportion suggests
_REGROW = 1.25  # look again if a count shows that this much more would have fitted


@dataclass(slots=True)
class _Draft:
    """A chunk whose end is still to be found."""

    unit: Unit
    overlapped: Piece | None  # the chunk before it, if the two are to share some text
    first_new: int  # its first character that no chunk holds yet
    start: int  # `first_new`, or earlier by overlap or indentation
    context: str


class Packer:
    def __init__(
        self,
        text: str,
        sizer: Sizer,
        contexts: Contexts,
        make_tiers: Callable[[Boundaries], Sequence[Tier]],
        overlap: int,
        divide: "Divide | None" = None,
    ) -> None:
        self.text = text
        self.graphemes = Graphemes(text)
        self.sizer = sizer
        self._limit = sizer.limit
        self.contexts = contexts
        self._make_tiers = make_tiers
        self.overlap = overlap
        self._divide = divide

    @cached_property
    def tiers(self) -> Sequence[Tier]:
        """Made only when something has to be cut."""
        return self._make_tiers(Boundaries(self.text, self.graphemes))

    @cached_property
    def overlaps(self) -> Overlaps:
        return Overlaps(self.text, self.graphemes, self.sizer, self.tiers)

    def cut(self, units: Iterable[Unit], after: Piece | None = None) -> Iterator[Piece]:
        """The pieces of the units, in order, to follow the piece `after`. A unit ends at a visible character."""
        piece = after
        if self._divide:
            units = (part for unit in units for part in self._divide(self, unit))
        for unit in units:
            overlapped = piece if unit.continues and self.overlap else None
            first_new = self.graphemes.visible_start(unit.start)
            if not overlapped and (piece := self._alone(unit, first_new, unit.end)):
                yield piece
                continue
            while first_new < unit.end:
                piece = self._finish(self._draft(unit, overlapped, first_new, piece.end if piece else unit.start))
                yield piece
                overlapped = piece if self.overlap else None
                first_new = self.graphemes.visible_start(piece.end)

    def fits(self, unit: Unit) -> bool:
        return self._alone(unit, self.graphemes.visible_start(unit.start), unit.end) is not None

    def may_cut(self, unit: Unit, position: int) -> bool:
        """Whether a chunk could end here: at a cut, which is inside an atom only if that fits in no chunk."""
        if position in (unit.start, unit.end):
            return True
        for depth, tier in enumerate(self.tiers):
            if tier.has_cut(position):
                return True
            if self._is_in_fitting_atom(unit, position, self.tiers[: depth + 1]):
                break
        return False

    def _is_in_fitting_atom(self, unit: Unit, position: int, tiers: Sequence[Tier]) -> bool:
        width = self.sizer.longest()
        low, high = max(unit.start, position - width), min(unit.end, position + width)
        end = _first_cut(tiers, position, high) or high
        start = max(cut for tier in tiers for cut in [low, *tier.cuts(low, position)])
        return self._alone(unit, self.graphemes.visible_start(start), end) is not None

    def _draft(self, unit: Unit, overlapped: Piece | None, first_new: int, last_end: int) -> _Draft:
        start = next(self.overlaps.starts(overlapped, self.overlap, self.overlap), None) if overlapped else None
        if start is None:
            start = indent_start(self.text, first_new, last_end)
        return _Draft(unit, overlapped, first_new, start, self.contexts.at(start, unit).full)

    def _finish(self, draft: _Draft) -> Piece:
        """Give the draft its end. In tokens the reach is an estimate, which is corrected until the chunk fits."""
        start, context = draft.start, draft.context
        reach, overshot = self.sizer.reach(context, start), False
        while True:
            piece = self._end_by(draft, reach)
            if self.sizer.exact:
                return piece
            if piece.size > self._limit:
                reach, overshot = start + int((piece.end - start) * _SHRINK * self._limit / piece.size), True
            elif piece.end == draft.unit.end:
                return piece
            elif not overshot and (wider := self.sizer.reach(context, start)) > start + abs(reach - start) * _REGROW:
                reach = wider
            else:
                return self._filled(draft, piece) if self.tiers[0].greedy else piece

    def _end_by(self, draft: _Draft, reach: int) -> Piece:
        """End the chunk by `reach`, in the highest tier that fills it enough or whose next atom must stay whole."""
        taken, end = draft.first_new, draft.unit.end  # up to `taken`, the chunk holds whole atoms of higher tiers
        if reach >= end:
            return self._piece(draft, end)
        reach = max(reach, taken)
        floor = taken + int((reach - taken) * FLOOR) + 1
        atom_end = None  # stays None while the next atom runs past the horizon, and so fits in no chunk
        for depth, tier in enumerate(self.tiers):
            cut = tier.best_cut(taken, floor, reach)
            if cut and cut >= floor and not tier.only_to_keep_whole:
                if end - cut < (reach - draft.start) * SMALL_TAIL and not tier.greedy:
                    cut = self._cut_for_a_fair_tail(tier, taken, floor, reach, end) or cut
                return self._piece(draft, cut)

            if cut or depth == 0:
                taken = cut or taken
                horizon = self.sizer.horizon(skip_blank(self.text, taken), end)
                atom_end = _first_cut(self.tiers[: depth + 1], taken, horizon) or (end if horizon == end else None)
            else:  # the higher tiers have been searched from here
                atom_end = tier.first_cut(taken, atom_end or horizon) or atom_end
            if atom_end and (piece := self._keeping_whole(draft, taken, atom_end, depth)):
                return piece
        return self._piece(draft, taken) if taken > draft.first_new else self._one_grapheme(draft, atom_end or horizon)

    def _cut_for_a_fair_tail(self, tier: Tier, taken: int, floor: int, reach: int, end: int) -> int | None:
        """An earlier cut, after which the unit's last chunk is past its floor too."""
        cut = tier.best_cut(taken, floor, end - (floor - taken))
        return cut if cut and floor <= cut <= reach and end - cut < reach - taken else None

    def _keeping_whole(self, draft: _Draft, taken: int, atom_end: int, depth: int) -> Piece | None:
        """A chunk that leaves the atom after `taken` uncut, if that atom fits in any chunk."""
        if (piece := self._piece(draft, atom_end)).size <= self._limit:
            return piece
        if taken > draft.first_new:
            fits_next = self._alone(draft.unit, self.graphemes.visible_start(taken), atom_end)
            return self._piece(draft, taken) if fits_next else None
        alone = self._alone(draft.unit, taken, atom_end) if self._starts_atom(draft, depth) else None
        if not alone or not draft.overlapped:
            return alone
        shared = self._with_less_overlap(draft.unit, draft.overlapped, alone)
        return shared or (alone if self.tiers[depth].outranks_overlap else None)

    def _starts_atom(self, draft: _Draft, depth: int) -> bool:
        """False in an atom that was already cut, whose rest is not worth giving up overlap or indentation for."""
        cut = trim_end(self.text, draft.first_new, draft.unit.start)
        return cut == draft.unit.start or any(tier.has_cut(cut) for tier in self.tiers[: depth + 1])

    def _with_less_overlap(self, unit: Unit, overlapped: Piece, alone: Piece) -> Piece | None:
        room = self._limit - alone.size - self.sizer.count(self.text[overlapped.end : alone.start][: self._limit])
        starts = self.overlaps.starts(overlapped, self.overlap, room)
        return self.first_fitting(unit, starts, alone.end)

    def _alone(self, unit: Unit, start: int, end: int) -> Piece | None:
        """The stretch as a chunk by itself, giving up its indentation or some context if it must."""
        indented = indent_start(self.text, start, unit.start)
        return self.first_fitting(unit, (indented, start) if indented < start else (start,), end)

    def first_fitting(self, unit: Unit, starts: Iterable[int], end: int) -> Piece | None:
        for start in starts:
            for context in dict.fromkeys(self.contexts.at(start, unit)):
                if (size := self.sizer.size(context, start, end)) <= self._limit:
                    return Piece(start, end, context, size)
        return None

    def _filled(self, draft: _Draft, piece: Piece) -> Piece:
        """Add atoms for as long as they fit: an estimate is not enough for "as many as fit"."""
        tier, end = self.tiers[0], draft.unit.end
        highest = end
        stride = self.sizer.length(self._limit - piece.size) + 1
        while piece.end < highest:
            high = min(piece.end + stride, highest)
            cut = end if high == end else tier.best_cut(piece.end, high, high)
            if not cut and high == highest:
                break
            if cut and (longer := self._piece(draft, cut)).size > self._limit:
                highest, stride = cut - 1, (cut - piece.end) // 2 + 1
                continue
            piece, stride = longer if cut else piece, stride * 2
        return piece

    def _one_grapheme(self, draft: _Draft, grapheme_end: int) -> Piece:
        """The last resort: a grapheme with no context, or as many of its code points as fit."""
        start = draft.first_new
        if (size := self.sizer.size("", start, grapheme_end)) <= self._limit:
            return Piece(start, grapheme_end, "", size)
        start = skip_blank(self.text, start)
        ends = range(start + 1, grapheme_end + 1)
        fitting = bisect_right(ends, self._limit, key=lambda end: self.sizer.size("", start, end))
        end = trim_end(self.text, start + max(fitting, 1), start)
        if (size := self.sizer.size("", start, end)) > self._limit:
            message = f"`max_size` is {self._limit}, but the character at offset {start} alone takes {size} tokens"
            raise SplitError("invalid_request", message)
        return Piece(start, end, "", size)

    def _piece(self, draft: _Draft, end: int) -> Piece:
        return Piece(draft.start, end, draft.context, self.sizer.size(draft.context, draft.start, end))


Divide = Callable[[Packer, Unit], Iterable[Unit]]  # plans a unit's chunks ahead, as smaller units


def _first_cut(tiers: Iterable[Tier], low: int, high: int) -> int | None:
    cut = None
    for tier in tiers:
        cut = tier.first_cut(low, cut or high) or cut
    return cut
