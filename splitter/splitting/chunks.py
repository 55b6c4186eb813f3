"""Turns pieces into chunks: their text, ids, headings and pages."""

from bisect import bisect_right
from collections.abc import Iterable
from hashlib import sha256

from splitter.splitting.document import Document
from splitter.splitting.limits import FIELD_BYTES, too_heavy
from splitter.splitting.outline import Outline
from splitter.splitting.pieces import Piece
from splitter.splitting.result import Chunk

_ID_DIGITS = 32  # 128 bits, which stores that want a UUID accept as one


class ChunkMaker:
    """All the chunks that it makes, parents too, count towards `max_bytes`."""

    def __init__(self, document: Document, outline: Outline, max_bytes: int) -> None:
        self._document = document
        self._outline = outline
        self._max_bytes = max_bytes
        self._bytes = 0

    def make(self, pieces: Iterable[Piece]) -> list[Chunk]:
        whole, page_starts = self._document.text, self._document.page_starts
        chunks: list[Chunk] = []
        repeats: dict[str, int] = {}
        for index, (start, end, context, size) in enumerate(pieces):
            text = whole[start:end]
            content = f"{context}\0{text}".encode()  # no document holds a NUL
            headings = list(self._outline.path(start, end))
            self._bytes += FIELD_BYTES + len(content) + len("".join(headings).encode())
            if self._bytes > self._max_bytes:
                raise too_heavy(self._max_bytes)
            pages = [bisect_right(page_starts, start), bisect_right(page_starts, end - 1)] if page_starts else None
            chunks.append(Chunk(index, _id(content, repeats), text, start, end, context, size, headings, pages, None))
        return chunks


def _id(content: bytes, repeats: dict[str, int]) -> str:
    """Stores keep these ids, so the way they are made must not change."""
    first = sha256(content).hexdigest()[:_ID_DIGITS]
    repeat = repeats[first] = repeats.get(first, -1) + 1
    return sha256(f"{first}{repeat}".encode()).hexdigest()[:_ID_DIGITS] if repeat else first
