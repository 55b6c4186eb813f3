"""Finds whatever looks like a label. Whether it is one is decided later."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache
from math import inf
from operator import attrgetter
from typing import NamedTuple

from splitter.document.labels import CHINESE_DIGITS, NUMERAL
from splitter.document.model import Heading
from splitter.splitting.boundaries.zones import Zones
from splitter.splitting.provisions import numbers
from splitter.splitting.provisions.captions import HAN
from splitter.splitting.provisions.numbers import ANNEX, CHAPTER, ORDINALS, ROMAN, SPELT, STEMS, Reading, Style
from splitter.splitting.rules.values import LABEL_LEVELS

_LOOK_AHEAD = 240  # characters after a label: more than any title
_BLANK = r"[^\S\n]"
_MARKS = rf"(?:{_BLANK}|[\ufeff#>*|•·]|-(?= )){{0,200}}+"  # indentation, Markdown and a row's bar
_SINGLE = rf"\d{{1,3}}[A-Z]{{0,2}}|[a-z]{{1,7}}|[A-Z]{{1,7}}|[ａ-ｚＡ-ＺⅠ-Ⅻⅰ-ⅻ{STEMS}]|[{CHINESE_DIGITS}]{{1,4}}"
_BRACKETED = rf"[(（][ ]?(?!x[ ])(?P<bracketed>{_SINGLE})[ ]?[)）]"  # ( x ) is a ticked box
_AMOUNT = r"\d{1,3}(?:[万亿元%％岁]|个(?:月|工作日)|[日天周年]内|小时|周岁)"  # so 2.30日内 is item 2
_WORDLESS = rf"""
    (?!\d\d?[.．]{_AMOUNT})                                                                  # 1.2, A.1, 1-2
        (?P<dotted>(?:\d{{1,3}}|[A-Z])(?:[.．]\d{{1,3}}+){{1,5}}+(?:[A-Z](?=[\s.]))?|\d\d?[-－]\d\d?+(?![-－]))
        (?:\\?[.．、](?!\d))?+ (?![%％\d/,，;)）-])
  | {_BRACKETED} [.、．]?                                                                     # (a), （一）
  | (?P<closed>{_SINGLE}) [)）] 、?                                                           # a)
  | (?P<stopped>{_SINGLE}) [ ]?\\?                                                            # 1., 一、, but not U.S.
        (?:[、．]|\.(?={_AMOUNT})|\.(?![A-Za-z]\.|\d{{1,3}}(?!\d)|(?<=[A-Za-z]\.)[a-z\d]))
  | (?P<circled>[①-⒛㈠-㈩])
  | (?P<bare>\d{{1,3}}[A-Z]?(?=[\s*]|$)|\d\d?(?=[\u3400-\u9fff]))                             # 1 Scope
  | (?P<letter>[A-ZＡ-Ｚ]|[IVX]{{2,5}}|[{CHINESE_DIGITS}]{{1,3}})(?={_BLANK})                  # A Scope
"""
_CHAINED = re.compile(rf"[ \t\u3000.*—–\u2060-]{{0,8}}?(?P<label>{_BRACKETED})").match
_SEPARATOR = re.compile(rf"(?:{_BLANK}|[.:：．、*|—–\u2060]|-(?!\d))*+").match

# The groups of the patterns, each for a form of label, and the marks that the items among them have.
_ITEM_MARKS = {"bracketed": "()", "stopped": ".", "closed": ")", "circled": "", "bare": "", "letter": ""}
_FORMS = ("counted", "dotted", "worded", *_ITEM_MARKS, "ordinal", "annex", "closing")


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
    form: str  # the group of the pattern that took it
    place: Place = Place.LINE
    chained_to: "Label | None" = None

    # What `evidence` adds
    worth: float = 0.0
    title: str = ""
    title_end: int = 0  # if the title takes the rest of its line, or the next line
    is_chinese: bool = False
    follows_amendment: bool = False  # the line before says that new wording follows
    follows_title: bool = False  # there is only a title between it and the label before
    is_introduced: bool = False  # the text of the label before ends in a colon just over it
    follows_lead_in: bool = False  # a paragraph of its own, such as a definition, does so
    passage: int = 0  # how many signature blocks and the like stand before it
    heading: Heading | None = None  # what the reader or a user's pattern made of its line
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
        return style.family, number, inserted

    @property
    def rest_end(self) -> int:
        return self.rest_start + len(self.rest)


class _Grammar(NamedTuple):
    at_line_start: re.Pattern[str]
    inside_line: re.Pattern[str]
    levels: Mapping[str, int]  # by word, in lower case


def find(text: str, words: Mapping[str, Sequence[str]]) -> list[Label]:
    """In order. `words` is a rule's `labels`."""
    grammar = _grammar(tuple((word, LABEL_LEVELS[kind]) for kind in words for word in words[kind]))
    labels: dict[int, Label] = {}
    for place, pattern in ((Place.LINE, grammar.at_line_start), (Place.INSIDE, grammar.inside_line)):
        for match in pattern.finditer(text):
            label = _label(text, match, place, grammar.levels) if match.start("label") not in labels else None
            while label:
                labels[label.start] = label
                label = _chained(text, label)
    return list(_apart(labels[start] for start in sorted(labels)))


