"""Stepping over white space."""

import re

_BLANKS = re.compile(r"\s*").match
_INDENTATION = " \t\xa0\u2002\u2003\u3000"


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
