"""A split's result on its way through the later steps, with what they add to its chunks.

The result is stored once. The chunks' `extra` is stored beside it in groups, and only a group that has changed is
stored again, so a step that saves often writes each vector about once.
"""

from collections.abc import Iterable
from dataclasses import fields
from functools import cached_property
from typing import Any, cast

import orjson

from splitter.document.errors import SplitError
from splitter.handlers.checkpoint import Checkpoint, in_pages
from splitter.jobs.results import Content, check_size, decode_parts
from splitter.splitting.result import Chunk

GROUP = 256  # chunks
_NAME = "split"
_CHUNK_FIELDS = {field.name for field in fields(Chunk)}


class StoredSplit:
    def __init__(self, checkpoint: Checkpoint, max_bytes: int) -> None:
        self._checkpoint = checkpoint
        self._max_bytes = max_bytes
        self._chunks: list[Chunk] = []  # until a handler asks for them
        self._stored: dict[int, tuple[int, int]] = {}  # the size and the hash of each group, by its first index

    def exists(self) -> bool:
        return _NAME in self._checkpoint

    def store(self, parts: Iterable[bytes]) -> None:
        self._checkpoint.write(_NAME, parts)

    def chunks(self) -> list[Chunk]:
        """A list of the caller's own, to sort or shorten."""
        if not self._chunks:
            chunks = [Chunk(**{name: row[name] for name in row.keys() & _CHUNK_FIELDS}) for row in self._rows]
            for start in range(0, len(chunks), GROUP):
                if stored := b"".join(self._checkpoint.read(f"extra {start}")):
                    self._stored[start] = len(stored), hash(stored)
                    for chunk, extra in zip(chunks[start : start + GROUP], orjson.loads(stored), strict=True):
                        chunk.extra = extra
            self._chunks = chunks
        return self._chunks.copy()

    def keep_extras(self, changed: Iterable[Chunk] | None = None) -> None:
        indexes = range(0, len(self._chunks), GROUP) if changed is None else (chunk.index for chunk in changed)
        for start in {index - index % GROUP for index in indexes}:
            extras = [chunk.extra for chunk in self._chunks[start : start + GROUP]]
            if start not in self._stored and not any(extras):
                continue
            encoded = _encode(extras)
            if self._stored.get(start) != (len(encoded), hash(encoded)):
                self._stored[start] = len(encoded), hash(encoded)
                check_size(sum(size for size, _ in self._stored.values()), self._max_bytes)
                self._checkpoint.write(f"extra {start}", in_pages(encoded))

    def finish(self) -> Content:
        """For the job's result. Each `extra` is let go as it is encoded, so that they are not held twice."""
        size = 0
        for row, chunk in zip(self._rows, self.chunks(), strict=True):
            if chunk.extra:
                encoded, chunk.extra = bytes(memoryview(_encode(chunk.extra))), {}  # the copy has no room to spare
                check_size(size := size + len(encoded), self._max_bytes)
                row["extra"] = orjson.Fragment(encoded)
        return self._content

    @cached_property
    def _content(self) -> Content:
        return decode_parts(self._checkpoint.read(_NAME))

    @property
    def _rows(self) -> list[dict[str, Any]]:
        return cast(list[dict[str, Any]], self._content.chunks)


def _encode(extra: object) -> bytes:
    try:
        return orjson.dumps(extra, option=orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_NON_STR_KEYS)
    except TypeError as error:
        raise SplitError("internal", f"what the handler put in chunk.extra is not JSON: {error}") from None
