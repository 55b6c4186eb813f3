"""Markdown: the text stays as written, and a CommonMark parser finds its headings, tables, code and links."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from operator import itemgetter
from typing import Any

import pyromark

from splitter.document.model import KINDS, Document, Heading, Span, Table, Unbreakable
from splitter.readers.decoding import decode
from splitter.readers.file import File
from splitter.readers.text.formulas import formulas
from splitter.readers.text.html_tables import table_spans

_OPTIONS = pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_STRIKETHROUGH

# The parser is not shown a byte-order mark, which would hide the first heading, or front matter, whose last line would
# make one. Its own option for front matter also swallows whatever stands between two rules further down.
_PREFACE = re.compile(
    r"\ufeff?(?:(?P<fence>---|\+\+\+)[ \t]*\r?\n(?=\S)(?s:.*?)^(?:(?P=fence)|\.\.\.)[ \t]*\r?$)?", re.MULTILINE
)
_ANCHOR = re.compile(r"\{#[\w:.-]+\}\Z|(?<=.)¶\Z")  # as in `## Fees {#fees}`, or what is left of a permalink
_PERMALINK_SIGNS = ("¶", "#", "🔗", "\u200b")
_HTML = re.compile(r"<!--.*?(?:-->|\Z)|<(?:(table)|(img))(?![\w-])[^<>]*>", re.IGNORECASE | re.DOTALL)

_Events = Iterator[tuple[Any, Any]]


def read(file: File) -> Document:
    text, encoding = decode(file)
    document = parse(text)
    document.encoding = encoding
    return document


@dataclass
class _Found:
    document: Document
    code: list[Span] = field(default_factory=list)  # blocks, and spans inside a line
    html: list[Span] = field(default_factory=list)
    links: list[Unbreakable] = field(default_factory=list)  # images too


def parse(text: str) -> Document:
    found = _find(text, text)
    maths = list(formulas(text, found.code))
    if (masked := _masked(text, maths)) != text:
        found = _find(text, masked)
    document = found.document
    document.unbreakable = [*maths, *found.links]
    _add_html(document, found.html)
    document.unbreakable = list(_outermost(document.unbreakable))
    return document


def _find(text: str, source: str) -> _Found:
    """The parser is shown `source`, which has the text's offsets."""
    found = _Found(document := Document(text, "markdown"))
    ranges = _Ranges(source)
    events: _Events = pyromark.events_with_range(ranges.source, options=_OPTIONS)
    for event, place in events:
        if isinstance(event, str) or "Text" in event or "End" in event:  # most are, and matching is slow
            continue
        match event:
            case {"Start": {"Heading": {"level": level}}}:
                document.headings.append(Heading(*ranges.block(place), int(level[1]), _title(events)))
            case {"Start": {"CodeBlock": _}}:
                document.code_blocks.append(span := ranges.block(place))
                found.code.append(span)
            case {"Start": {"Table": _}}:
                start, end = ranges.block(place)
                document.tables.append(Table(start, end, _body_start(text, start, end)))
            case {"Start": {"Image": _} | {"Link": _}}:
                found.links.append(Unbreakable(*ranges.span(place)))
            case {"Code": code} if "$" in code or "\\" in code:
                found.code.append(ranges.span(place))
            case {"Start": "HtmlBlock"} | {"InlineHtml": _}:
                found.html.append(ranges.span(place))
    return found


def _masked(text: str, maths: list[Unbreakable]) -> str:
    """With nothing that Markdown knows in a formula's later lines, where a lone `=` would make a heading."""
    parts, done = [], 0
    for start, end in maths:
        if (line_end := text.find("\n", start, end)) >= 0:
            parts += [text[done:line_end], "x" * (end - line_end)]
            done = end
    return "".join([*parts, text[done:]])


def _add_html(document: Document, markup: list[Span]) -> None:
    """A blank line ends a block of HTML for the parser, but not the table that opened in it."""
    text, done = document.text, 0
    # After a blank line, indented markup looks like code.
    indented = {span for span in document.code_blocks if text[span.start : span.end].lstrip().startswith("<")}
    headings = (Span(heading.start, heading.end) for heading in document.headings)
    blocks = sorted([*{*document.code_blocks} - indented, *(Span(a, b) for a, b, _ in document.tables), *headings])
    for start, end in markup:
        for tag in _HTML.finditer(text, start, end):
            if tag[2]:
                document.unbreakable.append(Unbreakable(*tag.span()))
            elif tag[1] and tag.start() >= done:
                spans = table_spans(text, tag.start())
                done = spans[0].end if spans else len(text)
                following = bisect_right(blocks, tag.start(), key=itemgetter(1))
                if all(first >= done for first, _ in blocks[following : following + 1]):  # else it only arranges them
                    for span in spans:
                        getattr(document, KINDS[type(span)]).append(span)
    document.tables.sort()
    document.code_blocks = [span for span in document.code_blocks if not _is_in_table(span, document.tables)]


def _is_in_table(span: Span, tables: list[Table]) -> bool:
    following = bisect_left(tables, span.start, key=itemgetter(0))
    return following > 0 and span.start < tables[following - 1].end


def _outermost(spans: list[Unbreakable]) -> Iterator[Unbreakable]:
    done = 0
    for span in sorted(spans, key=lambda span: (span.start, -span.end)):
        if span.start >= done:
            yield span
            done = span.end


def _title(events: _Events) -> str:
    """Reads on to the end of a heading, and gives its words without their marks."""
    parts: list[str] = []
    for event, _ in events:
        match event:
            case {"End": {"Heading": _}}:
                break
            case {"Text": part} | {"Code": part}:
                parts.append(part)
            case "SoftBreak" | "HardBreak":
                parts.append(" ")
            case {"End": "Link"} | {"InlineHtml": "</a>"} if len(parts) > 1 and parts[-1] in _PERMALINK_SIGNS:
                parts.pop()
            case {"Start": "Strikethrough"} | {"End": "Strikethrough"}:
                parts.append("~~")  # or the old words would run into the new
    return _ANCHOR.sub("", "".join(parts)).strip()


def _body_start(text: str, start: int, end: int) -> int:
    """The header is the first row and the |---| line under it."""
    ruling = text.find("\n", start, end) + 1
    return text.find("\n", ruling, end) + 1 or end


class _Ranges:
    """Turns the parser's byte ranges, whose starts must come in order, into spans of the text."""

    def __init__(self, text: str) -> None:
        self._text = text
        self.source = _PREFACE.sub("", text, count=1)
        self._data = self.source.encode()
        self._byte, self._position = 0, len(text) - len(self.source)
        self._block_end = 0

    def span(self, place: dict[str, int]) -> Span:
        self._position += len(self._data[self._byte : place["start"]].decode())
        self._byte = place["start"]
        return Span(self._position, self._position + len(self._data[self._byte : place["end"]].decode()))

    def block(self, place: dict[str, int]) -> Span:
        """From the start of the block's first line, with any `>` or list mark, to its last visible character."""
        start, end = self.span(place)
        earliest, self._block_end = self._block_end, end
        end = start + len(self._text[start:end].rstrip())
        return Span(max(self._text.rfind("\n", earliest, start) + 1, earliest), end)
