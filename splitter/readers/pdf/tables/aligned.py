"""Find the tables that have no grid, by how their text lines up.

A block of levels is narrowed down until what is left is a table or nothing. Its columns are found first. A level that
does not keep to them, such as a sentence, cuts the block in two, as does the gutter between two tables, and each part
is looked at afresh. What stays whole gets its header and its rows, and must then not be a list, a form or a chart.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from splitter.readers.pdf.marks import ENDS_CLAUSE, LABEL
from splitter.readers.pdf.model import Edges, Line
from splitter.readers.pdf.tables import blocks, headers, lookalikes, rows
from splitter.readers.pdf.tables.columns import Columns
from splitter.readers.pdf.tables.draft import Draft
from splitter.readers.pdf.tables.phrases import Level, Phrase, Row, blank, flat, phrases
from splitter.readers.pdf.tables.rulings import Horizontals, Rule

NEAR = 1.3  # ems of blank between a table and a line that belongs to it
MAX_LABELS = 3  # levels in a row that have only a label
MAX_PHRASES = 10_000  # more make a map
MAX_CUTS = 12  # one inside another, which bounds the time that a page can take

_TYPED_RULE = re.compile(r"[-=_─]{3}[-=_─ ]*")


def tables(lines: list[Line], running: list[Line], drawn: list[Rule]) -> Iterator[Draft]:
    """`drawn` are the horizontal rules. `running` lines were taken for page headers, and may be a table's own."""
    typed = {line: phrases(line) for line in lines if _TYPED_RULE.fullmatch(line.text) and "_" not in line.text}
    rules = Horizontals(drawn + [Rule(dashes.middle, dashes.left, dashes.right) for dashes in flat(typed.values())])
    for stretch in blocks.between_paragraphs([line for line in lines if line not in typed], rules):
        if len(stretch) > 1:
            found = list(flat(map(phrases, stretch + running)))
            for draft in _search(found, rules, MAX_CUTS) if len(found) <= MAX_PHRASES else ():
                draft.typed_rules = [dashes for dashes in flat(typed.values()) if _is_on(dashes, draft.edges)]
                taken = {phrase.line for phrase in draft.phrases}
                running = [line for line in running if line not in taken]
                yield draft


def _is_on(phrase: Phrase, edges: Edges) -> bool:
    reach = NEAR * phrase.em
    return edges.left < phrase.centre < edges.right and edges.top - reach < phrase.middle < edges.bottom + reach


def _search(found: list[Phrase], rules: Horizontals, cuts: int) -> Iterator[Draft]:
    for block in blocks.stacked(found, rules):
        yield from _narrow(block, rules, cuts)


def _narrow(block: list[Level], rules: Horizontals, cuts: int) -> Iterator[Draft]:
    if not cuts or sum(len(level) > 1 for level in block) < 2:
        return
    if len(columns := Columns(block)) < 2:
        for part in blocks.between_sentences(block):
            yield from _narrow(part, rules, cuts - 1) if len(part) < len(block) else ()
        return
    candidate = _Candidate(block, columns, rules)
    if breaks := candidate.breaks():
        for start, end in pairwise([-1, *breaks, len(block)]):
            yield from _narrow(block[start + 1 : end], rules, cuts - 1)
    elif (gutter := candidate.divide()) is not None:
        yield from _search([phrase for phrase in flat(block) if phrase.centre < gutter], rules, cuts - 1)
        yield from _search([phrase for phrase in flat(block) if phrase.centre >= gutter], rules, cuts - 1)
    elif draft := _read(candidate.levels(), rules):
        yield draft


