"""Headings that are only bold or large. Whether a line stands out is known once the whole body has been read."""

import re
from collections import Counter
from itertools import groupby
from typing import NamedTuple

from splitter.document.blocks import Block, Grid, Text, Title, plain

_LARGER = 1.12  # than the text: 12 points against 10.5, but not against 11
_MOST_IN_A_ROW = 3  # more of one rank, with no text between them, are a list

# Documents set several levels in one type, and tell them apart by their numbers. The outermost come first.
_NUMBER = re.compile(
    r"(?P<annex>附[件录錄]|(?i:annex|appendix|schedule|exhibit) [\dA-Z]+\b)"
    r"|(第.{1,6}(?:[编編]|部分)|(?i:part) [\dIVX]+\b)|(第.{1,6}章|(?i:chapter) \w+\b)|(第.{1,6}[节節])"
    r"|(第.{1,8}[条條]|(?i:article) [\dIVX]+\b)|([一二三四五六七八九十]+、)|([(（][一二三四五六七八九十]+[)）])"
    r"|(?P<decimal>\d{1,2}(?:\.\d+)*(?=[.、．\s]))|([(（]\w[)）])"
).match
_ANNEX, _DECIMAL = 1, 8  # their groups
_UNNUMBERED = 20  # a depth below that of any number


class Type(NamedTuple):
    size: float
    is_bold: bool

    def stands_out_from(self, text: "Type") -> bool:
        is_bolder = self.is_bold and not text.is_bold and self.size * _LARGER > text.size
        return is_bolder or self.size > text.size * _LARGER


class Paragraph(NamedTuple):
    text: Text
    type: Type
    level: int | None  # from its style
    may_head: bool  # by its words


class _Rank(NamedTuple):
    """Lower is more prominent."""

    smallness: float
    is_light: bool
    depth: int


def with_headings(blocks: list[Block | Paragraph]) -> list[Block]:
    """Headings by type count only if they outnumber those by style. An author who uses styles means bold as stress."""
    styled = {at: block for at, block in enumerate(blocks) if isinstance(block, Paragraph) and block.level}
    ranks = _ranks(blocks)
    levels = _levels(styled, _evened(ranks) if len(styled) <= 1 or len(ranks) > len(styled) else {})
    return [
        (Title(block.text, levels[at]) if at in levels else block.text) if isinstance(block, Paragraph) else block
        for at, block in enumerate(blocks)
    ]


def _ranks(blocks: list[Block | Paragraph]) -> dict[int, _Rank]:
    """By index, for the lines that stand out both from most text and from the text that follows them."""
    body = _body_type([block for block in blocks if isinstance(block, Paragraph) and not block.level])
    backwards: list[tuple[int, _Rank | None]] = []
    below: Type | None = None
    for at, block in reversed(list(enumerate(blocks))):
        if isinstance(block, Grid):
            below = body
            backwards.append((at, None))
        elif isinstance(block, Paragraph):
            stands_out = block.may_head and block.type.stands_out_from(body)
            backwards.append((at, _rank(block) if stands_out and below and block.type.stands_out_from(below) else None))
            below = below if stands_out else body if block.level else block.type
    runs = [(rank, [at for at, _ in run]) for rank, run in groupby(reversed(backwards), lambda entry: entry[1])]
    return {at: rank for rank, run in _without_cover(runs) if rank and len(run) <= _MOST_IN_A_ROW for at in run}


def _body_type(paragraphs: list[Paragraph]) -> Type:
    lengths = Counter[Type]()
    for paragraph in [one for one in paragraphs if not one.may_head] or paragraphs:
        lengths[paragraph.type] += len(plain(paragraph.text))
    return max(lengths, key=lengths.__getitem__, default=Type(0, False))


def _rank(paragraph: Paragraph) -> _Rank:
    depth = _UNNUMBERED
    if (number := _NUMBER(plain(paragraph.text))) and number.lastindex:
        depth = number.lastindex
        if depth >= _DECIMAL:
            depth += number["decimal"].count(".") if number["decimal"] else _DECIMAL
    return _Rank(-paragraph.type.size, not paragraph.type.is_bold, depth)


def _without_cover(runs: list[tuple[_Rank | None, list[int]]]) -> list[tuple[_Rank | None, list[int]]]:
    """Subtitles, parties and dates are each in a type of their own, below the title and before the first section."""
    uses = Counter(type for type, _ in groupby(rank and rank[:2] for rank, _ in runs) if type)
    first_section = next((index for index, (rank, _) in enumerate(runs) if rank and uses[rank[:2]] > 1), 0)
    title = min(uses, default=None)
    cover = [(rank, run) for rank, run in runs[:first_section] if rank and (rank[:2] == title or rank.depth < _DECIMAL)]
    return [*cover, *runs[first_section:]]


def _evened(ranks: dict[int, _Rank]) -> dict[int, _Rank]:
    """All chapters are equals, however unevenly they were set, and an annex ranks with the highest numbers."""
    best: dict[int, _Rank] = {}
    for rank in sorted(set(ranks.values())):
        if _ANNEX < rank.depth < _DECIMAL:
            best.setdefault(rank.depth, rank)
    if best:
        best[_ANNEX] = min(best.values())
    return {at: best.get(rank.depth, rank) for at, rank in ranks.items()}


def _levels(styled: dict[int, Paragraph], ranks: dict[int, _Rank]) -> dict[int, int]:
    """A heading by type goes under the last more prominent one, and under any heading by style that is no smaller."""
    levels = {at: paragraph.level or 1 for at, paragraph in styled.items()}
    above: list[int] = []

    def holds(outer: int, inner: int) -> bool:
        if inner in styled:
            return levels[outer] < levels[inner]
        if outer in styled:
            return -styled[outer].type.size <= ranks[inner].smallness
        # The second line of a heading that was wrapped by hand must not displace the first.
        goes_on = inner == outer + 1 and ranks[inner].depth == _UNNUMBERED
        return ranks[outer] <= ranks[inner] if goes_on else ranks[outer] < ranks[inner]

    for at in sorted([*styled, *ranks]):
        while above and not holds(above[-1], at):
            above.pop()
        levels.setdefault(at, levels[above[-1]] + 1 if above else 1)
        above.append(at)
    return levels
