"""Keeps a document from steering the terminal that shows it."""

import re

import orjson

_BEYOND_C0 = "\x7f-\x9f\u202a-\u202e\u2066-\u2069"  # more controls, and those that reorder the text around them
_IN_TEXT = re.compile(f"[\0-\x08\x0b-\x1f{_BEYOND_C0}]")
_IN_JSON = re.compile(f"[{_BEYOND_C0}\u2028\u2029]")  # JSON escapes C0 by itself; some readers end a line at these two


def harmless(text: str) -> str:
    """Spells out every control character but tabs and line breaks."""
    return _IN_TEXT.sub(lambda match: ascii(match[0])[1:-1], text.replace("\r\n", "\n"))


def harmless_json(value: object) -> bytes:
    """One line, which reads back as the same value."""
    line = orjson.dumps(value, option=orjson.OPT_APPEND_NEWLINE).decode()
    return _IN_JSON.sub(lambda match: f"\\u{ord(match[0]):04x}", line).encode()
