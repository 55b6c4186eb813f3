"""Results as they go on the wire: JSON parts that each fit a message and can be stored alone."""

import random
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple
from uuid import UUID

import orjson

from splitter.document.errors import SplitError
from splitter.jobs.failure import Failure

MAX_PART_BYTES = 2**20
MAX_OUTPUT_BYTES = MAX_PART_BYTES // 2  # so that it fits in the first part. It goes for a handler's state too
_TEXT_SLICE = 2**14  # characters; small beside a part, so that text fills the room that chunks leave
_NUMBERING_BYTES = 16  # room for the digits of `part` and `parts`


class Envelope(NamedTuple):
    """What every part says of its job."""

    business: str
    job_id: str
    revision: int
    attempts: int
    metadata: str  # compact JSON
    batch: str | None = None


class Content(NamedTuple):
    """What a job that succeeded gives. Chunks and parents are anything that orjson can write."""

    chunks: Sequence[object] = ()
    parents: Sequence[object] = ()
    text: str | None = None
    document: Mapping[str, Any] | None = None
    warnings: Sequence[object] = ()
    lists: Mapping[str, Sequence[object]] = {}  # those that options asked for, shared out as the chunks are
    output: str | None = None  # as JSON, if a handler returned one


class OutboundResult(NamedTuple):
    """A result that is ready for the outbox."""

    id: UUID
    parts: int
    body: bytes | None  # the only part; several are stored ahead, one by one


@dataclass(frozen=True, slots=True)
class Part:
    """One message for a business."""

    result: UUID
    number: int
    business: str
    body: bytes
    correlation_id: str | None
    traceparent: str | None

    @property
    def message_id(self) -> str:
        return f"{self.result.hex}-{self.number}"


def new_result_id() -> UUID:
    """Begins with the time, so that the indexes on it grow at one end."""
    return UUID(int=time.time_ns() << 64 | random.getrandbits(64))


def empty_result(
    envelope: Envelope, status: str, failure: Failure | None = None, task_type: str | None = None
) -> OutboundResult:
    """The result of a job that was cancelled, was rejected, or failed in the step `task_type`."""
    error = {"code": failure.code, "message": failure.message} if failure else None
    if error and task_type:
        error["task_type"] = task_type
    return OutboundResult(new_result_id(), 1, _encode(_fields(envelope, status, Content(), error), 1, 1, _Load()))


def encode_parts(envelope: Envelope, content: Content) -> list[bytes]:
    later = first = _fields(envelope, "succeeded", content, None)
    if content.document and content.document["page_starts"]:
        later = first | {"document": {**content.document, "page_starts": None}}
    if content.output is not None:
        first = first | {"output": orjson.Fragment(content.output)}
    loads = _pack(content, _room(first), _room(later))
    # Each load is let go as its part is made, so that a large result is not held twice.
    count = len(loads)
    loads.reverse()
    return [_encode(later if index else first, index + 1, count, loads.pop()) for index in range(count)]


def decode_parts(parts: Iterable[bytes]) -> Content:
    """The content that `encode_parts` was given, as plain data and without an output."""
    rest = map(orjson.loads, parts)
    first = next(rest)
    lists = {name: items for name, items in first.items() if isinstance(items, list) and name != "warnings"}
    texts = [first["text"]]
    for part in rest:
        texts.append(part["text"])
        for name, items in lists.items():
            items += part[name]
    text = None if first["text"] is None else "".join(texts)
    return Content(lists.pop("chunks"), lists.pop("parents"), text, first["document"], first["warnings"], lists)


def check_size(size: int, limit: int) -> None:
    if size > limit:
        raise SplitError("too_large", f"the result is at least {size:,} bytes, over the limit of {limit:,}")


class _Load(dict[str, list[bytes]]):
    """The encoded pieces of the lists and of `text` that one part carries."""

    def __missing__(self, field: str) -> list[bytes]:
        return self.setdefault(field, [])


def _fields(envelope: Envelope, status: str, content: Content, error: dict[str, str] | None) -> dict[str, Any]:
    return {
        "type": "result",
        "business": envelope.business,
        "job_id": envelope.job_id,
        **({} if envelope.batch is None else {"batch": envelope.batch}),
        "status": status,
        "revision": envelope.revision,
        "part": 0,
        "parts": 0,
        "attempts": envelope.attempts,
        "chunk_count": len(content.chunks),
        "chunks": [],
        "parents": [],
        **dict.fromkeys(content.lists, ()),
        "text": None if content.text is None else "",
        "document": content.document,
        "warnings": content.warnings,
        "error": error,
        "metadata": orjson.Fragment(envelope.metadata),
    }


def _room(fields: dict[str, Any]) -> int:
    return MAX_PART_BYTES - len(orjson.dumps(fields)) - _NUMBERING_BYTES


def _pieces(content: Content) -> Iterator[tuple[str, bytes]]:
    for field, items in ("chunks", content.chunks), ("parents", content.parents), *content.lists.items():
        for item in items:
            # The copy is exact; orjson's own buffer has kilobytes to spare, which adds up over many chunks.
            yield field, bytes(memoryview(orjson.dumps(item)))
    text = content.text or ""
    for start in range(0, len(text), _TEXT_SLICE):
        yield "text", orjson.dumps(text[start : start + _TEXT_SLICE])[1:-1]


def _pack(content: Content, room: int, later_room: int) -> list[_Load]:
    loads = [_Load()]
    for field, piece in _pieces(content):
        if len(piece) >= room and loads[-1]:
            loads.append(_Load())
            room = later_room
        loads[-1][field].append(piece)
        room -= len(piece) + 1
    return loads


def _encode(fields: dict[str, Any], number: int, count: int, load: _Load) -> bytes:
    carried = {
        field: orjson.Fragment(b'"%b"' % b"".join(pieces) if field == "text" else b"[%b]" % b",".join(pieces))
        for field, pieces in load.items()
    }
    return orjson.dumps(fields | {"part": number, "parts": count} | carried)
