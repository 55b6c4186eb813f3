"""What tables are made of: phrases, which are words that stand close together, and levels of phrases side by side."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from statistics import median_low

from splitter.readers.pdf.characters import is_wide
from splitter.readers.pdf.marks import BULLET
from splitter.readers.pdf.model import Line

APART = 0.7  # ems of blank that part two phrases
FIGURES_APART = 0.4  # the same beside a figure
TYPED = 0.6  # ems: a typewriter's space
STRETCHED = 1.5  # times the usual space of a justified line
SAME_LEVEL = 0.4  # ems between the middles of two phrases

_FIGURE = re.compile(
    r"[\W_]*\d(?:[\W\d⁰¹²³⁴-⁹]|[eE][-+]?\d| to )*[a-zKMB]?"  # also a range, or a count with its share
    r"|[-–—−†‡#*]{1,3}|\.{2,3}|…|\(?(?i:n[./]?a\.?)\)?|\([XZDSB]\)"
)
_OPENS = re.compile(rf"[$€£¥<>±]|{BULLET.pattern}")
_WHOLE = re.compile(r"-?\d+(?:[.,/]\d+)+")  # no space can be part of it, as one can of 15 455
_DOTS = re.compile(r"[.·…]+")


@dataclass(slots=True, eq=False)
class Phrase:
    """The words of a line from `first` up to `end`."""

    line: Line
    first: int
    end: int
    text: str
    left: float
    right: float
    top: float
    bottom: float

    @property
    def em(self) -> float:
        return self.line.style.size

    @property
    def centre(self) -> float:
        return (self.left + self.right) / 2

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2

    @property
    def is_figure(self) -> bool:
        return is_figure(self.text)

    def lines_up(self, other: "Phrase", slack: float) -> bool:
        """Whether they share a left, a right or a centre, to within so many ems."""
        off = min(abs(self.left - other.left), abs(self.right - other.right), abs(self.centre - other.centre))
        return off < slack * self.em

    def cut(self, parts: Callable[[str, float, float, str], bool]) -> list["Phrase"]:
        """Cut it at each space that `parts`, given the word before, the space's left and right, and the word after."""
        if self.end - self.first == 1:
            return [self]
        words, edges = self.text.split(" "), self.line.edges[2 * self.first : 2 * self.end]
        cuts = [i for i in range(1, len(words)) if parts(words[i - 1], edges[2 * i - 1], edges[2 * i], words[i])]
        if not cuts:
            return [self]
        return [
            Phrase(
                self.line,
                self.first + start,
                self.first + end,
                " ".join(words[start:end]),
                edges[2 * start],
                edges[2 * end - 1],
                self.top,
                self.bottom,
            )
            for start, end in pairwise([0, *cuts, len(words)])
        ]


Level = list[Phrase]  # from left to right
Cell = list[Phrase]
Row = list[Cell]


def is_figure(text: str) -> bool:
    """Whether it is a number, an amount, or a sign that stands for none."""
    return _FIGURE.fullmatch(text) is not None


def is_sentence(text: str) -> bool:
    """Whether it is several words, most of them in lower case."""
    words = text.split(" ")
    return len(words) > 3 and 2 * sum(word[:1].islower() for word in words) > len(words)


def whole(line: Line) -> Phrase:
    return Phrase(line, 0, line.text.count(" ") + 1, line.text, line.left, line.right, line.top, line.bottom)


def phrases(line: Line) -> list[Phrase]:
    """A wide space parts two phrases, and so does a narrower one beside a figure. A sign stays with its figure."""
    em = line.style.size
    stretched = STRETCHED * _justified_space(line)

    def parts(before: str, left: float, right: float, after: str) -> bool:
        space = (right - left) / em
        if space < FIGURES_APART:
            if before[-1:].isdigit():
                return space < -1 or bool(_WHOLE.fullmatch(before) and _WHOLE.fullmatch(after))
            return space < -1 or (before.endswith("..") and not _DOTS.fullmatch(after))
        if _OPENS.fullmatch(before) and not _OPENS.fullmatch(after) and (space < 3 or before in "$€£¥"):
            return False
        if after in ("%", ")") or (_DOTS.fullmatch(after) and space < 1.5):
            return False
        if len(before) == len(after) == 1 and is_wide(before) and is_wide(after):  # spread out, as in 合 计
            return space > 2.2
        if is_figure(after) and (is_figure(before) or before == "."):
            return True
        tight = (is_figure(before) or is_figure(after)) and abs(space - TYPED) > 0.02 and not is_wide(after[:1])
        return right - left > stretched and (space > APART or (tight and not is_wide(before[-1:])))

    return whole(line).cut(parts)


def levels(found: Iterable[Phrase]) -> list[Level]:
    """From the top down."""
    grouped: list[Level] = []
    for phrase in sorted(found, key=lambda phrase: phrase.middle):
        if grouped and phrase.middle - grouped[-1][0].middle < SAME_LEVEL * phrase.em:
            grouped[-1].append(phrase)
        else:
            grouped.append([phrase])
    return [sorted(level, key=lambda phrase: phrase.left) for level in grouped]


def blank(above: Iterable[Phrase], below: Level) -> float:
    """The ems between them."""
    return (min(phrase.top for phrase in below) - max(phrase.bottom for phrase in above)) / below[0].em


def flat(groups: Iterable[Iterable[Phrase]]) -> Iterator[Phrase]:
    return (phrase for group in groups for phrase in group)


def _justified_space(line: Line) -> float:
    """The usual space of a line that reads as a sentence, and else 0."""
    if not is_sentence(line.text):
        return 0
    space = median_low(left - right for right, left in zip(line.edges[1::2], line.edges[2::2], strict=False))
    return space if space < 1.5 * line.style.size else 0
