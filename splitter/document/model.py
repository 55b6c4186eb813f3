"""What a reader hands to the engine: text, and beside it a list for each kind of span.

Offsets count code points of `Document.text`. Each list is in document order, and its spans do not overlap unless their
kind says so. Paragraphs need no spans, because a blank line marks them.

A new kind of span is a tuple that opens with `start` and `end`, a field of `Document` and a line in `KINDS`. Building,
editing, appending and storing then carry it.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, TypedDict

Place = Mapping[str, Any]  # where something is in its source, in the keys of a location: {"sheet": ..., "range": ...}
Box = tuple[float, float, float, float]  # left, top, right, bottom, as shares of the page from its top left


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


class MergedCell(NamedTuple):
    """The rows that a cell merged downward covers below its own, and its text. Those of two columns may overlap."""

    start: int
    end: int
    text: str


class ListItem(NamedTuple):
    """A paragraph that its file numbers automatically, from its label on."""

    start: int
    end: int
    level: int  # 1 is outermost
    series: str  # the same for all items of one list


class Note(NamedTuple):
    """The text of a footnote, endnote or comment, which is never a heading or a provision."""

    start: int
    end: int


class Caption(NamedTuple):
    """A paragraph that its file marks as the name of a table. One that opens with "Table 2" needs no span."""

    start: int
    end: int


class Name(NamedTuple):
    """The heading under which a document starts in a mail or an archive: a file's name, or a mail's subject."""

    start: int
    end: int
    format: str  # of that document


class Unbreakable(NamedTuple):
    """A stretch that means nothing in halves, such as a formula."""

    start: int
    end: int


class Origin(NamedTuple):
    """Where a stretch is in the source.

    On a page, each word has an origin with its own `box`. Words whose boxes share a whole edge make one location, so a
    reader lets a word's box reach to the next word of its line.
    """

    start: int
    end: int
    place: Place
    box: Box | None = None


class Annotation(NamedTuple):
    """A tracked change, comment or note, on the stretch that it is about. It may be empty, and overlap another."""

    start: int
    end: int
    kind: Literal["insertion", "deletion", "comment", "footnote"]
    text: str
    author: str | None


class Picture(NamedTuple):
    """An empty span where a picture stands that was not read."""

    start: int
    end: int
    name: str  # its key in `Document.images`, such as a part's name
    place: Place | None = None


class Scan(NamedTuple):
    """A stretch whose text the converter is to give, from a PDF that is made for it. It may be empty."""

    start: int
    end: int
    name: str  # its key in `Document.images`
    place: Place
    level: int = 0  # of the heading that its own headings go under
    pages: Sequence[int] = ()  # of that PDF, from 1, once it is made


class Image(NamedTuple):
    """What a scan or a picture shows: an image file, or one page of a PDF."""

    data: bytes
    index_in_pdf: int | None = None


_Structure = Span | Heading | Table | MergedCell | ListItem | Note | Caption | Name | Unbreakable
AnySpan = _Structure | Origin | Annotation | Picture | Scan

# Each kind of span, and the field of `Document` that lists it.
KINDS: dict[type[AnySpan], str] = {
    Heading: "headings",
    Table: "tables",
    Span: "code_blocks",
    MergedCell: "merged_cells",
    ListItem: "list_items",
    Note: "notes",
    Caption: "captions",
    Name: "names",
    Unbreakable: "unbreakable",
    Origin: "origins",
    Annotation: "annotations",
    Picture: "pictures",
    Scan: "scans",
}
MAY_BE_EMPTY = (Annotation, Picture, Scan)  # a span of another kind goes when its text does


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
    merged_cells: list[MergedCell] = field(default_factory=list)
    list_items: list[ListItem] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    unbreakable: list[Unbreakable] = field(default_factory=list)
    origins: list[Origin] = field(default_factory=list)
    annotations: list[Annotation] = field(default_factory=list)
    pictures: list[Picture] = field(default_factory=list)
    captions: list[Caption] = field(default_factory=list)
    names: list[Name] = field(default_factory=list)
    scans: list[Scan] = field(default_factory=list)
    # For the converter, by a picture's name or a scanned page's number. They are never stored.
    images: dict[str, Image] = field(default_factory=dict)


def spans_of(document: Document) -> Iterator[AnySpan]:
    """Those of every kind."""
    for name in KINDS.values():
        yield from getattr(document, name)


def shifted(span: AnySpan, by: int) -> AnySpan:
    if isinstance(span, Table):
        return Table(span.start + by, span.end + by, span.body + by)
    return respanned(span, span.start + by, span.end + by)


def respanned(span: AnySpan, start: int, end: int) -> AnySpan:
    return tuple.__new__(type(span), (start, end, *span[2:]))  # as `_replace`, which is too slow for every word
