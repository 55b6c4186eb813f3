"""What a reader hands to the engine: text, and the spans of its structure.

Offsets count code points of `Document.text`. Each list is in document order, and its spans do not overlap.
Paragraphs need no spans, because a blank line marks them.
"""

from dataclasses import dataclass, field
from typing import NamedTuple, TypedDict


class Notice(TypedDict):
    """A warning: the job succeeded, but its owner should know something."""

    code: str
    message: str


class Span(NamedTuple):
    start: int
    end: int


class Heading(NamedTuple):
    """The span holds the whole heading, with any Markdown marks; `title` has none."""

    start: int
    end: int
    level: int  # 1 is outermost
    title: str


class Table(NamedTuple):
    """One row a line. The lines from `start` to `body` are the header; without one, `body == start`."""

    start: int
    end: int
    body: int


@dataclass(slots=True)
class Document:
    text: str
    format: str
    headings: list[Heading] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    code_blocks: list[Span] = field(default_factory=list)
    page_starts: list[int] | None = None  # from 0; a page with no text starts where the next one does
    scanned_pages: list[int] = field(default_factory=list)  # from 1: pages whose text only OCR can give
    language: str | None = None  # of source code, in lower case: "python", "typescript", "tsx", "cpp", ...
    encoding: str | None = None
    sha256: str | None = None  # of the source's bytes
    warnings: list[Notice] = field(default_factory=list)
