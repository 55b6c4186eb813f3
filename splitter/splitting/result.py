"""What a split gives back."""

from dataclasses import dataclass
from typing import Any

from splitter.document.model import Notice


@dataclass(slots=True)
class Chunk:
    """A stretch of the document's text. Embed or index `context + text`."""

    index: int
    """Its place in the result, from 0."""
    id: str
    """A hash of `context`, `text` and the number of earlier chunks with both the same. Unique within one result."""
    text: str
    """Equal to `result.text[start:end]`."""
    start: int
    end: int
    context: str
    """What the text needs to stand alone: a table's header, a question or a heading path. Often empty."""
    size: int
    """Characters or tokens in `context + text`."""
    headings: list[str]
    """The headings that the text stands under, outermost first."""
    pages: list[int] | None
    """Its first and last page or slide, from 1, if the document has pages."""
    parent: int | None
    """The index in `result.parents` of the chunk around it, if `parent_size` was set."""


@dataclass(slots=True)
class Result:
    """A document and its chunks."""

    text: str
    """The text that offsets count in, by code point, as the processors left it."""
    chunks: list[Chunk]
    parents: list[Chunk]
    """Larger chunks around `chunks`. Empty unless `parent_size` was set."""
    warnings: list[Notice]
    """Each has a `code` and a `message`."""
    document: dict[str, Any]
    """`format`, `characters`, `sha256`, `encoding`, `pages`, `page_starts`, `rule` and `splitter_version`."""
