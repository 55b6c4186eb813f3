"""Searching from the right, which `re` cannot do by itself."""

import re
from collections.abc import Callable

_FIRST_LOOK = 128  # characters: about a sentence


def last_match(pattern: str) -> Callable[[str, int, int], int]:
    """A function of (text, start, end) that gives the end of the pattern's last match in there, or 0.

    The pattern takes one character and may look around it. Scanning ever longer tails forwards is several times
    quicker than letting `.*` back up to it.
    """
    search = re.compile(pattern).search

    def find(text: str, start: int, end: int) -> int:
        span = _FIRST_LOOK
        while True:
            last, position = 0, max(start, end - span)
            while found := search(text, last or position, end):
                last = found.end()
            if last or position == start:
                return last
            span *= 8

    return find
