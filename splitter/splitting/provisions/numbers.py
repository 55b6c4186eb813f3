"""Reads a label as a style and a number: (c) is number 3 in the style (a)."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from splitter.document.labels import NUMERAL, numeral_value, roman_value
from splitter.splitting.rules.values import LABEL_LEVELS

# A lower level usually stands over a higher one. Those up to CLAUSE are the levels of a rule's heading patterns.
ANNEX, CHAPTER, ARTICLE, SECTION = (LABEL_LEVELS[kind] for kind in ("annex", "chapter", "article", "section"))
CLAUSE = 8  # 1.2, and one more for each further part
_ITEM_LEVELS = {"壹.": 20, "一.": 21, "I.": 21, "(一)": 22, "1.": 23, "A.": 24, "(i)": 26, "i.": 26, "①": 26}
_OTHER_ITEMS = 25

ROMAN = "(?=[IVXLC])C{0,3}(?:XC|XL|L?X{0,3})(?:IX|IV|V?I{0,3})"
STEMS = "甲乙丙丁戊己庚辛壬癸"
_UNITS = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen"
)
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
ORDINALS = _ORDINALS.replace(" ", "|")
_SPELT = {word: value for words in (_UNITS, _ORDINALS) for value, word in enumerate(words.split(), 1)}
_SPELT |= {"twenty": 20, "thirty": 30, "forty": 40, "fifty": 50}
SPELT = f"(?ai:(?:(?:twen|thir|for|fif)ty[- ])?(?:{'|'.join(sorted(_SPELT, key=len, reverse=True))}))"

_IS_ROMAN = re.compile(ROMAN, re.IGNORECASE).fullmatch
_IS_SPELT = re.compile(SPELT).fullmatch
_IS_NUMERAL = re.compile(NUMERAL).fullmatch
_WITH_INSERTION = re.compile(rf"(.*?\d|.+(?=之))(?:([A-Za-z]{{1,2}})|之({NUMERAL}))").fullmatch
_PARTS = re.compile("[-.]").split


class Style(NamedTuple):
    """What the labels of one sequence share. Two styles of one `family` are easily mistyped for each other."""

    name: str
    family: str
    level: int
    is_item: bool = False  # a single number with no word, as 1. and (a) are


class Reading(NamedTuple):
    style: Style
    number: tuple[int, ...]  # (3, 2) for 3.2, and empty for a heading that has none
    inserted: int = 0  # 1 for 12A and 第十二条之一, which stand between 12 and 13


def unnumbered(level: int) -> tuple[Reading, ...]:
    return (Reading(Style("", "", level), ()),)


@lru_cache(maxsize=4096)
def worded(word: str, level: int, numeral: str) -> tuple[Reading, ...]:
    """The readings of Article IV, 第四条 or Section 4.01."""
    numeral, inserted = _without_insertion(_plain(numeral))
    head, *parts = _PARTS(numeral) if not _IS_SPELT(numeral) else [numeral]
    tail = tuple(int(part) for part in parts if part.isdecimal() and int(part))
    if len(tail) == 1 and "-" in numeral and not word.isascii() and word != "§":  # Taiwan writes 第 12-1 條
        inserted, tail = tail[0], ()
    if tail and level >= ARTICLE:
        level = SECTION
    depth = len(tail) if level else 0
    style = Style(f"{word.lower()}{'.1' * depth}", f"{depth + 1} parts" if depth else f"level {level}", level)
    return tuple(Reading(style, (value, *tail), inserted) for _, value in _values(head))


@lru_cache(maxsize=4096)
def dotted(numeral: str) -> tuple[Reading, ...]:
    """The readings of 4.2, 4-2, A.2, A2 or IV.B. Zeros only fill a place, so 4.0 is 4, and 4.0.2 is 4.2."""
    numeral, inserted = _without_insertion(_plain(numeral))
    head, *parts = re.findall(r"\d+|[A-Za-z]+", numeral)
    tail = tuple(filter(None, (int(part) if part.isdecimal() else _letter(part) for part in parts)))
    if not tail:
        return item(head, ".")
    name = "1" + ("-1" if "-" in numeral else ".1") * len(tail)
    style = Style(name, f"{len(tail) + 1} parts", CLAUSE + len(tail) - 1)
    readings = [Reading(style, (value, *tail), inserted) for _, value in _values(head)]
    if len(parts) == 2 and parts[0] == "0":  # or 4.0.2 was inserted before 4.1
        readings += [Reading(style, (value, 0), tail[0]) for _, value in _values(head)]
    return tuple(readings)


@lru_cache(maxsize=4096)
def item(numeral: str, mark: str) -> tuple[Reading, ...]:
    """The readings of a single number. `mark` is "()", ")", "." for any stop, or empty."""
    if "①" <= numeral <= "⒛" or "㈠" <= numeral <= "㈩":
        return _circled(numeral)
    numeral, inserted = _without_insertion(_plain(numeral))
    readings = [Reading(_item_style(first, mark), (value,), inserted) for first, value in _values(numeral)]
    if re.fullmatch("[a-z][a-c]", numeral):  # (ba) was inserted after (b)
        readings.append(Reading(_item_style("a", mark), (_letter(numeral[0]),), _letter(numeral[1])))
    if re.fullmatch("a[b-z]", numeral):  # after z come aa and ab
        readings.append(Reading(_item_style("a", mark), (26 + _letter(numeral[1]),)))
    return tuple(readings)


def _circled(character: str) -> tuple[Reading, ...]:
    plain = _plain(character)
    if numeral := plain.strip("().") if not plain.isdecimal() else "":
        return item(numeral, "()" if "(" in plain else ".")
    return (Reading(Style("①", "①", _ITEM_LEVELS["①"], is_item=True), (int(plain),)),)


def _item_style(first: str, mark: str) -> Style:
    name = f"({first})" if mark == "()" else first + mark
    return Style(
        name,
        first.lower() + (")" if ")" in mark else "."),
        _ITEM_LEVELS.get(name if mark else f"{name}.", _OTHER_ITEMS),
        is_item=True,
    )


def _values(numeral: str) -> Iterator[tuple[str, int]]:
    """Each way of counting that has this numeral, known by its first, and the numeral's value in it."""
    if numeral.isdecimal():
        yield "1", int(numeral)
    elif _IS_NUMERAL(numeral):
        yield "一" if numeral[0] in "〇一二三四五六七八九十" else "壹", numeral_value(numeral)
    elif numeral in STEMS:
        yield "甲", STEMS.index(numeral) + 1
    elif _IS_SPELT(numeral):
        yield "one", sum(_SPELT[word] for word in re.split("[- ]", numeral.lower()))
    elif numeral.isascii():
        if _IS_ROMAN(numeral) and numeral not in ("c", "C"):
            yield "I" if numeral.isupper() else "i", roman_value(numeral)
        if len(set(numeral)) == 1:  # after z come aa and bb
            yield "A" if numeral.isupper() else "a", 26 * (len(numeral) - 1) + _letter(numeral[0])


def _without_insertion(numeral: str) -> tuple[str, int]:
    found = _WITH_INSERTION(numeral)
    if not found:
        return numeral, 0
    return found[1], sum(map(_letter, found[2])) if found[2] else numeral_value(found[3])


def _letter(letter: str) -> int:
    return ord(letter.lower()) - ord("a") + 1


def _plain(numeral: str) -> str:
    return unicodedata.normalize("NFKC", numeral)
