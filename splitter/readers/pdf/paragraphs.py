"""Group ordered lines into paragraphs, by their spacing, indents and lengths."""

import re
from enum import Enum, auto
from itertools import pairwise

from splitter.readers.pdf import items
from splitter.readers.pdf.characters import is_wide
from splitter.readers.pdf.marks import BULLET, DIVISION, ENDS_CLAUSE, ENDS_SENTENCE, FORM_ENTRY, LABEL, LEADER
from splitter.readers.pdf.model import COLUMN, CONTINUED, Block, Line, Paragraph
from splitter.readers.pdf.order import Run

INDENT = 0.7  # ems
EXTRA_SPACE = 0.3  # ems beyond the usual distance between lines that set paragraphs apart
SLACK = 2  # ems by which a wrapped line may fall short, as punctuation cannot open the next
RECENT = 12  # lines of a paragraph, and items of a column, in which an item's forerunner is looked for

_BLANK = re.compile(r"(?:_{3}|＿{2})$")  # to fill in
_FORM_ROW = re.compile(r"[:：] ?[_＿]+$")


class _Break(Enum):
    WRAP = auto()
    LINE = auto()
    PARAGRAPH = auto()


def blocks(runs: list[Run]) -> list[Block]:
    found: list[Block] = []
    for run in runs:
        if run[0].table:
            found.append(run[0].table)
            continue
        for paragraph in _Column(run).paragraphs():
            if found and isinstance(last := found[-1], Paragraph) and _opens_next_column(last, paragraph):
                last.passages[-1] += paragraph.passages[0]
                last.passages += paragraph.passages[1:]
                last.unfinished = paragraph.unfinished
            else:
                found.append(paragraph)
    return found


def continues(before: Paragraph, after: Paragraph) -> bool:
    """Whether a sentence that reached the end of a column or a page goes on in `after`."""
    last, first = before.last, after.first
    if not before.unfinished or before.level or after.level or last.angle != first.angle:
        return False
    if not last.style.same_size(first.style) or last.style.bold != first.style.bold or LABEL.match(first.text):
        return False
    if first.bulleted or _ends_form_row(last, first):
        return False
    wrapped = after.passages[0]
    if len(wrapped) > 1 and first.left - wrapped[1].left > INDENT * first.style.size:
        return False
    return first.text[0].islower() or is_wide(first.text[0]) or len(before.passages[-1]) > 1


def _opens_next_column(before: Paragraph, after: Paragraph) -> bool:
    beside = after.first.left > before.last.right and after.first.top < before.last.top
    return beside and continues(before, after)


def _ends_form_row(above: Line, line: Line) -> bool:
    """A long entry, or a blank that runs to the margin, fills its line though nothing was wrapped."""
    if FORM_ENTRY.match(above.text) and FORM_ENTRY.match(line.text):
        return True
    if not _BLANK.search(above.text) or not line.text[0].isalpha() or line.text[0].islower():
        return False
    return bool(_FORM_ROW.search(above.text) or _FORM_ROW.search(line.text))


