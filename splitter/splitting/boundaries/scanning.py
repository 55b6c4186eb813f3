"""Moving through a text: over white space, and from right to left."""

import re
from collections.abc import Iterator

_BLANKS = re.compile(r"\s*").match
_INDENTATION = " \t\xa0\u2002\u2003\u3000"
_FIRST_LOOK = 100  # characters: about a sentence
_LOOK_AHEAD = 2  # how far past its match a pattern may look


def skip_blank(text: str, position: int) -> int:
    """The first position from here on that holds no white space, or the end of the text."""
    blanks = _BLANKS(text, position)
    return blanks.end() if blanks else position


def trim_end(text: str, position: int, low: int = 0) -> int:
    """The position just after the last visible character before this one, but at least `low`."""
    while position > low and text[position - 1].isspace():
        position -= 1
    return position


def indent_start(text: str, position: int, low: int) -> int:
    """The start of the line, if only blanks at or after `low` lie between it and `position`. Else `position`."""
    if position <= low or text[position - 1] == "\n":
        return position
    line = text.rfind("\n", max(low - 1, 0), position) + 1
    if (line or not low) and not text[line:position].strip(_INDENTATION):
        return line
    return position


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
