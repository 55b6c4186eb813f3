"""Read the header of a table that has no grid. Its titles wrap, and some stand over several columns."""

from itertools import product, zip_longest

from splitter.readers.pdf.tables.columns import Columns
from splitter.readers.pdf.tables.phrases import Level, Phrase, Row, blank
from splitter.readers.pdf.tables.rows import is_titles
from splitter.readers.pdf.tables.rulings import Horizontals

MAX_LEVELS = 10
CENTRED = 0.6  # ems by which a title may be off the middle of its columns
LOOSE = 0.8  # ems of blank that part two titles

_WIDENINGS = sorted(product(range(4), repeat=2), key=sum)  # columns added on the left and on the right, fewest first


def depth(levels: list[Level], ruled: list[bool], columns: Columns) -> int:
    """How many levels it has: those above the first rule, or else those above the first figures. 0 if neither tells.

    `ruled` says of each level but the last whether a rule runs under it.
    """
    placed = [columns.row(level) for level in levels[: MAX_LEVELS + 1]]
    figures = next((index for index, row in enumerate(placed) if not is_titles(row)), len(placed))
    for count in (index + 1 for index, rule in enumerate(ruled[:MAX_LEVELS]) if rule):
        named = {column for row in placed[:count] for column, cell in enumerate(row) if cell}
        entries = sum(bool(row[0]) for row in placed[figures:count])
        if len(named) >= len(columns) - 1 and entries <= 1 and sum(map(all, placed[:count])) <= 3:
            return count
    if figures == len(placed):
        return 0
    while figures and not any(placed[figures - 1][1:]):  # a label over the first rows
        figures -= 1
    return figures if sum(map(all, placed[:figures])) <= 2 else 0


def rows(levels: list[Level], columns: Columns, rules: Horizontals) -> list[Row]:
    """A phrase goes on with the title above it if both span the same columns. Else it starts one in the next row.

              Boxes of nails
    Year      Sold in   Kept      gives     | Year | Boxes of nails |      |
              shops                         |      | Sold in shops  | Kept |
    """
    found: list[Row] = []
    lowest: dict[int, tuple[int, range]] = {}  # for each column, the row and the span of the last title over it
    for level, below in zip_longest(levels, levels[1:]):
        for phrase in level:
            span = _span(phrase, level, below, columns, rules) if below else columns.span(phrase)
            above = [lowest[column] for column in span if column in lowest]
            row, spanned = max(above, key=lambda title: title[0], default=(-1, span))
            if above and _wraps(found[row][spanned.start][-1], phrase, spanned == span, level, rules):
                span = spanned
            else:
                row += 1
            if row == len(found):
                found.append([[] for _ in range(len(columns))])
            found[row][span.start].append(phrase)
            lowest.update(dict.fromkeys(span, (row, span)))
    return found


def _wraps(above: Phrase, phrase: Phrase, same_span: bool, level: Level, rules: Horizontals) -> bool:
    if blank([above], [phrase]) > LOOSE or rules.across(above.middle, phrase.middle, phrase.left, phrase.right):
        return False
    under = [other for other in level if other.left < above.right and above.left < other.right]
    return same_span or (under == [phrase] and abs(above.centre - phrase.centre) < 1 and len(level) < 4)


def _span(phrase: Phrase, level: Level, below: Level, columns: Columns, rules: Horizontals) -> range:
    """The columns that a title stands for: those of a rule under it alone, or else those that it is centred over."""
    span, ends = columns.span(phrase), list(zip(columns.lefts, columns.rights, strict=True))
    for rule in rules.between(phrase.middle, max(below[0].middle, phrase.bottom + phrase.em / 2)):
        if [other for other in level if rule.start < other.centre < rule.end] == [phrase]:
            under = [column for column, edges in enumerate(ends) if rule.cover(*edges) > 0.5]
            if 0 < len(under) < len(columns) and under[0] <= span.start <= under[-1]:
                return range(under[0], under[-1] + 1)
    left, right = ends[span[0]][0], ends[span[-1]][1]
    if len(span) == 1 and min(abs(phrase.left - left), abs(phrase.right - right)) < 1:
        return span
    taken = {0} | {column for other in level if other is not phrase for column in columns.span(other)}
    for start, end in ((span[0] - a, span[-1] + b) for a, b in _WIDENINGS):
        free = start >= 0 and end < len(ends) and taken.isdisjoint(set(range(start, end + 1)) - set(span))
        if free and abs((ends[start][0] + ends[end][1]) / 2 - phrase.centre) < CENTRED * phrase.em:
            return range(start, end + 1)
    return span
