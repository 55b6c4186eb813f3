"""Turns pieces into chunks: their text, ids, headings, pages and locations."""

from bisect import bisect_right
from collections.abc import Iterable

from xxhash import xxh3_128_hexdigest

from splitter.document.locations import locations
from splitter.document.model import Document
from splitter.splitting.outline import Outline
from splitter.splitting.packing.pieces import Piece, id_content
from splitter.splitting.result import Chunk
from splitter.splitting.result_size import FIELD_BYTES, LOCATION_BYTES, too_heavy


class ChunkMaker:
    """All the chunks that it makes, parents too, count towards `max_bytes`."""

    def __init__(self, document: Document, outline: Outline | None, max_bytes: int, *, located: bool) -> None:
        self._document = document
        self._outline = outline
        self._max_bytes = max_bytes
        self._located = located
        self._bytes = 0

    def make(self, pieces: Iterable[Piece]) -> list[Chunk]:
        whole, page_starts = self._document.text, self._document.page_starts
        chunks: list[Chunk] = []
        repeats: dict[str, int] = {}
        for index, piece in enumerate(pieces):
            start, end, context = piece.start, piece.end, piece.context
            text = whole[start:end]
            headings = list(self._outline.path(start, end)) if self._outline else []
            pages = [bisect_right(page_starts, start), bisect_right(page_starts, end - 1)] if page_starts else None

            content = id_content(context, text)
            digest = xxh3_128_hexdigest(content)
            repeat = repeats[digest] = repeats.get(digest, -1) + 1
            if repeat:
                digest = xxh3_128_hexdigest(content, seed=repeat)

            self._bytes += FIELD_BYTES + len(content) + (len("".join(headings).encode()) if headings else 0)
            chunk = Chunk(index, digest, text, start, end, context, piece.size, headings, pages, None)
            if self._located:
                chunk.locations = locations(self._document, start, end)
                self._bytes += LOCATION_BYTES * len(chunk.locations)
            if self._bytes > self._max_bytes:
                raise too_heavy(self._max_bytes)
            chunks.append(chunk)
        return chunks
