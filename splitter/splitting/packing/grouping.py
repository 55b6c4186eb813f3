"""Joining neighbours: units for `pack`, pieces for `min_size`, and pieces into parents."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence

from splitter.splitting.boundaries.scanning import skip_blank
from splitter.splitting.packing.contexts import Contexts
from splitter.splitting.packing.pieces import Piece, Unit
from splitter.splitting.packing.sizes import Sizer


def packed(text: str, units: Sequence[Unit], sizer: Sizer, contexts: Contexts) -> Iterator[Unit]:
    """Join whole units while they fit. One that is over the limit stays by itself."""

    def fits(first: int, last: int) -> bool:
        start, end = skip_blank(text, units[first].start), units[last].end
        return sizer.size(contexts.at(start, Unit(start, end)).full, start, end) <= sizer.limit

    first = 0
    while first < len(units):
        last = _longest_run(first, len(units), fits)
        yield units[first]._replace(end=units[last].end)
        first = last + 1


def without_small(pieces: Sequence[Piece], min_size: int, sizer: Sizer) -> list[Piece]:
    """A small piece takes in those after it until it is large enough, or else joins the one before."""

    def is_small(first: int, last: int) -> bool:
        return joined(pieces[first], pieces[last], sizer).size < min_size

    kept: list[Piece] = []
    first = 0
    while first < len(pieces):
        piece, last = pieces[first], first
        if piece.size < min_size:
            last = _longest_run(first, len(pieces), is_small)
            if last + 1 < len(pieces) and joined(piece, pieces[last + 1], sizer).size <= sizer.limit:
                last += 1
            piece = joined(piece, pieces[last], sizer)
        is_either_small = kept and min(piece.size, kept[-1].size) < min_size
        if is_either_small and (both := joined(kept[-1], piece, sizer)).size <= sizer.limit:
            kept[-1] = both
        else:
            kept.append(piece)
        first = last + 1
    return kept


def parents_of(
    text: str, pieces: Sequence[Piece], sections: Sequence[int], sizer: Sizer
) -> tuple[list[Piece], list[int]]:
    """The parents, and each piece's index among them. A parent ends where one of `sections` starts, if it can."""

    def fits(first: int, last: int) -> bool:
        return joined(pieces[first], pieces[last], sizer).size <= sizer.limit

    def ends_section(index: int) -> bool:
        if index + 1 == len(pieces):
            return True
        end = pieces[index].end
        resumes = skip_blank(text, max(end, pieces[index + 1].start))
        return bisect_left(sections, end) < bisect_right(sections, resumes)

    parents: list[Piece] = []
    owners: list[int] = []
    while (first := len(owners)) < len(pieces):
        longest = _longest_run(first, len(pieces), fits)
        last = next((i for i in range(longest, first - 1, -1) if ends_section(i) and fits(first, i)), longest)
        owners += [len(parents)] * (last - first + 1)
        parents.append(joined(pieces[first], pieces[last], sizer))
    return parents, owners


def joined(first: Piece, last: Piece, sizer: Sizer) -> Piece:
    if first is last:
        return first
    return Piece(first.start, last.end, first.context, sizer.size(first.context, first.start, last.end))


def _longest_run(first: int, count: int, holds: Callable[[int, int], bool]) -> int:
    """The last index for which `holds(first, index)`, or `first`. It doubles and then halves, to count few tokens."""
    good, step = first, 1
    while good + step < count and holds(first, good + step):
        good, step = good + step, step * 2
    bad = min(good + step, count)
    while bad - good > 1:
        middle = (good + bad) // 2
        good, bad = (middle, bad) if holds(first, middle) else (good, middle)
    return good
