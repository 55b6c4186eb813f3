"""A page as the PDF reader sees it. Lengths are in points, from the top left corner; an em is a font's size."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

SIZE_TOLERANCE = 0.08  # fonts that differ by less than this share look alike
CONTINUED = -1  # the level of a heading's second and later lines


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


class Word(NamedTuple):
    text: str
    left: float
    right: float
    middle: float  # its height on the page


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
    level: int = 0  # in the outline, if a bookmark names this line
    table: "Table | None" = None  # one line stands in for a table while the page is put in order

    @property
    def width(self) -> float:
        return self.right - self.left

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
            self.top, self.bottom = other.top, other.bottom
            self.style = Style(other.style.size, self.style.bold and other.style.bold)
        shift = len(self.text) + len(separator)
        if other.left - self.right > self.style.size:
            self.gaps += (Gap(len(self.text), self.right, other.left),)
        self.gaps += tuple(gap._replace(offset=gap.offset + shift) for gap in other.gaps)
        self.text += separator + other.text
        self.right = max(self.right, other.right)


@dataclass(slots=True, eq=False)
class Table:
    rows: list[list[str]]
    left: float
    top: float
    right: float
    bottom: float


@dataclass(slots=True)
class Page:
    width: float
    height: float
    lines: list[Line]  # in the order in which the file draws them
    fields: list[Line] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    scanned: bool = False
    garbled: bool = False  # in part

    def within(self, table: Table, lines: list[Line]) -> list[Line]:
        """Those of the lines whose middle is on the table."""
        return [line for line in lines if not line.table and self._is_on(table, line)]

    def _is_on(self, table: Table, line: Line) -> bool:
        x, y = (line.left + line.right) / 2, (line.top + line.bottom) / 2
        shown = {0: (x, y), 90: (self.width - y, x), 180: (self.width - x, self.height - y), 270: (y, self.height - x)}
        if line.angle not in shown:
            return False
        x, y = shown[line.angle]
        return table.left <= x <= table.right and table.top <= y <= table.bottom


@dataclass(slots=True, eq=False)
class Paragraph:
    passages: list[list[Line]]  # each is one line of text, wrapped at the margin
    level: int = 0  # above 0 for a heading
    unfinished: bool = False  # its last line reaches the margin in mid-sentence

    @property
    def first(self) -> Line:
        return self.passages[0][0]

    @property
    def last(self) -> Line:
        return self.passages[-1][-1]


Block = Paragraph | Table


def body_style(lines: Iterable[Line]) -> Style:
    """The style of most of the text."""
    counts: Counter[Style] = Counter()
    for line in lines:
        if not line.table:
            counts[line.style] += len(line.text)
    return max(counts, key=counts.__getitem__, default=Style(10, False))