class _Candidate:
    """A block and its columns. Its core runs from the first to the last level that has several phrases."""

    def __init__(self, block: list[Level], columns: Columns, rules: Horizontals) -> None:
        self._block = [columns.parted(level) for level in block]
        self._columns, self._rules = columns, rules
        self._left, self._right = columns.lefts[0], columns.rights[-1]
        parted = [index for index, level in enumerate(block) if len(level) > 1]
        self._first, self._last = parted[0], parted[-1]

    def breaks(self) -> list[int]:
        """The levels of the core that are no part of a table."""
        found = {index for index in range(self._first, self._last + 1) if self._interrupts(index)}
        figures = (index for index, level in enumerate(self._block) if len(level) > 1 and level[-1].is_figure)
        found.update(filter(self._is_foreign, range(next(figures, self._last) + 2, self._last + 1)))
        if self._is_stray(self._first, self._first + 1) and not self._is_ruled_above(self._block[self._first]):
            found.add(self._first)
        if self._is_stray(self._last, self._last - 1) and not self._is_ruled_below(self._block[self._last]):
            found.add(self._last)
        return sorted(found)

    def divide(self) -> float | None:
        """The gutter between two tables that stand side by side.

        No rule crosses it, and each side has rules of its own, is drawn by itself, or has the other's header.
        """
        core, columns = self._block[self._first : self._last + 1], self._columns
        em = core[0][0].em
        near = self._rules.between(core[0][0].top - 2 * em, core[-1][0].bottom + em)
        titles = [[phrase.text for phrase in cell] for cell in columns.row(core[0])]
        lines = {phrase.line for phrase in flat(core) if phrase.line.gaps}
        for column in range(2, len(columns) - 1):
            left, right = columns.rights[column - 1], columns.lefts[column]
            middle = (left + right) / 2
            if any(rule.start < left and right < rule.end for rule in near):
                continue
            ruled = sum(rule.cover(self._left, left) > 0.9 for rule in near) >= 2
            before, after = sum(line.right < middle for line in lines), sum(line.left > middle for line in lines)
            apart = before + after == len(lines) and min(before, after) >= 2
            if ruled or apart or (all(titles) and titles[:column] == titles[column : 2 * column]):
                return middle
        return None

    def levels(self) -> list[Level]:
        """The core, with the titles above it and the ends of wrapped cells below."""
        block, first, last = self._block, self._first, self._last
        while first and self._heads(block[first - 1], block[first]):
            first -= 1
        row = self._columns.row(block[last])
        for above, level in pairwise(block[last:]):
            if len(self._columns.span(level[0])) > 1:
                break
            *ended, row = rows.gathered([row, self._columns.row(level)], self._columns.widths)
            figure = level[0].is_figure and any(level[0].lines_up(other, 0.8) for other in above[1:])
            outside = self._is_ruled(above, level) or (ended and blank(above, level) > NEAR)
            if (outside and not self._is_in_rung(level)) or (ended and not (figure or self._is_ruled_below(level))):
                break
            last += 1
        return block[first : last + 1]

    def _interrupts(self, index: int) -> bool:
        """A title over some rows may run across columns. A sentence may not, nor may a list stand among the rows."""
        level, following = self._block[index], self._block[index + 1 : index + 1 + MAX_LABELS]
        if len(level) == 1 and level[0].text.endswith((":", "：")) and _is_item(following[0]):
            return True
        if not self._runs_across(level):
            listed = len(following) == MAX_LABELS and all(map(self._is_label, [level, *following]))
            return listed and not self._is_in_rung(level)
        if len(level) > 1 or self._runs_across(following[0]):
            return True
        text, long = level[0].text, level[0].right - level[0].left > 0.7 * (self._right - self._left)
        if text.endswith((".", "。")) and not text.endswith(".."):
            return True
        return long and (self._is_ruled(level, following[0]) or not any(p.is_figure for p in following[0][1:]))

    def _is_foreign(self, index: int) -> bool:
        """Whether a level below the first figures has gaps where the rows above it have none, as a note may."""
        level = self._block[index]
        if len(level) < 2 or level[0].left > self._columns.rights[0]:
            return False
        near = list(flat(self._block[max(0, index - 8) : index] + self._block[index + 1 : index + 3]))
        closed = self._is_ruled(self._block[index - 1], level) and not self._is_ruled_below(level)
        lined_up = sum(any(phrase.lines_up(other, 0.4 if closed else 0.8) for other in near) for phrase in level[1:])
        return lined_up < (len(level) / 2 if closed else 1)

    def _is_stray(self, index: int, inner: int) -> bool:
        """Whether the core's first or last level is set apart from the next, and has few of the columns."""
        above, below = (self._block[each] for each in sorted([index, inner]))
        level = self._block[index]
        few = 2 * len(level) <= len(self._columns) and all(len(self._columns.span(p)) == 1 for p in level[1:])
        total = index > inner and level[-1].is_figure
        return few and not total and (blank(above, below) > NEAR or self._is_ruled(above, below, 0.95))

    def _is_label(self, level: Level) -> bool:
        return len(level) == 1 and self._columns.span(level[0]).start == 0 and not level[0].text[0].islower()

    def _runs_across(self, level: Level) -> bool:
        """Whether it is a line of text that starts on the table's left, with or without a hanging number."""
        first, span = level[0], self._columns.span
        numbered = len(level) == 2 and (len(first.text) <= 2 or LABEL.fullmatch(f"{first.text} ") is not None)
        return (len(level) == 1 or numbered) and span(first).start == 0 and len(span(level[-1])) > 1

    def _heads(self, level: Level, below: Level) -> bool:
        """Whether a phrase that stands by itself above a table is part of its header, and not its caption."""
        phrase = level[0]
        if self._runs_across(level) or not self._left - phrase.em < phrase.centre < self._right + phrase.em:
            return False
        larger = phrase.em > 1.2 * below[0].em
        if self._is_in_rung(level) and not self._is_ruled(level, below):
            return not (larger and phrase.line.style.bold)
        if blank(level, below) > NEAR or larger:
            return False
        if self._is_ruled_above(level):
            return True
        span = self._columns.span(phrase)
        titles = not ENDS_CLAUSE.search(phrase.text) or any(abs(phrase.left - other.left) < 1 for other in below)
        return span.start > 0 and titles and not self._is_ruled(level, below, 0.95)

    def _is_ruled(self, above: Level, below: Level, share: float = 0.75) -> bool:
        return bool(self._rules.across(above[0].middle, below[0].middle, self._left, self._right, share))

    def _is_ruled_above(self, level: Level) -> bool:
        return bool(self._rules.across(level[0].top - 4 * level[0].em, level[0].middle, self._left, self._right))

    def _is_ruled_below(self, level: Level) -> bool:
        reach = level[0].bottom + 3 * level[0].em
        return bool(self._rules.across(level[0].middle, reach, self._left, self._right)) or self._is_in_rung(level)

    def _is_in_rung(self, level: Level) -> bool:
        return self._rules.rung(level[0].centre, level[0].middle, level[0].em) is not None