class _Column:
    """A run of lines, measured against its own margin and spacing."""

    def __init__(self, lines: Run) -> None:
        self._lines = lines
        self._items: list[Line] = []  # the labelled lines that have opened a paragraph
        self._em = lines[0].style.size
        self._edge = min(line.left for line in lines)
        self._margin = max(line.right for line in lines)
        pitches = [(below.top - above.top, above) for above, below in pairwise(lines)]
        # A sentence that runs on shows the distance between the lines of one paragraph.
        inner = sorted(pitch for pitch, above in pitches if self._is_cut_short(above))
        self._pitch = inner[len(inner) // 2] if inner else min([1.5 * self._em, *(pitch for pitch, _ in pitches)])

    def paragraphs(self) -> list[Paragraph]:
        found = [Paragraph([[self._lines[0]]], max(0, self._lines[0].level))]
        for index, line in enumerate(self._lines[1:], 1):
            if self._lines[index - 1] is found[-1].first and LABEL.match(found[-1].first.text):
                self._items.append(found[-1].first)
            match self._break(index, found[-1]):
                case _Break.WRAP if not line.bulleted:
                    found[-1].passages[-1].append(line)
                case _Break.WRAP | _Break.LINE:
                    found[-1].passages.append([line])
                case _Break.PARAGRAPH:
                    found.append(Paragraph([[line]], line.level))
        found[-1].unfinished = self._is_cut_short(self._lines[-1])
        return found

    def _break(self, index: int, paragraph: Paragraph) -> _Break:
        above, line = self._lines[index - 1], self._lines[index]
        if above.level or line.level:
            return _Break.WRAP if line.level == CONTINUED else _Break.PARAGRAPH
        spaced = line.top - above.top > self._pitch + EXTRA_SPACE * self._em
        if (spaced and not self._runs_on(index)) or BULLET.match(line.text):
            return _Break.PARAGRAPH
        if LEADER.search(above.text):
            return _Break.LINE
        full = self._is_full(index - 1)
        if LABEL.match(line.text) and self._opens_item(above, line, full, paragraph):
            return _Break.PARAGRAPH
        if ENDS_CLAUSE.search(above.text):
            if self._is_indented(index, paragraph):
                return _Break.PARAGRAPH
            if not full:
                return _Break.PARAGRAPH if ENDS_SENTENCE.search(above.text) else _Break.LINE
        if _ends_form_row(above, line):
            return _Break.LINE
        return self._break_in_sentence(above, line, full)

    def _runs_on(self, index: int) -> bool:
        """Whether a sentence plainly goes on in this line, as in a paragraph that is spaced wider than others."""
        above, line = self._lines[index - 1], self._lines[index]
        lower = line.text[0].islower() and not LABEL.match(line.text) and line.left - above.left < INDENT * self._em
        at_margin = above.width > 2 * COLUMN * self._em and self._margin - above.right < 3 * SLACK * self._em
        return lower and at_margin and self._is_cut_short(above)

    def _opens_item(self, above: Line, line: Line, full: bool, paragraph: Paragraph) -> bool:
        """After a full line, a label may be a wrapped part of the sentence."""
        if not full or _BLANK.search(above.text) or ENDS_SENTENCE.search(above.text):
            return True
        aligned = (item for item in self._items[-RECENT:] if abs(item.left - line.left) < INDENT * self._em)
        listed = any(items.follows(line.text, item.text) for item in aligned)
        if not ENDS_CLAUSE.search(above.text):
            return listed and not items.awaits_number(above.text)
        wrapped = paragraph.passages[-1][-RECENT:]
        indent = (line.left - above.left) / self._em
        moved = indent > INDENT or (len(wrapped) > 1 and indent < -INDENT)
        return listed or moved or not items.follows_inline(line.text, " ".join(other.text for other in wrapped))

    def _break_in_sentence(self, above: Line, line: Line, full: bool) -> _Break:
        runs_on = line.text[0].islower()
        if above.style.bold != line.style.bold and not (full and runs_on) and not self._ends_in_bold(above, line):
            return _Break.PARAGRAPH
        if full:
            # Chinese has no spaces, so a label with one after it is no wrapped cross-reference.
            return _Break.PARAGRAPH if is_wide(line.text[0]) and DIVISION.match(line.text) else _Break.WRAP
        wrapped = (runs_on and above.text.endswith("-")) or above.style.bold != line.style.bold
        return _Break.WRAP if wrapped else _Break.LINE

    def _ends_in_bold(self, above: Line, line: Line) -> bool:
        """Whether the last words of a sentence are stressed, and have a line to themselves."""
        at_margin = self._margin - above.right < SLACK * self._em and above.width > 2 * COLUMN * self._em
        return line.style.bold and at_margin and above.text[-1].isalpha() and line.text.endswith(".")

    def _is_cut_short(self, line: Line) -> bool:
        """Whether the line is long and ends in mid-sentence."""
        long = line.width > max(COLUMN * self._em, 3 * (self._margin - line.right))
        return long and not (ENDS_CLAUSE.search(line.text) or LEADER.search(line.text) or line.has_columns)

    def _is_full(self, index: int) -> bool:
        """Whether the next line's first word would not have fitted on this one."""
        line, below = self._lines[index], self._lines[index + 1]
        if line.width < COLUMN * self._em or line.has_columns:
            return False
        word = 1 if is_wide(below.text[0]) else len(below.text.partition(" ")[0])
        if self._margin - line.right < below.width * word / len(below.text) + SLACK * self._em:
            return True
        # A quotation, or text beside a figure, has a margin of its own.
        if ENDS_CLAUSE.search(line.text):
            return False
        justified = sum(abs(other.right - line.right) < 1 for other in self._lines[max(0, index - 2) : index + 3]) > 2
        return justified or (below.text[0].islower() and line.width > 0.8 * below.width)

    def _is_indented(self, index: int, paragraph: Paragraph) -> bool:
        above, line = self._lines[index - 1], self._lines[index]
        indent = INDENT * self._em
        hangs = above is paragraph.first and LABEL.match(above.text)
        if line.left - above.left > indent:
            return not hangs
        if above is paragraph.first and is_wide(line.text[0]) and line.left - self._edge > indent:
            return True  # a paragraph of one full line, among indented ones
        following = self._lines[index + 1 : index + 2]
        outdents = any(line.left - below.left > indent for below in following) and self._is_cut_short(line)
        return outdents or (above is not paragraph.first and above.left - line.left > indent)
