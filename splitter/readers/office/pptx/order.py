"""Reading order on a slide. Shapes are stored back to front, which says little of how they are read."""

from typing import NamedTuple, TypeVar

_Item = TypeVar("_Item")

MOST_SHAPES = 300  # more than this is a drawing, with no order worth the time


class Box(NamedTuple):
    top: float
    left: float
    bottom: float
    right: float


def reading_order(items: list[tuple[Box, _Item]]) -> list[_Item]:
    """Cut at the widest empty band, across or down, and then within each side. What overlaps goes top first."""
    if not 1 < len(items) <= MOST_SHAPES:
        return [item for _, item in items]
    gap, before, after = max((_widest_gap(items, axis) for axis in (0, 1)), key=lambda cut: cut[0])
    if gap < 0:
        return [item for _, item in sorted(items, key=lambda entry: entry[0][:2])]
    return reading_order(before) + reading_order(after)


def _widest_gap(
    items: list[tuple[Box, _Item]], axis: int
) -> tuple[float, list[tuple[Box, _Item]], list[tuple[Box, _Item]]]:
    """The gap's width, which is negative if there is none, and what lies on each side. Axis 0 is vertical."""
    ordered = sorted(items, key=lambda entry: entry[0][axis])
    gaps = []
    reach = ordered[0][0][axis + 2]
    for box, _ in ordered[1:]:
        gaps.append(box[axis] - reach)
        reach = max(reach, box[axis + 2])
    cut = gaps.index(max(gaps)) + 1
    return max(gaps), ordered[:cut], ordered[cut:]
