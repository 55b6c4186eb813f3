"""A split's result on its way through the later steps, with what they add to its chunks.

The result is stored once. The chunks' `extra` is stored beside it in groups, as a line of JSON for each chunk. Only a
group that has changed is stored again, and none is decoded unless a handler asks for it: as Python's floats, a vector
takes up to three times the memory.
"""

from collections.abc import Iterable, Mapping
from dataclasses import fields
from functools import cached_property
from itertools import groupby
from typing import Any, cast

import orjson

from splitter.document.errors import SplitError
from splitter.handlers.checkpoint import Checkpoint, in_pages
from splitter.jobs.results import Content, check_size, decode_parts
from splitter.splitting.result import Chunk

GROUP = 128  # chunks
_NAME = "split"
_EMPTY = b"{}"
_CHUNK_FIELDS = {field.name for field in fields(Chunk)}


class StoredSplit:
    def __init__(self, checkpoint: Checkpoint, max_bytes: int) -> None:
        self._checkpoint = checkpoint
        self._max_bytes = max_bytes
        self._chunks: list[Chunk] = []  # until a handler asks for them
        self._seen: dict[int, tuple[int, int]] = {}  # the size and the hash of each group as stored, by its number

    def exists(self) -> bool:
        return _NAME in self._checkpoint

    def store(self, parts: Iterable[bytes]) -> None:
        self._checkpoint.write(_NAME, parts)

    @property
    def rows(self) -> list[dict[str, Any]]:
        """The chunks as the split gave them, with no `extra`."""
        return cast(list[dict[str, Any]], self._content.chunks)

    def chunks(self) -> list[Chunk]:
        """A list of the caller's own, to sort or shorten."""
        if not self._chunks:
            self._chunks = [
                Chunk(**{name: row[name] for name in row.keys() & _CHUNK_FIELDS}, extra=orjson.loads(line))
                for group in self._groups()
                for row, line in zip(self.rows[_span(group)], self._read(group), strict=True)
            ]
        return self._chunks.copy()

    def keep_extras(self, changed: Iterable[Chunk] | None = None) -> None:
        """Of the chunks that `chunks()` gave."""
        if self._chunks:
            for group in self._groups() if changed is None else {chunk.index // GROUP for chunk in changed}:
                self._write(group, [_encode(chunk.extra) for chunk in self._chunks[_span(group)]])

    def set_extra(self, name: str, values: Mapping[int, object]) -> None:
        """By the chunks' rising indexes. For a handler that works on `rows`, and so holds one group at a time."""
        for group, indexes in groupby(values, lambda index: index // GROUP):
            lines = self._read(group)
            for index in indexes:
                lines[index % GROUP] = _encode(orjson.loads(lines[index % GROUP]) | {name: values[index]})
            self._write(group, lines)

    def finish(self) -> Content:
        """For the job's result."""
        size = 0
        for group in self._groups():
            for row, line in zip(self.rows[_span(group)], self._take(group), strict=True):
                if line != _EMPTY:
                    check_size(size := size + len(line), self._max_bytes)
                    row["extra"] = orjson.Fragment(line)
        return self._content

    @cached_property
    def _content(self) -> Content:
        return decode_parts(self._checkpoint.read(_NAME))

    def _groups(self) -> range:
        return range(-(-len(self.rows) // GROUP))

    def _read(self, group: int) -> list[bytes]:
        stored = b"".join(self._checkpoint.read(f"extra {group}"))
        stored = stored or b"\n".join(_EMPTY for _ in self.rows[_span(group)])
        self._seen[group] = len(stored), hash(stored)
        return stored.split(b"\n")

    def _write(self, group: int, lines: list[bytes]) -> None:
        encoded = b"\n".join(lines)
        if self._seen[group] != (len(encoded), hash(encoded)):
            self._seen[group] = len(encoded), hash(encoded)
            check_size(sum(size for size, _ in self._seen.values()), self._max_bytes)
            self._checkpoint.write(f"extra {group}", in_pages(encoded))

    def _take(self, group: int) -> list[bytes]:
        """Each `extra` that a handler holds is let go as it is encoded, so that they are not held twice."""
        if not self._chunks:
            return self._read(group)
        lines = []
        for chunk in self._chunks[_span(group)]:
            lines.append(_encode(chunk.extra))
            chunk.extra = {}
        return lines


def _span(group: int) -> slice:
    return slice(group * GROUP, (group + 1) * GROUP)


def _encode(extra: object) -> bytes:
    try:
        if not isinstance(extra, dict):
            raise TypeError("extra itself must stay a dict")
        encoded = orjson.dumps(extra, option=orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_NON_STR_KEYS)
    except TypeError as error:
        raise SplitError("internal", f"what the handler put in chunk.extra is not JSON: {error}") from None
    return bytes(memoryview(encoded))  # the copy has no room to spare
