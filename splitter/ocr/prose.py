"""Make paragraphs of the lines that Tesseract prints."""

import re
from itertools import pairwise

from splitter.readers.pdf.characters import WIDE, is_wide
from splitter.readers.pdf.marks import DIVISION, ENDS_CLAUSE, LABEL
from splitter.readers.pdf.wraps import Joiner

FULL = 0.8  # of the longest line nearby: a line this long ended because the page did
NARROWEST = 30  # columns, a Chinese character taking two: shorter lines are a list or an address
NEARBY = 3  # lines

# Tesseract puts spaces between Chinese characters, and around the punctuation among them.
_SPACE = re.compile(rf"(?<=[{WIDE}]) (?=[{WIDE},.;:!?()“”])|(?<=[,;:!?()“”]) (?=[{WIDE}])")


def tidy(page: str) -> str:
    """Tesseract's own blank lines are only a hint: it puts them between the lines of widely spaced text too."""
    printed = [_closed_up(" ".join(line.split())) for line in page.splitlines()]
    lines = [line for line in printed if line]
    after_blank = [not before for before, line in pairwise(["", *printed]) if line]
    widths = [len(line) + sum(map(is_wide, line)) for line in lines]
    joiner = Joiner(lines)
    pieces = []
    for index, (line, following) in enumerate(pairwise(lines)):
        full = widths[index] >= max(NARROWEST, FULL * max(widths[max(0, index - NEARBY) : index + NEARBY + 1]))
        ending = _break(line, following, full, after_blank[index + 1])
        pieces.append(line + ending if ending else joiner.ending(line, following))
    return "".join(pieces + lines[-1:])


def _closed_up(line: str) -> str:
    """The space after a label such as 第一条 stays, as it tells an article from a cross-reference."""
    start = label.end() if (label := DIVISION.match(line)) else 0
    return line[:start] + _SPACE.sub("", line[start:])


def _break(line: str, following: str, full: bool, blank: bool) -> str:
    """What stands between two lines; nothing if the first is wrapped."""
    labelled = bool(LABEL.match(following))
    if is_wide(following[0]) and DIVISION.match(following):
        return "\n\n"
    if ENDS_CLAUSE.search(line):
        return "\n\n" if blank or labelled or not full else ""
    if full and (not blank or following[0].islower() or is_wide(following[0])):
        return ""
    return "\n\n" if blank or labelled else "\n"
