"""Finders: each looks leftwards through a window for one kind of place where a chunk may end.

Listing every boundary of a text would cost far more than the split itself, so they are found only when asked for.
"""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable
from functools import partial

from splitter.splitting.boundaries.articles import last_article_start
from splitter.splitting.boundaries.backwards import backwards
from splitter.splitting.boundaries.blanks import skip_blank, trim_end
from splitter.splitting.boundaries.graphemes import Graphemes
from splitter.splitting.boundaries.sentences import CJK, last_sentence_end
from splitter.splitting.boundaries.zones import Zones

# Gives the last cut in (low, high], or 0. A cut lies right after a visible character.
Finder = Callable[[int, int], int]


# `.*` jumps to the window's end. It backs up quickly to a literal, provided that no group opens before that.
_LAST_BLANK_LINE = re.compile(r"(?s:.*)\n([^\S\n]*+\n)")
_LAST_LINE_BREAK = re.compile(r"(?s:.*)\n()")

_CLAUSE = re.compile(r"[;:；：؛|](?:(?=\s)|(?<=[；：]))")
_PHRASE = re.compile(r"[,，、،—…](?:(?=\s)|(?<!,)(?=[^—…”’」）]))")
_SEAM = re.compile(rf"[,;/_&=\-)\]}}>）》”{CJK}](?=\w)")  # inside a run with no spaces, what spares words and numbers
_SPACE = re.compile(r"\s(?<=\S\s)")


class Finders:
    """The kinds of boundary in one text."""

    def __init__(self, text: str, graphemes: Graphemes) -> None:
        self._text = text
        self._graphemes = graphemes
        self.article: Finder = partial(last_article_start, text)
        self.paragraph: Finder = partial(self._before, _LAST_BLANK_LINE)
        self.line: Finder = partial(self._before, _LAST_LINE_BREAK)
        self.sentence: Finder = partial(last_sentence_end, text)
        self.clause: Finder = partial(self._after, _CLAUSE)
        self.phrase: Finder = partial(self._after, _PHRASE)
        self.seam: Finder = partial(self._after, _SEAM)

    def word(self, low: int, high: int) -> int:
        return next(backwards(_SPACE, self._text, low + 1, high + 1), 1) - 1

    def grapheme(self, low: int, high: int) -> int:
        edge = self._graphemes.last_edge(low, high)
        cut = self._graphemes.visible_end(edge, low) if edge else 0
        return cut if cut > low else 0

    def at(self, positions: Iterable[int]) -> Finder:
        """Finds the cuts at these positions, or before the blanks that lead up to them."""
        cuts = sorted(trim_end(self._text, position) for position in positions)

        def find(low: int, high: int) -> int:
            index = bisect_right(cuts, high)
            return cuts[index - 1] if index and cuts[index - 1] > low else 0

        return find

    def clean(self, finder: Finder, avoiding: Zones | None = None) -> Finder:
        """Passes over the cuts that would divide a grapheme or a zone."""
        is_clean = self._graphemes.is_clean_cut
        around = avoiding.around if avoiding else None

        def find(low: int, high: int) -> int:
            while high > low and (cut := finder(low, high)):
                if around and (zone := around(cut)):
                    high = zone.start
                elif is_clean(cut):
                    return cut
                else:
                    high = cut - 1
            return 0

        return find

    def _before(self, blanks: re.Pattern[str], low: int, high: int) -> int:
        text = self._text
        found = blanks.match(text, low, skip_blank(text, high) if text[high : high + 1].isspace() else high)
        cut = trim_end(text, found.start(1) - 1, low) if found else 0
        return cut if cut > low else 0

    def _after(self, mark: re.Pattern[str], low: int, high: int) -> int:
        return next(backwards(mark, self._text, low, high), 0)


def latest(*finders: Finder) -> Finder:
    """Treats several kinds of boundary as equally strong."""
    if len(finders) == 1:
        return finders[0]

    def find(low: int, high: int) -> int:
        cut = 0
        for finder in finders:
            cut = finder(cut or low, high) or cut
        return cut

    return find


def within(zones: Zones, finder: Finder) -> Finder:
    """Looks only inside the zones."""

    def find(low: int, high: int) -> int:
        while (zone := zones.before(high)) and zone.end > low:
            if cut := finder(max(low, zone.start), min(high, zone.end)):
                return cut
            high = zone.start
        return 0

    return find
