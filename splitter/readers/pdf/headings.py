"""Find the headings that no bookmark names, by their type, and give them levels."""

import re
from itertools import chain, groupby, pairwise
from typing import NamedTuple, TypeGuard

from splitter.document.labels import ARTICLE, BOOK, CHAPTER, PART, SUBCHAPTER
from splitter.readers.pdf import covers
from splitter.readers.pdf.characters import is_wide
from splitter.readers.pdf.covers import Rank
from splitter.readers.pdf.marks import BULLET, ENDS_CLAUSE, LABEL, LEADER
from splitter.readers.pdf.model import COLUMN, SIZE_TOLERANCE, Block, Line, Page, Paragraph, Style, body_style

MAX_LINES = 3
MAX_LENGTH = 140  # characters, a Chinese one counting as two
MAX_IN_A_ROW = 3  # more of one style, with no text between them, are a list or the labels of a figure
DISPLAY = 1.4  # times the body's size: type this large makes a heading even of a sentence, or of one line more
EDGE = 0.08  # of the page's height: where a running header or footer stands
NO_PROSE = 1.22  # times the usual size that a heading needs on slides and charts, whose labels come in many sizes

_CAPTION = re.compile(r"(?i:figure|fig\.|table|example|listing|diagram|chart|[图表]) ?\d|(?i:figure|table|source):")
_CHAPTER = re.compile(f"(?:{BOOK}|{CHAPTER}|{SUBCHAPTER}) ")  # statutes set these as they do the body
_CLAUSE = re.compile(r"[。；，,;]$|。")
_SENTENCE = re.compile(r"(?:\S+ ){4}\S+\.$")
_NUMBER = re.compile(r"(?:\d{1,2}|[IVX]{1,5})\.?")
_RUNS_ON = re.compile(r"[a-z]+\b(?![.)])")
_WORD = re.compile(r"[^\W\d_].*[^\W\d_]")
_DECIMAL = re.compile(r"\d+((?:\.\d+)*)")
# Chinese documents set several levels in one style, and tell them apart by their numbering.
_CHINESE_RANKS = re.compile(
    f"({BOOK}|{PART})|({CHAPTER})|({SUBCHAPTER})|({ARTICLE}|[一二三四五六七八九十]+、)|([(（][一二三四五六七八九十]+)"
)


class _Body(NamedTuple):
    style: Style
    larger: float  # times its size, past which type stands out


def mark(pages: list[Page], laid_out: list[list[Block]]) -> None:
    """A number that stands over its title becomes a part of it."""
    blocks = list(chain(*laid_out))
    body = _body([block for block in blocks if isinstance(block, Paragraph)])
    found: dict[Paragraph, Rank] = {}
    for rank, group in groupby(blocks, key=lambda block: _rank(block) if _stands_out(block, body) else None):
        if rank and len(alike := list(group)) <= MAX_IN_A_ROW:
            found |= {block: rank for block in alike if isinstance(block, Paragraph)}
    for page, on_page in zip(pages, laid_out, strict=True):
        for block in on_page:
            if isinstance(block, Paragraph) and block in found and _is_furniture(block, page, page is pages[-1]):
                del found[block]
    chosen = found.keys() - covers.lines(laid_out, found)
    if not (chosen or any(page.bookmarks for page in pages)):
        chosen = _plain_title(laid_out[0], pages[0])
    for on_page in laid_out:
        _take_numbers(on_page, chosen)
    _set_levels(
        [block for block in chain(*laid_out) if isinstance(block, Paragraph) and (block.level or block in chosen)]
    )


def _body(paragraphs: list[Paragraph]) -> _Body:
    """From running text if there is any: footnotes and the labels of charts may well have more characters."""
    if running := [line for paragraph in paragraphs if _is_prose(paragraph) for line in paragraph.lines]:
        return _Body(body_style(running), 1 + SIZE_TOLERANCE)
    return _Body(body_style(line for paragraph in paragraphs for line in paragraph.lines), NO_PROSE)


def _is_prose(paragraph: Paragraph) -> bool:
    first = paragraph.first
    if first.footnote or first.width < COLUMN * first.style.size:
        return False
    return len(paragraph.passages[0]) > 2 or bool(ENDS_CLAUSE.search(paragraph.last.text))


def _stands_out(block: Block, body: _Body) -> TypeGuard[Paragraph]:
    if not isinstance(block, Paragraph) or block.level or block.first.angle or len(block.first.gaps) > 1:
        return False
    style = block.first.style
    bolder = style.bold and not body.style.bold and not body.style.larger_than(style)
    if not (style.size > body.larger * body.style.size or bolder or _CHAPTER.match(block.first.text)):
        return False
    display = style.size > DISPLAY * body.style.size
    lines = block.lines
    text = " ".join(line.text for line in lines)
    if len(lines) > MAX_LINES + display or len(text) + sum(map(is_wide, text)) > MAX_LENGTH * (1.4 if display else 1):
        return False
    if _CLAUSE.search(text) or (_SENTENCE.search(text) and not (display and len(lines) < MAX_LINES)):
        return False
    return bool(_WORD.search(text)) and not (_CAPTION.match(text) or BULLET.match(text) or LEADER.search(text))


def _is_furniture(block: Paragraph, page: Page, is_last: bool) -> bool:
    """The end of a sentence, an entry of a table of contents, or a header or footer that too few pages repeat."""
    line = block.last
    if _RUNS_ON.match(block.first.text) or (line.has_columns and line.text[line.gaps[-1].offset + 1 :].isdigit()):
        return True
    at_foot = line.bottom > (1 - EDGE) * page.height
    spread = any(gap.right - gap.left > 4 * line.style.size for gap in line.gaps)
    return (at_foot and is_last) or (spread and (at_foot or line.top < EDGE * page.height))


def _plain_title(blocks: list[Block], page: Page) -> set[Paragraph]:
    """A document with no other heading may open with a few capitalised words in the type of its text."""
    match blocks:
        case [Paragraph(passages=[[line]]) as title, Paragraph(passages=[[below, _, *_], *_]), *_]:
            words = [word for word in line.text.split() if len(word) > 3]
            titled = len(words) > 1 and all(word.isalpha() and word[0].isupper() for word in words)
            if titled and not line.gaps and line.top > EDGE * page.height and line.style >= below.style:
                return {title}
    return set()


def _take_numbers(blocks: list[Block], headings: set[Paragraph]) -> None:
    for above, title in list(pairwise(blocks)):
        if isinstance(title, Paragraph) and title in headings and _is_number_of(above, title.first):
            above.first.style = title.first.style
            title.passages.insert(0, [above.first])
            blocks.remove(above)


def _is_number_of(block: Block, title: Line) -> TypeGuard[Paragraph]:
    if not isinstance(block, Paragraph) or block.level or block.first is not block.last or LABEL.match(title.text):
        return False
    number = block.first
    near = 0 < title.top - number.top < number.style.size + covers.NEAR * title.style.size
    return near and not title.style.larger_than(number.style) and bool(_NUMBER.fullmatch(number.text))


def _rank(heading: Paragraph) -> Rank:
    text, style = heading.first.text, heading.first.style
    depth = 0
    if chinese := _CHINESE_RANKS.match(text):
        depth = chinese.lastindex or 0
    elif decimal := _DECIMAL.match(text):
        depth = decimal[1].count(".")
    return -round(style.size), not style.bold, depth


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
