"""JSON for what senders wrote, which may hold NUL and lone surrogates."""

import json

_ENCODER = json.JSONEncoder(ensure_ascii=False, allow_nan=False, separators=(",", ":"))


def compact(value: object) -> bytes:
    """Valid UTF-8 whatever the value holds: Python's escape for a lone surrogate is also JSON's."""
    return _ENCODER.encode(value).encode(errors="backslashreplace")
