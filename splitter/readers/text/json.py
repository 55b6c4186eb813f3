"""JSON and JSON Lines, as a `path: value` line for each value and a paragraph for each record."""

import json
import re
from collections.abc import Iterator
from itertools import chain, groupby
from typing import TypeAlias

from splitter.document import limits
from splitter.document.builder import Builder
from splitter.document.errors import SplitError
from splitter.document.model import Document
from splitter.readers.decoding import decode
from splitter.readers.file import File

# Numbers stay as they were written, and an object is a tuple of pairs, so that a repeated key loses nothing.
_Value: TypeAlias = "str | bool | list[_Value] | tuple[tuple[str, _Value], ...] | None"
_DECODER = json.JSONDecoder(object_pairs_hook=tuple, parse_float=str, parse_int=str, parse_constant=str, strict=False)
_VALUE_START = re.compile(r"\S")
_LONGEST_PATH = 200  # it is repeated on every line, so a longer one keeps only its end
_BREAK = ""


def read(file: File) -> Document:
    text, encoding = decode(file)
    builder = Builder("json")
    for value in _values(text):
        for is_text, lines in groupby(_lines(value, "", 0), bool):
            if is_text:
                builder.paragraph("\n".join(lines))
    document = builder.build()
    document.encoding = encoding
    return document


def _values(text: str) -> Iterator[_Value]:
    position = 0
    while start := _VALUE_START.search(text, position):
        try:
            value, position = _DECODER.raw_decode(text, start.start())
        except json.JSONDecodeError as error:
            message = f"the file is not valid JSON ({error}): mend it, or read it as it is with the format `text`"
            raise SplitError("unreadable", message) from None
        except RecursionError:
            raise limits.too_deep() from None
        yield value


def _lines(value: _Value, path: str, depth: int) -> Iterator[str]:
    """An empty line stands between records, which are the objects in a list and those under the top level."""
    limits.check_depth(depth)
    if isinstance(value, tuple) and value:
        for key, member in value:
            inner = f"{path[-_LONGEST_PATH:]}.{key}" if path else key
            yield from _record(member, inner, depth) if depth == 0 else _lines(member, inner, depth + 1)
    elif isinstance(value, list) and any(isinstance(item, list | tuple) for item in value):
        for item in value:
            yield from _record(item, path, depth)
    elif text := _plain(value):
        yield f"{path}: {text}" if path else text
    elif path:
        yield f"{path}:"


def _record(value: _Value, path: str, depth: int) -> Iterator[str]:
    apart = [_BREAK] if isinstance(value, tuple) and value else []
    yield from chain(apart, _lines(value, path[-_LONGEST_PATH:], depth + 1), apart)


def _plain(value: _Value) -> str:
    if isinstance(value, tuple):  # an empty object
        return ""
    if isinstance(value, list):
        items = [_plain(item) for item in value]
        # Sentences in a list would blur into each other on one line.
        return ("\n" if any(" " in item or "," in item or "。" in item for item in items) else ", ").join(items)
    return value if isinstance(value, str) else json.dumps(value)
