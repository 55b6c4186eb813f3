"""A table while its cells are still phrases of the page's lines, and how it takes their place."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from splitter.readers.pdf.model import Edges, Line, Page, Table
from splitter.readers.pdf.tables.phrases import Cell, Phrase, Row, flat


@dataclass(slots=True)
class Draft:
    rows: list[Row]
    edges: Edges
    margins: list[float]
    header_rows: int = 1
    typed_rules: Sequence[Phrase] = ()  # rows of dashes, which the table stands in for too

    @property
    def phrases(self) -> list[Phrase]:
        return [*self.typed_rules, *flat(cell for row in self.rows for cell in row)]


def put(drafts: list[Draft], angle: int, page: Page) -> None:
    """Put one line for each table in the place of its words.

    A table that is mostly running lines is a boxed page header, and is left out with them.
    """
    taken: defaultdict[Line, list[Phrase]] = defaultdict(list)
    stand_ins: defaultdict[Line, list[Line]] = defaultdict(list)  # before the first line of each table
    for draft in drafts:
        held = {phrase.line for phrase in draft.phrases}
        own = [line for line in page.lines if line in held]
        if len(own) > len(held.intersection(page.running)):
            cells = [[_lines(cell) for cell in row] for row in draft.rows]
            table = Table(cells, *draft.edges, draft.margins, draft.header_rows)
            stand_ins[own[0]].append(Line("", *draft.edges, own[0].style, angle, table=table))
            for phrase in draft.phrases:
                taken[phrase.line].append(phrase)
    if taken:
        page.lines = [
            piece
            for line in page.lines
            for piece in (stand_ins[line] + _rest(line, taken[line]) if line in taken else [line])
        ]
        page.running = [piece for line in page.running for piece in _rest(line, taken[line])]
        page.fields = [value for value in page.fields if value not in taken]


def _lines(cell: Cell) -> list[Line]:
    """Phrases that follow one another in a line are one piece of it."""
    pieces: list[tuple[Line, int, int]] = []
    for phrase in cell:
        follows = pieces and pieces[-1][0] is phrase.line and pieces[-1][2] == phrase.first
        pieces.append((phrase.line, pieces.pop()[1] if follows else phrase.first, phrase.end))
    return [line.part(first, end) if first or end <= line.text.count(" ") else line for line, first, end in pieces]


def _rest(line: Line, taken: list[Phrase]) -> list[Line]:
    """The pieces of a line that are beside a table."""
    taken = sorted(taken, key=lambda phrase: phrase.first)
    starts = [0, *(phrase.end for phrase in taken)]
    ends = [*(phrase.first for phrase in taken), line.text.count(" ") + 1]
    return [line.part(start, end) for start, end in zip(starts, ends, strict=True) if start < end]
