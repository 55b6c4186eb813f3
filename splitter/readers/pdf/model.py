"""A page as the PDF reader sees it. Lengths are in points, from the top left corner; an em is a font's size."""

import re
from array import array
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from operator import itemgetter
from typing import NamedTuple

from splitter.document.blocks import Passage, Text
from splitter.document.model import AnySpan, Box, Picture, shifted

SIZE_TOLERANCE = 0.08  # fonts that differ by less than this share look alike
ASCENT = 0.8  # of an em. Fonts' own figures are often wrong.
COLUMN = 10  # ems: the narrowest column of text
THIN = 3  # points: a filled shape no thicker than this is a rule, and rules closer than this are one
CONTINUED = -1  # the level of a heading's second and later lines

_BOLD = re.compile(rb"(?i)bold|black|heavy|demi|medi\b|simhei|heiti|(?:cm|sf|ec)(?:ss)?bx|[-,]bd?$")

Colour = tuple[int, int, int]  # red, green and blue up to 255, as they look on white paper
Point = tuple[float, float]


class Style(NamedTuple):
    size: float
    bold: bool

    def larger_than(self, other: "Style") -> bool:
        return self.size > other.size * (1 + SIZE_TOLERANCE)

    def same_size(self, other: "Style") -> bool:
        return not self.larger_than(other) and not other.larger_than(self)


class Gap(NamedTuple):
    """A space inside a line that is too wide to be one between words."""

    offset: int  # of the space in the line's text
    left: float
    right: float


class Edges(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def between(cls, a: Point, b: Point) -> "Edges":
        (x0, y0), (x1, y1) = a, b
        return cls(min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1))

    def is_thin(self, limit: float = THIN) -> bool:
        return self.right - self.left <= limit or self.bottom - self.top <= limit


class Word(NamedTuple):
    text: str
    left: float
    right: float


@dataclass(slots=True, eq=False)
class Line:
    """Its edges are measured with the page turned so that the line is upright."""

    text: str
    left: float
    top: float
    right: float
    bottom: float
    style: Style
    angle: int = 0  # clockwise, as the page is shown
    gaps: tuple[Gap, ...] = ()
    edges: "array[float]" = field(default_factory=lambda: array("f"))  # the left and the right of each word
    origins: Sequence[AnySpan] = ()  # of its words, if they are wanted, at offsets in its text
    colour: Colour = (0, 0, 0)
    bulleted: bool = False  # by a shape, which is not in its text
    kept: bool = False  # even if it recurs as a running header does
    footnote: bool = False
    level: int = 0  # in the outline, if a bookmark names this line
    table: "Table | None" = None  # one line stands in for a table while the page is put in order

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def baseline(self) -> float:
        return self.top + ASCENT * self.style.size

    @property
    def words(self) -> list[Word]:
        """Made on each call: a long document's words would take several times the memory of its lines."""
        return list(map(Word, self.text.split(" "), self.edges[::2], self.edges[1::2]))

    @property
    def located(self) -> Text:
        return Passage(self.text, self.origins) if self.origins else self.text

    @property
    def has_columns(self) -> bool:
        """Whether it is a row of a form or a table. The gap after a hanging number does not count."""
        em = self.style.size
        return any(gap.right - gap.left > 2 * em and gap.left - self.left > 5 * em for gap in self.gaps)

    def shares_row(self, other: "Line") -> bool:
        overlap = min(self.bottom, other.bottom) - max(self.top, other.top)
        return self.angle == other.angle and overlap > 0.4 * min(self.style.size, other.style.size)

    def extend(self, other: "Line", separator: str = " ") -> None:
        """Add a piece that stands to the right. The longer of the two sets the style."""
        if len(other.text) > len(self.text):
            self.top, self.bottom, self.colour = other.top, other.bottom, other.colour
            self.style = Style(other.style.size, self.style.bold and other.style.bold)
        shift = len(self.text) + len(separator)
        if other.left - self.right > self.style.size:
            self.gaps += (Gap(len(self.text), self.right, other.left),)
        self.gaps += tuple(gap._replace(offset=gap.offset + shift) for gap in other.gaps)
        self.edges = self.edges + other.edges if separator else self.edges[:-1] + other.edges[1:]
        if other.origins:
            self.origins = [*self.origins, *(shifted(origin, shift) for origin in other.origins)]
        self.kept |= other.kept
        self.text += separator + other.text
        self.right = max(self.right, other.right)

    def insert(self, index: int, other: "Line") -> None:
        """Put another line's words before the word at this index. The line's own edges stay."""
        words = self.text.split(" ")
        at, added = sum(map(len, words[:index])) + index, len(other.text) + 1
        self.text = " ".join([*words[:index], other.text, *words[index:]])
        self.edges = self.edges[: 2 * index] + other.edges + self.edges[2 * index :]
        self.gaps = tuple(gap._replace(offset=gap.offset + added) if gap.offset >= at - 1 else gap for gap in self.gaps)
        moved = [shifted(origin, added) if origin.start >= at else origin for origin in self.origins]
        self.origins = sorted([*moved, *(shifted(origin, at) for origin in other.origins)], key=itemgetter(0))

    def part(self, first: int, end: int | None = None) -> "Line":
        """A line of its words from `first` up to `end`, which count as in a slice."""
        words = self.text.split(" ")
        first, end, _ = slice(first, end).indices(len(words))
        text, edges = " ".join(words[first:end]), self.edges[2 * first : 2 * end]
        start = sum(map(len, words[:first])) + first
        stop = start + len(text)
        gaps = tuple(gap._replace(offset=gap.offset - start) for gap in self.gaps if start <= gap.offset < stop)
        origins = [shifted(origin, -start) for origin in self.origins if start <= origin.start < stop]
        return replace(self, text=text, left=min(edges), right=max(edges), gaps=gaps, edges=edges, origins=origins)

    def cut(self, gap: Gap) -> tuple["Line", "Line"]:
        words = self.text.count(" ", 0, gap.offset + 1)
        return self.part(0, words), self.part(words)


