"""Read a table by the rules that are drawn around its cells, and supply those that it leaves out."""

from collections import Counter, defaultdict
from itertools import pairwise, product

from splitter.readers.pdf.characters import is_wide
from splitter.readers.pdf.model import THIN, Edges
from splitter.readers.pdf.tables import rows
from splitter.readers.pdf.tables.axis import Axis
from splitter.readers.pdf.tables.blocks import is_caption
from splitter.readers.pdf.tables.columns import Columns
from splitter.readers.pdf.tables.draft import Draft
from splitter.readers.pdf.tables.phrases import Cell, Phrase, Row, flat, is_sentence, levels
from splitter.readers.pdf.tables.rulings import Rules

MAX_CELLS = 20_000  # on one page: a finer grid is graph paper or hatching
FILLED = 0.25  # the least share of cells with text: a chart's grid has fewer
CROSSED = 0.1  # the greatest share of phrases that run over a rule: a chart's labels do
SEVERAL = 3  # rows that show a pattern

Place = tuple[int, int]  # a row and a column


class Grid:
    """Rows and columns, and the borders between their cells. Cells with no border between them are merged."""

    def __init__(self, rules: Rules) -> None:
        self._across, self._down = Axis(rules.horizontal, rules.vertical), Axis(rules.vertical, rules.horizontal)
        self.edges = Edges(self._down.edges[0], self._across.edges[0], self._down.edges[-1], self._across.edges[-1])

    def table(self, found: list[Phrase]) -> Draft | None:
        """A merged cell's text stands once, at its top left. None if the rules do not make cells of the phrases."""
        down = self._down
        if not 2 <= len(self._across) * len(down) <= MAX_CELLS:
            return None
        found = [part for phrase in found for part in self._cut(phrase) if 0 <= down.find(part.centre) < len(down)]
        if not found or sum(map(self._crosses_rule, found)) > CROSSED * len(found):
            return None
        if len(down) == 1 and any(len(level) > 1 for level in levels(found)):
            return None  # a box with no rules down it: its text's alignment says more
        self._add_columns(found)
        if len(self._across) * len(down) > MAX_CELLS:
            return None
        owners = self._owners(found)
        bands = self._bands(found, owners)
        if sum(bool(cell) for band in bands for cell in band) < FILLED * len(set(owners.values())) and len(bands) > 1:
            return None
        return self._draft(bands, owners)

    def _bands(self, found: list[Phrase], owners: dict[Place, Place]) -> list[Row]:
        """What stands between each two horizontal rules."""
        bands: list[Row] = [[[] for _ in range(len(self._down))] for _ in range(len(self._across))]
        for phrase in found:
            row, column = owners[self._place(phrase)]
            bands[row][column].append(phrase)
        return [[_in_order(cell) for cell in band] for band in bands]

    def _draft(self, bands: list[Row], owners: dict[Place, Place]) -> Draft | None:
        """Without a caption or a note that is inside the frame, nor the slits between double rules."""
        first, end = _is_caption(bands[0]), len(bands) - _is_caption(bands[-1])
        heights, sides = self._across.edges, self._down.edges
        widths = [right - left - 2 * THIN for left, right in pairwise(sides)]
        total = sum(len(cell) for band in bands for cell in band)
        split = [row for band in bands[first:end] if any(band) for row in _unruled_rows(band, widths, total)]
        if not split:
            return None
        used = [column for column, width in enumerate(widths) if width > 2 * THIN or any(row[column] for row in split)]
        return Draft(
            [[row[column] for column in used] for row in split],
            self.edges._replace(top=heights[first], bottom=heights[end]),
            [sides[column + 1] - THIN for column in used],
            _header_rows(bands, first, owners),
        )

    def _place(self, phrase: Phrase) -> Place:
        """A long phrase is in the cell where it starts."""
        start = max(self.edges.left, min(phrase.centre, phrase.left + 2 * phrase.em))
        return self._across.find(phrase.middle), self._down.find(start)

    def _cut(self, phrase: Phrase) -> list[Phrase]:
        down, middle = self._down, phrase.middle
        if not down.is_drawn(phrase.left + THIN, phrase.right - THIN, middle):
            return [phrase]
        return phrase.cut(lambda _, left, right, __: down.is_drawn(left - THIN / 2, right + THIN / 2, middle))

    def _crosses_rule(self, phrase: Phrase) -> bool:
        return self._down.is_drawn(phrase.left + THIN, phrase.right - THIN, phrase.middle)

    def _add_columns(self, found: list[Phrase]) -> None:
        """Rules may part only groups of columns. A gutter with figures beside it on most levels is an edge too."""
        held = defaultdict(list)
        for phrase in found:
            if (column := self._down.find(phrase.left + THIN)) == self._down.find(phrase.right - THIN):
                held[column].append(phrase)
        for phrases in held.values():
            stacked = levels(phrases)
            parted = [level for level in stacked if len(level) > 1 and level[-1].is_figure]
            if len(parted) >= max(SEVERAL, len(stacked) / 2):
                columns = Columns(stacked)
                for right, left in zip(columns.rights, columns.lefts[1:], strict=False):
                    self._down.add((right + left) / 2)

    def _lefts(self, cells: dict[Place, list[Phrase]]) -> set[Place]:
        """The cells with a border on their left, which is drawn or plain to see.

        It is plain where no text runs over the edge, and a level has phrases on both its sides. An edge that is plain
        on several levels, such as one that is drawn only in the header, parts every row that has no text over it.
        """
        lefts = {(row, column) for column, row in self._down.borders(self._across)}
        overrun: Counter[Place] = Counter()
        for (row, _), cell in cells.items():
            for phrase in cell:
                first, last = self._down.find(phrase.left + 1), self._down.find(phrase.right - 1)
                overrun.update((row, column) for column in range(first + 1, last + 1))
        for column in range(1, len(self._down)):
            plain = {
                (row, column): _side_by_side(cells.get((row, column - 1), []), cells.get((row, column), []))
                for row in range(len(self._across))
                if (row, column) not in lefts
            }
            clear = {place: count for place, count in plain.items() if count >= SEVERAL * overrun[place]}
            lefts.update(place for place, count in clear.items() if count or sum(clear.values()) >= SEVERAL)
        return lefts

    def _tops(self, cells: dict[Place, list[Phrase]]) -> set[Place]:
        """The cells with a border above. A rule may leave out a column that has an entry for each row all the same."""
        tops = self._across.borders(self._down)
        for column in range(len(self._down)):
            undrawn = [row for row in range(1, len(self._across)) if (row, column) not in tops]
            pairs = {row: (cells.get((row - 1, column)), cells.get((row, column))) for row in undrawn}
            entries = [row for row, (a, b) in pairs.items() if a and b and _is_entry(b[0]) and _is_entry(a[0])]
            if len(entries) >= max(SEVERAL, 0.7 * len(undrawn)):
                tops.update((row, column) for row in undrawn)
        return tops

    def _owners(self, found: list[Phrase]) -> dict[Place, Place]:
        """For each cell, the top left one of those that it is merged with."""
        cells: defaultdict[Place, Cell] = defaultdict(list)
        for phrase in found:
            cells[self._place(phrase)].append(phrase)
        tops, lefts = self._tops(cells), self._lefts(cells)
        owners: dict[Place, Place] = {}
        for place in product(range(len(self._across)), range(len(self._down))):
            row, column = place
            if column and place not in lefts:
                owners[place] = owners[row, column - 1]
            elif row and place not in tops:
                owners[place] = owners[row - 1, column]
            else:
                owners[place] = place
        return owners


