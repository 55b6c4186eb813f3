"""Stops a split whose result would be unreasonably large, as early as that can be known."""

from collections.abc import Callable, Iterable

from splitter.document.errors import SplitError
from splitter.document.model import Heading
from splitter.splitting.boundaries.graphemes import Graphemes
from splitter.splitting.packing.pieces import Piece

MAX_RESULT_BYTES = 512 * 2**20
MAX_CHUNKS = 1_000_000
LONGEST_TITLE = 1000  # characters; each chunk under a heading repeats it
FIELD_BYTES = 160  # what a chunk's names, numbers and id take as JSON
LOCATION_BYTES = 24  # the least that a location takes

# Chunks of one character, or ones that overlap almost wholly, outweigh their text many times over. A sample of them
# shows that, and only a short text is then cut to its end.
MAX_GROWTH = 100
MAX_OVERGROWN_BYTES = 32 * 2**20
_SAMPLE = 1000

_ADVICE = "raise `max_size`, lower `overlap` or set `pack`"
_PROGRESS_STEPS = 100


def check_text_length(text: str, max_characters: int) -> None:
    """Refuse a text that would make too many chunks even if every one were full."""
    room = max_characters * MAX_CHUNKS
    if len(text) > room and len(text) - sum(map(text.count, " \n\r\t\xa0\u3000")) > room:
        raise _too_many()


def with_short_title(heading: Heading) -> Heading:
    if len(heading.title) <= LONGEST_TITLE:
        return heading
    end = Graphemes(heading.title[:LONGEST_TITLE]).last_edge(0, LONGEST_TITLE - 1) or 0
    return heading._replace(title=heading.title[:end].rstrip() + "…")


def collect(pieces: Iterable[Piece], length: int, max_bytes: int, progress: Callable[[float], None]) -> list[Piece]:
    """Gather the pieces of a text of this length, checking the limits and reporting progress on the way."""
    kept: list[Piece] = []
    weight = next_report = 0  # the weight counts a character as a byte, so it is never too high
    for piece in pieces:
        kept.append(piece)
        end = piece.end
        weight += FIELD_BYTES + len(piece.context) + end - piece.start
        if weight > max_bytes:
            raise too_heavy(max_bytes)
        if len(kept) > MAX_CHUNKS:
            raise _too_many()
        if weight > end * MAX_GROWTH and len(kept) >= _SAMPLE and weight / end * length > MAX_OVERGROWN_BYTES:
            raise SplitError("too_large", f"the chunks would be over {MAX_GROWTH} times their text's size: {_ADVICE}")
        if end >= next_report:
            progress(end / length)
            next_report = end + length // _PROGRESS_STEPS
    return kept


def too_heavy(max_bytes: int) -> SplitError:
    return SplitError("too_large", f"the result would be over {max_bytes:,} bytes: {_ADVICE}")


def _too_many() -> SplitError:
    return SplitError("too_large", f"the result would have over {MAX_CHUNKS:,} chunks: {_ADVICE}")
