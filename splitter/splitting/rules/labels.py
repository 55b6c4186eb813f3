"""A rule's `labels`, and the heading patterns that stand in for them on an instance of the first release.

That release knows the method "heading" and the key `headings`, and passes over any other key of a stored plan. So a
plan with `labels` also has `headings`, which find the plainest labels. Later releases ignore those.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from splitter.document.labels import NUMERAL, counted
from splitter.splitting.provisions.captions import HAN
from splitter.splitting.provisions.numbers import ANNEX, ARTICLE, CHAPTER, CLAUSE, SECTION
from splitter.splitting.rules.options import HeadingPattern
from splitter.splitting.rules.values import LABEL_LEVELS

_TEXT = r"[.:：、]?+\**+(?:$|[^\S\n]*+(?=[\p{Han}【“《（])|[^\S\n]++(?:[-—–] )?(?=[\p{Lu}\"\[*]|\(\w+\) \p{Lu}))"
_NO_REFERENCE = r"(?![所第至和或与及、]|规定|约定|不?适用|[^\S\n]*(?:的|规定的|所[称列述指]))"
_TITLE = r"(?:[^\n。；;.]{1,80})?$"
_WORDLESS: list[HeadingPattern] = [
    {"level": ARTICLE - 1, "pattern": r"(\d\d?)[.、．]\D[^\n。；;]{1,80}$(?=\s*\**\1\.\d)"},
    {"level": ARTICLE - 1, "pattern": rf"\d\d?\. \p{{Lu}}{_TITLE}(?!\s*\d+\.\D)", "not_under": [ARTICLE, SECTION]},
    {"level": ARTICLE, "pattern": r"(?P<label>[一二三四五六七八九十]{1,3}、)", "fallback": True},
    {"level": CLAUSE, "pattern": rf"(?P<label>[1-9]\d?\.\d\d?){_TEXT}(?![万亿元倍])"},
    {"level": CLAUSE + 1, "pattern": rf"(?P<label>[1-9]\d?(?:\.\d\d?){{2,4}}){_TEXT}"},
]


def inherit(base: Mapping[str, Any], keys: Mapping[str, Any]) -> dict[str, Any]:
    """A rule file's keys over those of its base. Its own `headings` replace the base's labels too."""
    settings = {**base, **keys}
    if "labels" in keys and "headings" in keys:
        raise ValueError("keys `labels` and `headings` exclude each other: use `add_headings` with `labels`")
    if "labels" in keys:
        settings["labels"] = {**base.get("labels", {}), **keys["labels"]}
        settings["headings"] = [*_patterns(settings["labels"])]
    elif "headings" in keys:
        settings.pop("labels", None)
    return settings


def _patterns(labels: Mapping[str, Sequence[str]]) -> Iterator[HeadingPattern]:
    for kind, words in labels.items():
        level = LABEL_LEVELS[kind]
        if label := "|".join(_forms(words, level)):
            article = rf"(?P<label>{label}){_NO_REFERENCE}{_TEXT}"
            division = rf"(?P<label>{label})$|(?:{label}){_NO_REFERENCE}{_TEXT}{_TITLE}"
            yield {"level": level or CHAPTER, "pattern": article if level >= ARTICLE else division}
    yield from _WORDLESS


def _forms(words: Sequence[str], level: int) -> Iterator[str]:
    after = [word for word in words if HAN(word) and level != ANNEX]
    before = [form for word in words if word not in after for form in dict.fromkeys([word, word.upper()])]
    if after:
        yield counted("|".join(map(re.escape, after))) + f"(?:之{NUMERAL})?+"
    if before:
        yield rf"(?:{'|'.join(map(re.escape, before))}) ?(?:\d++(?:\.\d+)*+[A-Za-z]?|{NUMERAL}|[IVXLC]++|[A-Z]\b)"
