"""Find a page's tables from its lines of text and its rules, and put each in the place of the words that it holds.

Lines are cut into `phrases`, so a cell is made of the page's own words and none is lost or doubled. Rules that are
drawn say more than alignment does, so each `grid` is read first, and `aligned` searches what is left. Both find
unruled `columns` and `rows` in the same way, and turn `lookalikes` down. `joining` joins parts on several pages.
"""

from collections import Counter
from collections.abc import Iterator

from splitter.readers.pdf.model import THIN, Block, Edges, Page, Table
from splitter.readers.pdf.tables import aligned, lookalikes, rulings
from splitter.readers.pdf.tables.draft import Draft, put
from splitter.readers.pdf.tables.grid import Grid
from splitter.readers.pdf.tables.phrases import Phrase, phrases, whole
from splitter.readers.pdf.tables.rows import is_titles

TURNED = 10  # lines that are turned one way: fewer are labels


def place(page: Page, before: Block | None) -> None:
    """One line then stands in for each table. `before` is the last block of the page before."""
    counts = Counter(line.angle for line in page.lines if line.angle % 90 == 0)
    for rank, (angle, count) in enumerate(counts.most_common()):
        if not rank or not angle or count >= TURNED:
            _place_at(angle, page, before if isinstance(before, Table) else None)


def _place_at(angle: int, page: Page, before: Table | None) -> None:
    rules = rulings.rules([_turned(rule, 0, angle, page) for rule in page.rules] if angle else page.rules)
    short = []  # these may be only the header of a table whose other rows have no grid
    for grid in sorted(map(Grid, rulings.grids(rules)), key=lambda grid: grid.edges.right - grid.edges.left):
        if draft := _read(grid, angle, page, before):
            if len(draft.rows) == 1 or (len(draft.rows) <= draft.header_rows + 1 and all(map(is_titles, draft.rows))):
                short.append(grid)
            else:
                put([draft], angle, page)
    lines = [line for line in page.lines if line.angle == angle]
    running = [line for line in page.running if line.angle == angle and line.gaps]
    shaded = [] if angle else rulings.of_shading(page.shading)
    found = aligned.tables(lines, running, rules.horizontal + shaded)
    put([draft for draft in found if not any(_is_within(draft, grid.edges) for grid in short)], angle, page)
    for grid in short:
        if draft := _read(grid, angle, page, before):
            put([draft], angle, page)


def _is_within(draft: Draft, grid: Edges) -> bool:
    """Whether it ends in the grid."""
    left, _, right, bottom = draft.edges
    return left < grid.right and grid.left < right and grid.top < bottom < grid.bottom + THIN


def _read(grid: Grid, angle: int, page: Page, before: Table | None) -> Draft | None:
    """The rest of a row from the page before may be all that a grid holds, and so look like a frame."""
    draft = grid.table(list(_phrases_on(grid.edges, angle, page)))
    if draft is None or lookalikes.is_ruled_table(draft):
        return draft
    if before is None or not len(before.margins) == len(draft.margins) > 1:
        return None
    shifts = [margin - other for margin, other in zip(draft.margins, before.margins, strict=True)]
    return draft if max(shifts) - min(shifts) < THIN else None


def _phrases_on(edges: Edges, angle: int, page: Page) -> Iterator[Phrase]:
    """Those at its height. A title that is turned, and a form's value, are each in the cell where they start."""
    for line in page.running + page.lines:
        if line.table or line.angle % 90:
            continue
        if line.angle == angle:
            if edges.top < (line.top + line.bottom) / 2 < edges.bottom and line.left < edges.right:
                yield from phrases(line)
        else:
            for phrase in phrases(line):
                box = _turned(Edges(phrase.left, phrase.top, phrase.right, phrase.bottom), line.angle, angle, page)
                phrase.left, phrase.top, phrase.right, phrase.bottom = box
                if edges.top < phrase.middle < edges.bottom:
                    yield phrase
    for value in map(whole, [] if angle else page.fields):
        value.left = value.right = value.left + THIN
        if edges.top < value.middle < edges.bottom:
            yield value


def _turned(box: Edges, source: int, target: int, page: Page) -> Edges:
    """From the frame of text at one angle to that of text at another."""
    width, height = (page.height, page.width) if source % 180 else (page.width, page.height)
    for _ in range((target - source) % 360 // 90):
        box = Edges(box.top, width - box.right, box.bottom, width - box.left)
        width, height = height, width
    return box
