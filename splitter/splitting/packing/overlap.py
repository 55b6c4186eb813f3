"""Where a chunk starts when it is to share some text with the one before."""

from collections.abc import Iterator, Sequence

from splitter.splitting.boundaries.graphemes import Graphemes
from splitter.splitting.boundaries.scanning import skip_blank, trim_end
from splitter.splitting.boundaries.tiers import Tier
from splitter.splitting.packing.pieces import Piece
from splitter.splitting.packing.sizes import Sizer

_RETREAT = 0.8  # how much of an overlap is tried next, when it proved too large


class Overlaps:
    def __init__(self, text: str, graphemes: Graphemes, sizer: Sizer, tiers: Sequence[Tier]) -> None:
        self._text = text
        self._graphemes = graphemes
        self._sizer = sizer
        self._tiers = tiers

    def starts(self, previous: Piece, overlap: int, room: int) -> Iterator[int]:
        """Starts that share at most `overlap` with the piece: first about `room` of it, in the end one grapheme."""
        end = previous.end
        earliest = skip_blank(self._text, previous.start) + 1
        length = min(self._sizer.length(min(overlap, room)), end - earliest)
        while length > 1 and (start := self._first_start(end - length, end)):
            if self._sizer.count(self._text[start:end]) <= overlap:
                yield start
            length = int((end - start) * _RETREAT)
        start = self._graphemes.last_edge(earliest - 1, end - 1)
        if start and self._graphemes.is_edge(end) and self._sizer.count(self._text[start:end]) <= overlap:
            yield start

    def _first_start(self, earliest: int, end: int) -> int | None:
        """The first start of a sentence in [earliest, end), or else of a word, or else of a grapheme."""
        low = trim_end(self._text, earliest) - 1
        for tier in self._tiers:
            if cut := tier.first_cut(low, end - 1):
                start = self._graphemes.visible_start(cut)
                return start if earliest <= start < end else None
        return None
