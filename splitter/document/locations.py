"""Where a stretch of the document's text is in the source."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from operator import attrgetter
from typing import Any

from splitter.document.model import Box, Document, Origin, Place

Location = dict[str, Any]  # `start`, `end`, and the keys of its place

_DIGITS_OF_A_BOX = 4  # a tenth of a point on A4
_RANGE = re.compile(r"([A-Z]+)(\d+):([A-Z]+)(\d+)")


def locations(document: Document, start: int, end: int) -> list[Location]:
    """The origins within the stretch, in order, with neighbours joined where that loses nothing.

    Words that have no origin, such as a mail's headers, get a location whose other keys are null.
    """
    found: list[Location] = []
    done = start
    for origin in _runs(document, start, end):
        found += _unplaced(document, done, origin.start)
        found.append(_location(origin))
        done = origin.end
    return found + _unplaced(document, done, end)


def _runs(document: Document, start: int, end: int) -> Iterator[Origin]:
    origins = document.origins
    first = bisect_right(origins, start, key=attrgetter("end"))
    last = bisect_left(origins, end, key=attrgetter("start"))
    if first >= last:
        return
    within = origins[first:last]
    for edge in {0, len(within) - 1}:
        within[edge] = _narrowed(document.text, within[edge], start, end)
    run_start, run_end, place, box = within[0]
    for following in within[1:]:
        if (both := _joined(place, box, following)) and not _has_words(document.text[run_end : following.start]):
            run_end, (place, box) = following.end, both
        else:
            yield Origin(max(run_start, start), run_end, place, box)
            run_start, run_end, place, box = following
    yield Origin(max(run_start, start), min(run_end, end), place, box)


def _narrowed(text: str, origin: Origin, start: int, end: int) -> Origin:
    """A range of several rows has a line for each, so it can shrink to those that the stretch touches."""
    cells = _RANGE.fullmatch(origin.place.get("range") or "")
    if not cells or text.count("\n", origin.start, origin.end) != int(cells[4]) - int(cells[2]):
        return origin
    top = int(cells[2]) + text.count("\n", origin.start, start)
    bottom = int(cells[4]) - text.count("\n", end, origin.end)
    return origin._replace(place={**origin.place, "range": f"{cells[1]}{top}:{cells[3]}{bottom}"})


def _joined(place: Place, box: Box | None, following: Origin) -> tuple[Place, Box | None] | None:
    """One place and box for both, if those would hold nothing else."""
    if box and following.box:
        both = place == following.place and _joined_boxes(box, following.box)
        return (place, both) if both else None
    if box or following.box or place.keys() != following.place.keys():
        return None
    match [key for key in place if place[key] != following.place[key]]:
        case []:
            return place, None
        case ["lines"] if place["lines"] and following.place["lines"]:
            return {**place, "lines": [place["lines"][0], following.place["lines"][1]]}, None
        case ["range"] if cells := _joined_ranges(place["range"], following.place["range"]):
            return {**place, "range": cells}, None
    return None


def _joined_boxes(a: Box, b: Box) -> Box | None:
    """The two must share a whole edge, which may be any, since a page may be turned."""
    side_by_side = a[1] == b[1] and a[3] == b[3] and (a[2] == b[0] or b[2] == a[0])
    if side_by_side or (a[0] == b[0] and a[2] == b[2] and (a[3] == b[1] or b[3] == a[1])):
        return min(a[0], b[0]), min(a[1], b[1]), max(a[2], b[2]), max(a[3], b[3])
    return None


def _joined_ranges(upper: str | None, lower: str | None) -> str | None:
    """C5:E6 and C7:E7 make C5:E7."""
    a, b = _RANGE.fullmatch(upper or ""), _RANGE.fullmatch(lower or "")
    if a and b and a.group(1, 3) == b.group(1, 3) and int(b[2]) == int(a[4]) + 1:
        return f"{a[1]}{a[2]}:{b[3]}{b[4]}"
    return None


def _location(origin: Origin) -> Location:
    location = {"start": origin.start, "end": origin.end, **origin.place}
    if origin.box:
        location["box"] = [round(min(max(edge, 0.0), 1.0), _DIGITS_OF_A_BOX) for edge in origin.box]
    return location


def _unplaced(document: Document, start: int, end: int) -> list[Location]:
    text = document.text[start:end]
    if not _has_words(text):
        return []
    keys = _location(document.origins[0]) if document.origins else ()
    return [dict.fromkeys(keys) | {"start": end - len(text.lstrip()), "end": start + len(text.rstrip())}]


def _has_words(text: str) -> bool:
    """™ and ㎡ count as the letters that they stand for."""
    return bool(text.strip()) and any(map(str.isalnum, unicodedata.normalize("NFKC", text)))
