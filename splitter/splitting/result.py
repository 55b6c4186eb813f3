"""What a split gives back."""

from dataclasses import InitVar, dataclass, field
from typing import Any

from splitter.document.markdown import markdown
from splitter.document.model import Document, Notice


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
    section: int | None = None
    """With `outline`: the index in `result.outline` of the innermost node that holds it, if any does."""
    locations: list[dict[str, Any]] | None = None
    """With `locations`: where its stretches are in the source. Each has `start`, `end` and its format's keys."""
    new: bool | None = None
    """With `previous`: whether its id is not among them."""
    extra: dict[str, Any] = field(default_factory=dict)
    """What a job's later steps add, such as `embedding`."""


class _Structured:
    """Holds a result's spans outside its fields, so that `asdict(result)` stays plain data."""

    __slots__ = ("_structure",)

    def __init__(self, structure: Document) -> None:
        self._structure = structure


@dataclass(slots=True)
class Result(_Structured):
    """A document and its chunks."""

    text: str
    """The text that offsets count in, by code point, as the processors left it."""
    chunks: list[Chunk]
    parents: list[Chunk]
    """Larger chunks around `chunks`. Empty unless `parent_size` was set."""
    warnings: list[Notice]
    """Each has a `code` and a `message`."""
    document: dict[str, Any]
    """`format`, `characters`, `sha256`, `encoding`, `pages`, `page_starts`, `pictures`, `rule`, `splitter_version`."""
    outline: list[dict[str, Any]] | None = None
    """With `outline`: each heading and provision, as `number`, `title`, `level`, `parent`, `start` and `end`."""
    annotations: list[dict[str, Any]] | None = None
    """With `annotations`: each change, comment and note, as `kind`, `text`, `author`, `start` and `end`."""
    removed: list[str] | None = None
    """With `previous`: those of its ids that no chunk has now."""
    structure: InitVar[Document | None] = None

    def __post_init__(self, structure: Document | None) -> None:
        _Structured.__init__(self, structure or Document(self.text, "text"))

    def markdown(self) -> str:
        """The text with its headings, tables and code marked."""
        return markdown(self._structure)


def optional_lists(result: Result) -> dict[str, list[Any]]:
    """Those that were asked for, by name."""
    lists = {"outline": result.outline, "annotations": result.annotations, "removed": result.removed}
    return {name: items for name, items in lists.items() if items is not None}


def plain_chunks(result: Result) -> tuple[list[dict[str, Any]], list[dict[str, Any]]]:
    """The chunks and the parents, as they are sent and printed."""
    with_section = result.outline is not None
    return [_plain(one, with_section) for one in result.chunks], [_plain(one, with_section) for one in result.parents]


def _plain(chunk: Chunk, with_section: bool) -> dict[str, Any]:
    """What was not asked for is left out. A `section` that was asked for may still be None."""
    fields = {
        "index": chunk.index,
        "id": chunk.id,
        "text": chunk.text,
        "start": chunk.start,
        "end": chunk.end,
        "context": chunk.context,
        "size": chunk.size,
        "headings": chunk.headings,
        "pages": chunk.pages,
        "parent": chunk.parent,
    }
    if with_section:
        fields["section"] = chunk.section
    if chunk.locations is not None:
        fields["locations"] = chunk.locations
    if chunk.new is not None:
        fields["new"] = chunk.new
    if chunk.extra:
        fields["extra"] = chunk.extra
    return fields
