"""Find the lines in large or bold type that surround a document's title, and head nothing."""

import re
from collections.abc import Mapping
from itertools import pairwise

from splitter.readers.pdf.marks import LABEL
from splitter.readers.pdf.model import Block, Paragraph

NEAR = 2.5  # ems between a title and a line that belongs to it

_ABSTRACT = re.compile(r"(?i:abstract)\b|摘 ?要")
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_MONTH = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[A-Za-z]{0,6}\.?"
_DATE = re.compile(rf"(?:{_DAY} )?{_MONTH}(?: {_DAY})?,? \d{{4}}|\S{{4}} ?年 ?\S{{1,2}} ?月(?: ?\S{{1,3}} ?日)?")

Rank = tuple[int, bool, int]  # of a heading, by its size, weight and number: lower is more prominent


def lines(pages: list[list[Block]], ranks: Mapping[Paragraph, Rank]) -> set[Paragraph]:
    """Subtitles, authors and dates: on the first page, below its title in rank, and with no text under them."""
    first = [block if isinstance(block, Paragraph) else None for block in pages[0]]
    on_cover = {block: ranks[block] for block in first if block and block in ranks}
    later = {rank for heading, rank in ranks.items() if heading not in on_cover}
    title = min(on_cover.values(), default=None)
    abstract = next((index for index, block in enumerate(first) if block and _ABSTRACT.match(block.first.text)), 0)
    found = set()
    for index, (block, below) in enumerate(pairwise([*first, None]), 1):
        if block is None or on_cover.get(block, title) == title or LABEL.match(block.first.text):
            continue
        if below and below in on_cover:
            bare = len(pages) > 1 or _stands_over(block, below)  # a file of one page has no cover
        else:
            bare = len(pages) > 1 and index == len(first)
        if index <= abstract or (ranks[block] not in later and (bare or _DATE.fullmatch(block.first.text))):
            found.add(block)
    return found


def _stands_over(line: Paragraph, title: Paragraph) -> bool:
    style = title.first.style
    return style.larger_than(line.first.style) and 0 < title.first.top - line.last.bottom < NEAR * style.size