def _in_order(cell: Cell) -> Cell:
    """From the top down. Text that is turned stays as it is drawn, and so do columns of sentences."""
    if len(cell) < 2 or any(phrase.top != phrase.line.top for phrase in cell):
        return cell
    stacked = levels(cell)
    beside = sum(level[0].line is not level[-1].line and is_sentence(level[-1].text) for level in stacked)
    return cell if beside >= SEVERAL else list(flat(stacked))


def _side_by_side(before: Cell, after: Cell) -> int:
    """How many levels have a phrase in each. Chinese characters that are spread out are one title."""
    if not before or not after or all(len(phrase.text) == 1 and is_wide(phrase.text) for phrase in after):
        return 0
    return min(len(before), len(after), sum(len(level) > 1 for level in levels(before + after)))


def _is_caption(band: Row) -> bool:
    return bool(band[0]) and not any(band[1:]) and is_caption(band[0][:1])


def _is_entry(phrase: Phrase) -> bool:
    return phrase.text[0].isupper() or phrase.is_figure


def _unruled_rows(band: Row, widths: list[float], total: int) -> list[Row]:
    """Accounts have no rule between their entries, and some tables have none in their whole body."""
    count = sum(map(len, band))
    if sum(len(cell) > 1 for cell in band) < 2:
        return [band]
    stacked = any(map(rows.is_stack, band))
    if not stacked and 3 * count < 2 * total:
        return [band]
    column = {phrase: index for index, cell in enumerate(band) for phrase in cell}
    stack = [[[p for p in level if column[p] == i] for i in range(len(band))] for level in levels(flat(band))]
    split = rows.gathered(stack, widths)
    complete = sum(sum(map(bool, row)) > max(1, len(band) / 2) for row in split)
    return split if stacked or complete >= max(SEVERAL, 0.8 * len(split)) else [band]


def _header_rows(bands: list[Row], first: int, owners: dict[Place, Place]) -> int:
    """A cell that spans columns is a title, or heads those in the next row, which is then part of the header too."""
    count = 1
    for row, (band, below) in enumerate(pairwise(bands[first : first + SEVERAL]), first):
        spanned = [column for column in range(1, len(band)) if owners[row, column] == owners[row, column - 1]]
        if not any(band) or not any(below[column] for column in spanned) or not rows.is_titles(below):
            break
        count += 1
    return count