def _is_item(level: Level) -> bool:
    return len(level) == 2 and LABEL.fullmatch(f"{level[0].text} ") is not None and not level[1].is_figure


def _read(levels: list[Level], rules: Horizontals) -> Draft | None:
    found = list(flat(levels))
    left, right = min(phrase.left for phrase in found), max(phrase.right for phrase in found)
    edges = Edges(left, min(phrase.top for phrase in levels[0]), right, max(phrase.bottom for phrase in levels[-1]))
    ruled = [bool(rules.across(above[0].middle, below[0].middle, left, right)) for above, below in pairwise(levels)]
    columns = Columns(levels)
    if len(columns) < 2:
        return None
    depth = headers.depth(levels, ruled, columns)
    if depth > 1 and len(plain := Columns(levels[depth - 1 :])) >= len(columns):
        columns = plain  # titles that span columns blur their gutters
    header = headers.rows(levels[:depth], columns, rules)
    bands: list[list[Row]] = []
    for index in range(depth, len(levels)):
        if not bands or ruled[index - 1]:
            bands.append([])
        bands[-1].append(columns.row(levels[index]))
    body = [row for band in bands for row in _band_rows(band, columns, len(bands))]
    draft = Draft(header + body, edges, columns.rights, max(1, len(header)))
    return draft if lookalikes.is_aligned_table(draft, rules.count(edges, found[0].em)) else None


def _band_rows(band: list[Row], columns: Columns, bands: int) -> list[Row]:
    """Where many rules part the body, the text between two of them is one row, unless it is plainly several."""
    split = rows.gathered(band, columns.widths)
    if bands < 3 or any(rows.stacks_figures(*pair) and all(row[0] for row in pair) for pair in pairwise(split)):
        return split
    several = sum(map(all, split)) >= 3 or any(map(rows.is_stack, rows.merged(band)))
    labelled = len(split) == 2 and not any(split[0][1:]) and any(phrase.is_figure for phrase in flat(split[1]))
    return split if several or labelled else [rows.merged(band)]