def with_added(labels: Sequence[Label], added: Sequence[Heading]) -> list[Label]:
    """The headings that a user's patterns found, at the patterns' levels, take the place of any labels in them."""
    taken = Zones((heading.start - 1, heading.end) for heading in added)
    merged = [label for label in labels if not taken.around(label.start)]
    for heading in added:
        start, end = heading.start, heading.end
        label = Label(start, start, end, "", end, numbers.unnumbered(heading.level), "added")
        label.worth, label.heading, label.title_end = inf, heading, end
        merged.append(label)
    return sorted(merged, key=attrgetter("start"))


def _apart(labels: Iterator[Label]) -> Iterator[Label]:
    end = 0
    for label in labels:
        if label.start >= end:
            end = label.end
            yield label


def _chained(text: str, before: Label) -> Label | None:
    match = _CHAINED(text, before.end)
    if match and (label := _label(text, match, Place.CHAINED, {})):
        label.chained_to = before
        return label
    return None


def _label(text: str, match: re.Match[str], place: Place, levels: Mapping[str, int]) -> Label | None:
    form = next(name for name in _FORMS if name in match.re.groupindex and match[name])
    readings = _readings(match, form, levels)
    if not readings:
        return None
    start, end = match.span("label")
    rest_start = separator.end() if (separator := _SEPARATOR(text, end)) else end
    rest = text[rest_start : rest_start + _LOOK_AHEAD].partition("\n")[0].rstrip()
    return Label(match.start() if place is Place.LINE else start, start, end, rest, rest_start, readings, form, place)


def _readings(match: re.Match[str], form: str, levels: Mapping[str, int]) -> Sequence[Reading]:
    if form in _ITEM_MARKS:
        return numbers.item(match[form], _ITEM_MARKS[form])
    if form == "dotted":
        return numbers.dotted(match[form])
    if form == "counted":
        word = "".join(match["unit"].lower().split())
        return numbers.worded(word, levels[word], match[form] + (match["insertion"] or ""))
    if form == "worded":
        word = "".join(match["word"].split())
        return numbers.worded(word, levels[word.lower()], match[form])
    if form == "ordinal":
        return numbers.worded(match["annex_word"], ANNEX, match[form])
    return numbers.unnumbered(ANNEX if form == "annex" else CHAPTER)


@lru_cache(maxsize=16)
def _grammar(words: tuple[tuple[str, int], ...]) -> _Grammar:
    after = _any_of(word for word, level in words if HAN(word) and level != ANNEX)
    before = _any_of(word for word, level in words if not HAN(word) or level == ANNEX)
    annex = _any_of(word for word, level in words if level == ANNEX)
    dotted = r"\d{1,4}(?:[-.．]\d{1,4}){1,5}+"
    numbered = rf"""
        第{_BLANK}{{0,3}} (?P<counted>{dotted}|{NUMERAL}) {_BLANK}{{0,3}} (?P<unit>{after})
            (?:[ ]?(?P<insertion>之{NUMERAL}))?+
      | (?P<word>{before}) (?:(?<![A-Za-z])|{_BLANK}|(?=\d)) (?:{_BLANK}{{0,3}}|\s{{1,4}}(?=\d\d?\r?$))
            (?:No\.[ ]?)? ["“]?
            (?P<worded>(?>(?:{dotted}|\d{{1,4}})[A-Za-z]{{0,2}}?\b|{dotted}|{NUMERAL}|[Ⅰ-ⅫＡ-Ｚ]
                         |(?:{SPELT}|{ROMAN}|[A-Z](?:[-.]\d\d?)?)(?![A-Za-z\d'’]))) ["”]?
      | (?=[A-Z]) (?P<ordinal>(?i:{ORDINALS})) [ ] (?P<annex_word>{annex})\b
      | {_WORDLESS}
    """
    unnumbered = rf"""
        (?P<closing>附{_BLANK}*+[则則](?=\**{_BLANK}*+$))
      | (?P<annex>(?:THE[ ])?(?:{annex})(?=\**(?:{_BLANK}*+(?:$|[:：—–])|[ ]-[ ]|(?<![A-Za-z]){_BLANK})))
    """
    lost_line_break = rf"""
        [.:;] (?:["”)]|[ ](?:and|or))?+ {_BLANK}++ | [。；：＿] [”）]?+ {_BLANK}*+ | \.[—–]
      | [ ](?<=\S[ ]){_BLANK}{{2,}}+ | [ ](?<=[A-Z]{{3}}[ ])(?=\d\d?\.\d|SEC|Sec) | [ \u3000](?=第)
    """
    flags = re.VERBOSE | re.MULTILINE
    return _Grammar(
        re.compile(rf"^{_MARKS}(?P<label>{numbered}|{unnumbered})", flags),
        re.compile(rf"(?:{lost_line_break})(?P<label>{numbered})", flags),
        {"".join(word.lower().split()): level for word, level in words},
    )


def _any_of(words: Iterator[str]) -> str:
    forms = {form for word in words for form in (word, word.upper())}
    longest_first = sorted(forms, key=lambda form: (-len(form), form))
    # Chinese headings are often spaced out, as in 附 录.
    return (
        "|".join((f"{_BLANK}{{0,4}}" if HAN(form) else "").join(map(re.escape, form)) for form in longest_first)
        or "(?!)"
    )
