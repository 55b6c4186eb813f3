"""Finds whatever looks like a label. Whether it is one is decided later."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from math import inf
from operator import attrgetter

from splitter.document.model import Heading
from splitter.splitting.boundaries.zones import Zones
from splitter.splitting.provisions import numbers
from splitter.splitting.provisions.grammar import CHAINED, SEPARATOR, Grammar, with_words
from splitter.splitting.provisions.numbers import ANNEX, Reading, Style
from splitter.splitting.rules.values import LABEL_LEVELS

_LOOK_AHEAD = 240  # characters after a label: more than any title


class Place(Enum):
    LINE = auto()  # at the start of a line or row
    CHAINED = auto()  # straight after another label, as in 4.—(1)
    INSIDE = auto()  # after a sentence in the same line, where a PDF or a conversion may have left it


@dataclass(slots=True, eq=False)
class Label:
    lead: int  # where the indentation and marks before it start
    start: int
    end: int
    rest: str  # what follows in its line, or the start of that
    rest_start: int
    readings: Sequence[Reading]
    form: str  # the group of the `grammar` that took it, or "added" for a user's pattern
    place: Place = Place.LINE
    chained_to: "Label | None" = None

    # What `evidence` adds
    worth: float = 0.0
    title: str = ""
    title_end: int = 0  # if the title takes the rest of its line, or the next line
    is_chinese: bool = False
    is_english: bool = False  # a blank to fill in, or an amount, is neither
    follows_amendment: bool = False  # the line before says that new wording follows
    follows_title: bool = False  # there is only a title between it and the label before
    is_introduced: bool = False  # the text of the label before ends in a colon just over it
    follows_lead_in: bool = False  # a paragraph of its own, such as a definition, does so
    indent: int | None = None  # in columns, if it starts a line
    passage: int = 0  # how many signature blocks and the like stand before it
    heading: Heading | None = None  # what the reader made of its line
    title_heading: Heading | None = None  # what the reader made of a title on the next line
    depth: tuple[str, int] | None = None  # a list or the headings, and its level there, if the file says so

    @property
    def style(self) -> Style:
        """In its likeliest reading, as are `level` and `number`."""
        return self.readings[0].style

    @property
    def level(self) -> int:
        return self.readings[0].style.level

    @property
    def number(self) -> tuple[int, ...]:
        return self.readings[0].number

    @property
    def key(self) -> tuple[str, tuple[int, ...], int]:
        """The same for a provision and for a line that lists it."""
        style, number, inserted = self.readings[0]
        return style.name if style.level == ANNEX else style.family, number, inserted

    @property
    def rest_end(self) -> int:
        return self.rest_start + len(self.rest)

    def is_foreign_to(self, other: "Label") -> bool:
        return (self.is_chinese and other.is_english) or (self.is_english and other.is_chinese)


def find(text: str, words: Mapping[str, Sequence[str]]) -> list[Label]:
    """In order. `words` is a rule's `labels`."""
    grammar = with_words(tuple((word, LABEL_LEVELS[kind]) for kind in words for word in words[kind]))
    labels: dict[int, Label] = {}
    for place, pattern in ((Place.LINE, grammar.at_line_start), (Place.INSIDE, grammar.inside_line)):
        for match in pattern.finditer(text):
            label = _label(text, match, place, grammar) if match.start("label") not in labels else None
            while label:
                labels[label.start] = label
                label = _chained(text, label, grammar)
    return list(_apart(labels[start] for start in sorted(labels)))


def with_added(labels: Sequence[Label], added: Sequence[Heading], marked: Sequence[Heading]) -> list[Label]:
    """The headings that a user's patterns found, at the patterns' levels, take the place of any labels in them.

    `marked` are the reader's headings, which a pattern may have matched.
    """
    marked_at = {heading.start: heading for heading in marked}
    taken = Zones((heading.start - 1, heading.end) for heading in added)
    merged = [label for label in labels if not taken.around(label.start)]
    for heading in added:
        start, end = heading.start, heading.end
        label = Label(start, start, end, "", end, numbers.unnumbered(heading.level), "added")
        label.worth, label.title, label.title_end, label.heading = inf, heading.title, end, marked_at.get(start)
        merged.append(label)
    return sorted(merged, key=attrgetter("start"))


def _apart(labels: Iterator[Label]) -> Iterator[Label]:
    end = 0
    for label in labels:
        if label.start >= end:
            end = label.end
            yield label


def _chained(text: str, before: Label, grammar: Grammar) -> Label | None:
    match = CHAINED(text, before.end)
    if match and (label := _label(text, match, Place.CHAINED, grammar)):
        label.chained_to = before
        return label
    return None


def _label(text: str, match: re.Match[str], place: Place, grammar: Grammar) -> Label | None:
    form, readings = grammar.read(match)
    if not readings:
        return None
    start, end = match.span("label")
    rest_start = separator.end() if (separator := SEPARATOR(text, end)) else end
    rest = text[rest_start : rest_start + _LOOK_AHEAD].partition("\n")[0].rstrip()
    return Label(match.start() if place is Place.LINE else start, start, end, rest, rest_start, readings, form, place)