@dataclass(slots=True, eq=False)
class Table:
    rows: list[list[list[Line]]]  # a cell is the pieces of the page's lines that stand in it
    left: float
    top: float
    right: float
    bottom: float
    margins: list[float]  # where the text of each column must wrap
    header_rows: int = 1


class Bookmark(NamedTuple):
    title: str  # only its letters and digits
    level: int


class Figure(NamedTuple):
    """A raster picture, and its edges on the page as that is shown."""

    picture: Picture
    box: Box


@dataclass(slots=True)
class Page:
    width: float
    height: float
    lines: list[Line]  # in the order in which the file draws them
    fields: list[Line] = field(default_factory=list)
    rules: list[Edges] = field(default_factory=list)  # its straight lines, as the page is shown
    shading: list[Edges] = field(default_factory=list)  # its filled boxes
    running: list[Line] = field(default_factory=list)  # dropped as headers or footers, unless a table takes them
    figures: list[Figure] = field(default_factory=list)
    bookmarks: list[Bookmark] = field(default_factory=list)
    scanned: bool = False
    garbled: bool = False  # in part


@dataclass(slots=True, eq=False)
class Paragraph:
    passages: list[list[Line]]  # each is one line of text, wrapped at the margin
    level: int = 0  # above 0 for a heading
    unfinished: bool = False  # its last line reaches the margin in mid-sentence

    @property
    def lines(self) -> list[Line]:
        return [line for passage in self.passages for line in passage]

    @property
    def first(self) -> Line:
        return self.passages[0][0]

    @property
    def last(self) -> Line:
        return self.passages[-1][-1]


Block = Paragraph | Table


@lru_cache(maxsize=256)
def names_bold(font: bytes) -> bool:
    return bool(_BOLD.search(font))


@lru_cache(maxsize=256)
def on_white(red: int, green: int, blue: int, alpha: int) -> Colour:
    red, green, blue = (255 - (255 - channel) * alpha // 255 for channel in (red, green, blue))
    return red, green, blue


def body_style(lines: Iterable[Line]) -> Style:
    """The style of most of the text."""
    counts: Counter[Style] = Counter()
    for line in lines:
        if not line.table:
            counts[line.style] += len(line.text)
    return max(counts, key=counts.__getitem__, default=Style(10, False))
