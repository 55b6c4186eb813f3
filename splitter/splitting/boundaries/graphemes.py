"""Where one character, as a reader sees it, ends and the next begins."""

import re
from functools import cache, cached_property
from typing import TYPE_CHECKING

from splitter.splitting.boundaries.scanning import skip_blank, trim_end
from splitter.splitting.boundaries.zones import Zones

if TYPE_CHECKING:
    import regex

# These never join a neighbour, so most text is spared the full rules, and the time to import them.
_PLAIN = (
    r"[\x00-\u02ff\u0370-\u0482\u2010-\u2027\u3000-\u3029\u3041-\u3096\u30a0-\u30ff"
    r"\u4e00-\u9fff\uac00-\ud7a3\uff01-\uff9d]"
)
_PLAIN_PAIR = re.compile(rf"{_PLAIN}{{2}}").match
_PLAIN_GAP = re.compile(rf"{_PLAIN}\s*+{_PLAIN}").match
_BLANKS_BEFORE_PLAIN = re.compile(rf"\s*+(?={_PLAIN})").match
_FLAGS = re.compile("[\U0001f1e6-\U0001f1ff]+")
_LOOK_BACK = 64  # code points; far more than the rules need in any real emoji or syllable


@cache
def _grapheme() -> "regex.Pattern[str]":
    import regex

    return regex.compile(r"\X")


class Graphemes:
    def __init__(self, text: str) -> None:
        self._text = text

    def last_edge(self, low: int, high: int) -> int | None:
        """The last edge between graphemes in (low, high]."""
        if high <= low:
            return None
        if high >= len(self._text) or _PLAIN_PAIR(self._text, high - 1):
            return high
        origin = self._origin(low)
        window, match = self._text[origin : high + 1], _grapheme().match
        for offset in range(high - origin, low - origin, -1):
            if (found := match(window, offset - 1, offset + 1)) and found.end() == offset:
                return origin + offset
        return None

    def is_edge(self, position: int) -> bool:
        return position == 0 or self.last_edge(position - 1, position) == position

    def is_clean_cut(self, cut: int) -> bool:
        """Whether a chunk can end here, and the next begin after the blanks, with every grapheme whole."""
        if _PLAIN_GAP(self._text, cut - 1):
            return True
        return self.is_edge(cut) and self.is_edge(skip_blank(self._text, cut))

    def visible_start(self, position: int) -> int:
        """Skip blanks, except a space that carries a combining mark."""
        if blanks := _BLANKS_BEFORE_PLAIN(self._text, position):
            return blanks.end()
        start = skip_blank(self._text, position)
        return start if start == position or self.is_edge(start) else start - 1

    def visible_end(self, position: int, low: int) -> int:
        """Trim blanks, except a space that the sign before it takes in."""
        end = trim_end(self._text, position, low)
        return end if end in (position, low) or self.is_edge(end) else end + 1

    def _origin(self, position: int) -> int:
        """Where to start reading so that the edges after `position` come out right. Flags pair off from the first."""
        origin = max(0, position - _LOOK_BACK)
        if _FLAGS.match(self._text, origin, origin + 1) and (run := self._flags.around(origin)):
            origin -= (origin - run.start) % 2
        return origin

    @cached_property
    def _flags(self) -> Zones:
        return Zones(match.span() for match in _FLAGS.finditer(self._text))
