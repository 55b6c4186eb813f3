"""Markdown: the text stays as written, and a CommonMark parser finds its headings, tables and code blocks."""

import re
from collections.abc import Iterator
from typing import Any

import pyromark

from splitter.document.model import Document, Heading, Span, Table
from splitter.readers.decoding import decode
from splitter.readers.file import File

_OPTIONS = pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_STRIKETHROUGH

# The parser is not shown a byte-order mark, which would hide the first heading, or front matter, whose last line would
# make one. Its own option for front matter also swallows whatever stands between two rules further down.
_PREFACE = re.compile(
    r"\ufeff?(?:(?P<fence>---|\+\+\+)[ \t]*\r?\n(?=\S)(?s:.*?)^(?:(?P=fence)|\.\.\.)[ \t]*\r?$)?", re.MULTILINE
)
_ANCHOR = re.compile(r"\{#[\w:.-]+\}\Z")  # as in `## Fees {#fees}`

_Events = Iterator[tuple[Any, Any]]


def read(file: File) -> Document:
    text, encoding = decode(file)
    document = parse(text)
    document.encoding = encoding
    return document


def parse(text: str) -> Document:
    document = Document(text, "markdown")
    lines = _Lines(text)
    events: _Events = pyromark.events_with_range(lines.source, options=_OPTIONS)
    for event, place in events:
        match event:
            case {"Start": {"Heading": {"level": level}}}:
                document.headings.append(Heading(*lines.span(place), int(level[1]), _title(events)))
            case {"Start": {"CodeBlock": _}}:
                document.code_blocks.append(lines.span(place))
            case {"Start": {"Table": _}}:
                start, end = lines.span(place)
                document.tables.append(Table(start, end, _body_start(text, start, end)))
    return document


def _title(events: _Events) -> str:
    """Reads on to the end of a heading, and gives its words without their marks."""
    parts = []
    for event, _ in events:
        match event:
            case {"End": {"Heading": _}}:
                break
            case {"Text": part} | {"Code": part}:
                parts.append(part)
            case "SoftBreak" | "HardBreak":
                parts.append(" ")
    return _ANCHOR.sub("", "".join(parts)).strip()


def _body_start(text: str, start: int, end: int) -> int:
    """The header is the first row and the |---| line under it."""
    ruling = text.find("\n", start, end) + 1
    return text.find("\n", ruling, end) + 1 or end


class _Lines:
    """Turns the parser's byte ranges, which must come in order, into spans of the text."""

    def __init__(self, text: str) -> None:
        self._text = text
        self.source = _PREFACE.sub("", text, count=1)
        self._data = self.source.encode()
        self._byte, self._position = 0, len(text) - len(self.source)

    def span(self, place: dict[str, int]) -> Span:
        """From the start of the block's first line, with any `>` or list mark, to its last visible character."""
        earliest = self._position if self._byte else 0
        start, end = self._advance(place["start"]), self._advance(place["end"])
        end = start + len(self._text[start:end].rstrip())
        return Span(max(self._text.rfind("\n", earliest, start) + 1, earliest), end)

    def _advance(self, byte: int) -> int:
        self._position += len(self._data[self._byte : byte].decode())
        self._byte = byte
        return self._position
