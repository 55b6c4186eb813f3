"""JSON for what senders wrote, which may hold NUL and lone surrogates."""

import json
from typing import Any

# Each takes about 100 bytes once parsed, however few it had in the message.
MAX_CONTAINERS = 500_000
MAX_VALUES = 1_000_000
_SLICE = 2**20

_ENCODER = json.JSONEncoder(ensure_ascii=False, allow_nan=False, separators=(",", ":"))


def compact(value: object) -> bytes:
    """Valid UTF-8 whatever the value holds: Python's escape for a lone surrogate is also JSON's."""
    return _ENCODER.encode(value).encode(errors="backslashreplace")


def compact_large(value: object, depth: int = 2) -> bytes:
    """The same bytes, a piece at a time. `compact` holds two more copies of a string, at up to 4 bytes a character."""
    if isinstance(value, str) and len(value) > _SLICE:
        return b'"%b"' % b"".join(compact(value[at : at + _SLICE])[1:-1] for at in range(0, len(value), _SLICE))
    if depth and isinstance(value, list) and len(value) < 10_000:
        return b"[%b]" % b",".join(compact_large(item, 0) for item in value)
    if depth and isinstance(value, dict) and len(value) < 100:
        return b"{%b}" % b",".join(b"%b:%b" % (compact(key), compact_large(value[key], depth - 1)) for key in value)
    return compact(value)


class TooComplexError(ValueError):
    """Parsing this would take many times its size."""


def parse(body: bytes | bytearray) -> Any:
    """Raises TooComplexError, or another ValueError for what is not JSON. A bytearray is emptied, to save memory."""
    encoding = json.detect_encoding(body)
    if len(body) > MAX_CONTAINERS:
        _check_complexity(body if encoding.startswith("utf-8") else body.decode(encoding, "replace").encode())
    text = body.decode(encoding, "surrogatepass")
    if isinstance(body, bytearray):
        body.clear()
    try:
        return json.loads(text)
    except RecursionError:
        raise ValueError("nested too deeply") from None


def _check_complexity(body: bytes | bytearray) -> None:
    """Once escapes are gone, every other stretch between quotation marks lies outside the strings."""
    plain = body.replace(b"\\\\", b"").replace(b'\\"', b"")
    containers = commas = quotes = 0
    for start in range(0, len(plain), _SLICE):
        piece = plain[start : start + _SLICE]
        outside = b"".join(piece.split(b'"')[quotes % 2 :: 2])
        quotes += piece.count(b'"')
        containers += outside.count(b"[") + outside.count(b"{")
        commas += outside.count(b",")
        if containers > MAX_CONTAINERS or commas > MAX_VALUES:
            raise TooComplexError(f"the body has over {MAX_CONTAINERS:,} lists and objects, or {MAX_VALUES:,} values")
