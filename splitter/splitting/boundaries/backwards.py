"""Searching from the right, which `re` cannot do by itself."""

import re
from collections.abc import Iterator

_FIRST_LOOK = 100  # characters: about a sentence
_LOOK_AHEAD = 2  # how far past its match a pattern may look


def backwards(mark: re.Pattern[str], text: str, low: int, high: int) -> Iterator[int]:
    """The ends in (low, high] of a one-character pattern's matches, from the last to the first.

    Scanning ever longer stretches forwards is several times quicker than letting `.*` back up to such a pattern.
    """
    span = _FIRST_LOOK
    while high > low:
        start = high - span if high - span > low else low
        for match in reversed([*mark.finditer(text, start, high + _LOOK_AHEAD)]):
            if (end := match.end()) <= high:
                yield end
        high, span = start, span * 4
