"""The kinds of place where a chunk may end, and how to find the last one in a window.

Listing every boundary of a text would cost far more than the split itself, so they are found only when asked for.
"""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial

from splitter.splitting.boundaries.articles import last_article_start
from splitter.splitting.boundaries.graphemes import Graphemes
from splitter.splitting.boundaries.scanning import backwards, skip_blank, trim_end
from splitter.splitting.boundaries.sentences import CJK, last_sentence_end
from splitter.splitting.boundaries.zones import Zones

# `.*` jumps to the window's end. It backs up quickly to a literal, provided that no group opens before that.
_LAST_BLANK_LINE = re.compile(r"(?s:.*)\n([^\S\n]*+\n)")
_LAST_LINE_BREAK = re.compile(r"(?s:.*)\n()")

_CLAUSE = re.compile(r"[;:；：؛|](?:(?=\s)|(?<=[；：]))")
_PHRASE = re.compile(r"[,，、،—…](?:(?=\s)|(?<!,)(?=[^—…”’」）]))")
_SEAM = re.compile(rf"[,;/_&=\-)\]}}>）》”{CJK}](?=\w)")  # inside a run with no spaces, what spares words and numbers
_SPACE = re.compile(r"\s(?<=\S\s)")


@dataclass(slots=True)
class Boundary:
    """One kind of cut, and where it is allowed. A cut lies right after a visible character, so it is never 0."""

    find: Callable[[int, int], int | None]  # the last candidate in (low, high]
    graphemes: Graphemes | None  # if given, the next chunk too must be able to start with a whole one
    never_in: Zones | None = None
    only_in: Zones | None = None

    def outside(self, zones: Zones) -> "Boundary":
        return Boundary(self.find, self.graphemes, zones or None, self.only_in)

    def inside(self, zones: Zones) -> "Boundary":
        return Boundary(self.find, self.graphemes, self.never_in, zones)

    def last_cut(self, low: int, high: int) -> int | None:
        """The last allowed cut in (low, high]."""
        while high > low:
            cut = self.find(low, high) if self.only_in is None else self._find_in(self.only_in, low, high)
            if not cut:
                break
            if self.never_in is not None and (zone := self.never_in.around(cut)):
                high = zone.start
            elif self.graphemes is None or self.graphemes.is_clean_cut(cut):
                return cut
            else:
                high = cut - 1
        return None

    def _find_in(self, zones: Zones, low: int, high: int) -> int | None:
        while (zone := zones.before(high)) and zone.end > low:
            if cut := self.find(max(low, zone.start), min(high, zone.end)):
                return cut
            high = zone.start
        return None


class Boundaries:
    """The kinds of boundary in one text."""

    def __init__(self, text: str, graphemes: Graphemes) -> None:
        self._text = text
        self._graphemes = graphemes
        self.article = Boundary(partial(last_article_start, text), graphemes)
        self.paragraph = Boundary(partial(_before_break, _LAST_BLANK_LINE, text), graphemes)
        self.sentence = Boundary(partial(last_sentence_end, text), graphemes)
        self.line = Boundary(partial(_before_break, _LAST_LINE_BREAK, text), graphemes)
        self.clause = Boundary(partial(_after_mark, _CLAUSE, text), graphemes)
        self.phrase = Boundary(partial(_after_mark, _PHRASE, text), graphemes)
        self.word = Boundary(partial(_before_space, text), graphemes)
        self.seam = Boundary(partial(_after_mark, _SEAM, text), graphemes)
        self.grapheme = Boundary(partial(_after_grapheme, graphemes), graphemes)
        self.any_grapheme = Boundary(self.grapheme.find, None)

    def at(self, positions: Iterable[int]) -> Boundary:
        """Cuts at these positions, or before the blanks that lead up to them."""
        cuts = sorted(trim_end(self._text, position) for position in positions)
        return Boundary(partial(_last_listed, cuts), self._graphemes)


def _before_break(line_break: re.Pattern[str], text: str, low: int, high: int) -> int | None:
    found = line_break.match(text, low, skip_blank(text, high) if text[high : high + 1].isspace() else high)
    return cut if found and (cut := trim_end(text, found.start(1) - 1, low)) > low else None


def _after_mark(mark: re.Pattern[str], text: str, low: int, high: int) -> int | None:
    return next(backwards(mark, text, low, high), None)


def _before_space(text: str, low: int, high: int) -> int | None:
    after = _after_mark(_SPACE, text, low + 1, high + 1)
    return None if after is None else after - 1


def _after_grapheme(graphemes: Graphemes, low: int, high: int) -> int | None:
    edge = graphemes.last_edge(low, high)
    return cut if edge and (cut := graphemes.visible_end(edge, low)) > low else None


def _last_listed(cuts: list[int], low: int, high: int) -> int | None:
    index = bisect_right(cuts, high)
    return cuts[index - 1] if index and cuts[index - 1] > low else None
