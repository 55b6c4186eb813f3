"""Find the headings that no bookmark names, by their type, and give them levels."""

import re
from itertools import groupby, pairwise
from typing import TypeGuard

from splitter.document.labels import ARTICLE, BOOK, CHAPTER, PART, SUBCHAPTER
from splitter.readers.pdf.characters import is_wide
from splitter.readers.pdf.marks import BULLET, LABEL, LEADER
from splitter.readers.pdf.model import Block, Paragraph, Style

MAX_LINES = 3
MAX_LENGTH = 140  # characters, a Chinese one counting as two
MAX_IN_A_ROW = 3  # more of one style, with no text between them, are a list or the labels of a figure

_CAPTION = re.compile(r"(?i:figure|fig\.|table|example|listing|[图表]) ?\d")
_CHAPTER = re.compile(f"(?:{BOOK}|{CHAPTER}|{SUBCHAPTER}) ")  # statutes set these as they do the body
_SENTENCE = re.compile(r"[。；，,;]$|。|(?:\S+ ){4}\S+\.$")
_WORD = re.compile(r"[^\W\d_].*[^\W\d_]")
_DECIMAL = re.compile(r"\d+((?:\.\d+)*)")
# Chinese documents set several levels in one style, and tell them apart by their numbering.
_CHINESE_RANKS = re.compile(
    f"({BOOK}|{PART})|({CHAPTER})|({SUBCHAPTER})|({ARTICLE}|[一二三四五六七八九十]+、)|([(（][一二三四五六七八九十]+)"
)


Rank = tuple[int, bool, int]  # lower is more prominent


def mark(pages: list[list[Block]], body: Style) -> None:
    blocks = [block for page in pages for block in page]
    found: list[Paragraph] = []
    for rank, group in groupby(blocks, key=lambda block: _rank(block) if _stands_out(block, body) else None):
        if rank and len(alike := list(group)) <= MAX_IN_A_ROW:
            found += [block for block in alike if isinstance(block, Paragraph)]
    chosen = set(found) - _cover_lines(pages, found)
    _set_levels([block for block in blocks if isinstance(block, Paragraph) and (block.level or block in chosen)])


def _stands_out(block: Block, body: Style) -> TypeGuard[Paragraph]:
    if not isinstance(block, Paragraph) or block.level or block.first.angle or len(block.first.gaps) > 1:
        return False
    style = block.first.style
    bolder = style.bold and not body.bold and style.same_size(body)
    if not (style.larger_than(body) or bolder or _CHAPTER.match(block.first.text)):
        return False
    lines = [line for passage in block.passages for line in passage]
    text = " ".join(line.text for line in lines)
    if len(lines) > MAX_LINES or len(text) + sum(map(is_wide, text)) > MAX_LENGTH or not _WORD.search(text):
        return False
    return not (_CAPTION.match(text) or BULLET.match(text) or _SENTENCE.search(text) or LEADER.search(text))


def _rank(heading: Paragraph) -> Rank:
    text, style = heading.first.text, heading.first.style
    depth = 0
    if chinese := _CHINESE_RANKS.match(text):
        depth = chinese.lastindex or 0
    elif decimal := _DECIMAL.match(text):
        depth = decimal[1].count(".")
    return -round(style.size), not style.bold, depth


def _cover_lines(pages: list[list[Block]], found: list[Paragraph]) -> set[Paragraph]:
    """Subtitles, authors and dates: on the first page, below its title in rank, and with no text under them."""
    on_cover = set(found).intersection(block for block in pages[0] if isinstance(block, Paragraph))
    later = {_rank(heading) for heading in found if heading not in on_cover}
    title = min(map(_rank, on_cover), default=None)
    return {
        block
        for block, below in pairwise([*pages[0], None])
        if isinstance(block, Paragraph) and block in on_cover and (below is None or below in on_cover)
        if _rank(block) != title and _rank(block) not in later and not LABEL.match(block.first.text)
    }


def _set_levels(headings: list[Paragraph]) -> None:
    """A heading has the level that the outline gives to its style, or else goes under the last more prominent one."""
    outlined = {_rank(heading): heading.level for heading in reversed(headings) if heading.level}
    above: list[Paragraph] = []
    for heading in headings:
        rank = _rank(heading)
        level = heading.level or outlined.get(rank, 0)
        while above and (above[-1].level >= level if level else _rank(above[-1]) >= rank):
            above.pop()
        heading.level = level or (above[-1].level + 1 if above else 1)
        above.append(heading)
