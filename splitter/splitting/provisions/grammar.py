"""The forms that a label can have."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from splitter.document.labels import CHINESE_DIGITS, NUMERAL
from splitter.splitting.provisions import numbers
from splitter.splitting.provisions.captions import HAN
from splitter.splitting.provisions.numbers import ANNEX, CHAPTER, ORDINALS, ROMAN, SPELT, STEMS, Reading

_BLANK = r"[^\S\n]"
# What may stand before a label: indentation, Markdown, a row's bar, a box to tick, a draft's bracket.
_MARKS = rf"(?:{_BLANK}|[\ufeff#>*|•·□☐☑☒]|\[(?=[\d(])|-(?= )|~~|【(?=[第附])){{0,200}}+"
_SINGLE = rf"\d{{1,3}}[A-Z]{{0,2}}|[a-z]{{1,7}}|[A-Z]{{1,7}}|[ａ-ｚＡ-ＺⅠ-Ⅻⅰ-ⅻ{STEMS}]|[{CHINESE_DIGITS}]{{1,4}}"
_BRACKETED = rf"[(（﹙【〔〈][ ]?(?!x[ ])(?P<bracketed>{_SINGLE})[ ]?[)）﹚】〕〉]"  # ( x ) is a ticked box
_AMOUNT = r"\d{1,3}(?:[万亿元%％岁]|个(?:月|工作日)|[日天周年]内|小时|周岁)"  # so 2.30日内 is item 2
_DOTTED = r"""
    (?:\d{1,3}|[IVX]{1,5}|[A-Z](?=.\d)) (?:[.．]\d{1,3}+|\.[A-Za-z](?=\.[\d\s])){1,5}+       # 1.2, A.1, I.A.1.
        (?:[A-Z](?=[\s.]))?                                                                 # 1.2A
  | \d\d?(?:\.[ ]\d\d?){1,4}+ (?=[ \u3000]+(?![个名人次份项年月日天周岁小分万元])[\u3400-\u9fff])   # 1. 2 术语
  | \d\d?[-－]\d\d?+(?![-－])                                                                # 1-2
  | [A-H]\d\d?(?=\.?[ \t])                                                                  # A1
"""
_WORDLESS = rf"""
    (?!\d\d?[.．]{_AMOUNT}) (?P<dotted>{_DOTTED}) (?:\\?[.．、](?!\d))?+ (?![%％\d/,，;)）-])
  | {_BRACKETED} [.、．]?                                                                     # (a), （一）
  | (?P<closed>{_SINGLE}) [)）] 、?                                                           # a)
  | (?P<stopped>{_SINGLE}) [ ]?\\?                                                            # 1., 一、, but not U.S.
        (?: [、．] | [，：:](?!\d) | \.(?={_AMOUNT}|(?:19|20)\d\d(?!\d)|\d{{4,}}[^\x00-\x7f])
          | \.(?!\d|(?<=[A-Za-z]\.)(?:[a-z]|[A-Z]\.)) )
  | (?P<circled>[①-⒛㈠-㈩])
  | (?P<bare>\d{{1,3}}[A-Z]?(?=[\s*]|$)|\d\d?(?=[\u3400-\u9fff]))                             # 1 Scope
  | (?P<letter>[A-ZＡ-Ｚ]|[IVX]{{2,5}}|[{CHINESE_DIGITS}]{{1,3}})(?={_BLANK})                  # A Scope
"""
CHAINED = re.compile(
    rf"[ \t\u3000.*—–\u2060-]{{0,8}}?(?P<label>{_BRACKETED}|(?<![\d.-])(?P<stopped>[1一a])[.、．](?![\d.a-z]))"
).match
SEPARATOR = re.compile(rf"(?:{_BLANK}|[.:：．、】*|—–\u2060]|-(?!\d))*+").match

# The patterns have a group for each form. Besides the items: 第三条, 1.2, Article 3, FIRST SCHEDULE, 附件 and 附则.
_ITEM_MARKS = {"bracketed": "()", "stopped": ".", "closed": ")", "circled": "", "bare": "", "letter": ""}
_FORMS = ("counted", "dotted", "worded", *_ITEM_MARKS, "ordinal", "annex", "closing")


class Grammar(NamedTuple):
    at_line_start: re.Pattern[str]
    inside_line: re.Pattern[str]
    levels: Mapping[str, int]  # by word, without its spaces

    def read(self, match: re.Match[str]) -> tuple[str, Sequence[Reading]]:
        """The form of a match's label, and its readings."""
        form = next(name for name in _FORMS if name in match.re.groupindex and match[name])
        return form, _readings(match, form, self.levels)


def _readings(match: re.Match[str], form: str, levels: Mapping[str, int]) -> Sequence[Reading]:
    if form in _ITEM_MARKS:
        return numbers.item(match[form], _ITEM_MARKS[form])
    if form == "dotted":
        return numbers.dotted(match[form])
    if form == "counted":
        word, numeral = "".join(match["unit"].split()), "".join(match[form].split()).replace("○", "〇")
        return numbers.worded(word, levels[word], numeral + (match["insertion"] or ""))
    if form == "worded":
        word = "".join(match["word"].split())
        return numbers.worded(word, levels[word], match[form] + (match["lettered"] or ""))  # Schedule 2.1(b)
    if form == "ordinal":
        return numbers.worded(match["annex_word"], ANNEX, match[form])
    return numbers.unnumbered(ANNEX if form == "annex" else CHAPTER)


@lru_cache(maxsize=16)
def with_words(words: tuple[tuple[str, int], ...]) -> Grammar:
    """`words` has each word with its level."""
    after = _any_of(word for word, level in words if HAN(word) and level != ANNEX)
    before = _any_of(word for word, level in words if not HAN(word) and level != ANNEX)
    annex = _any_of(word for word, level in words if level == ANNEX)
    dotted = r"\d{1,4}(?:[-.．]\d{1,4}){1,5}+"
    spaced = rf"(?:[{CHINESE_DIGITS}○][ ]?){{0,8}}[{CHINESE_DIGITS}○]"
    numbered = rf"""
        第{_BLANK}{{0,3}} (?P<counted>{dotted}|{spaced}|{NUMERAL}) {_BLANK}{{0,3}} (?P<unit>{after})
            (?:[ ]?(?P<insertion>之{NUMERAL}))?+
      | (?P<word>(?P<of_annex>{annex})|{before}) (?:(?<![A-Za-z])|{_BLANK}|(?=\d))
            (?:{_BLANK}{{0,3}}|\s{{1,4}}(?=(?:\d\d?|[A-Z]{{1,9}})\r?$))
            (?:No\.[ ]?|\#)? (?:["“]|(?<=[\u3400-\u9fff])(?P<opened>[(（]))?
            (?P<worded>(?>(?:{dotted}|\d{{1,4}})[A-Za-z]{{0,2}}?\b|{dotted}|{NUMERAL}|[Ⅰ-ⅫＡ-Ｚ]
                         |(?:{SPELT}|{ROMAN}|[A-Z](?:[-.]\d\d?)?)(?![A-Za-z\d'’]))) (?(opened)[)）]|["”]?)
            (?(of_annex)(?:(?<=\d)\((?P<lettered>[a-z])\))?+)
      | (?=[A-Z]) (?P<ordinal>(?ai:{ORDINALS})) [ ] (?P<annex_word>{annex})\b
      | {_WORDLESS}
    """
    unnumbered = rf"""
        (?P<closing>附{_BLANK}*+[则則](?=\**{_BLANK}*+$))
      | (?P<annex>(?:THE[ ])?(?:{annex}))
            (?=\** (?: {_BLANK}*+(?:$|[:：—–]) | [ ]-[ ] | (?<![A-Za-z]){_BLANK}
                     | (?<=[A-Z]){_BLANK}++(?:{before})s?[ ]\d ))  # SCHEDULE, and the section that brings it in
    """
    # After a sentence, wide spacing, a title in capitals or a page number; before a Chinese label or a first item.
    lost_line_break = rf"""
        [.:;] (?:["”)]|[ ](?:and|or))?+ {_BLANK}++ | [。；：＿] [”）]?+ {_BLANK}*+ | \.[—–]
      | [ ](?<=\S[ ]){_BLANK}{{2,}}+ | [ ](?<=[A-Z]{{3}}[ ])(?=\d\d?\.\d|SEC|Sec) | [ \u3000](?=第)
      | [ ](?<=\d[ ])(?=\d\d?\.[\d ]) | [ \u3000](?=\([aAi1]\)[ ][A-Z]|（[一1]）|[1一]、)
    """
    flags = re.VERBOSE | re.MULTILINE
    return Grammar(
        re.compile(rf"^{_MARKS}(?P<label>{numbered}|{unnumbered})", flags),
        re.compile(rf"(?:{lost_line_break})(?P<label>{numbered})", flags),
        {"".join(form.split()): level for word, level in words for form in (word, word.upper())},
    )


def _any_of(words: Iterator[str]) -> str:
    """As written or in capitals, and in Chinese also spaced out, as in 附 录."""
    forms = sorted({form for word in words for form in (word, word.upper())}, key=lambda form: (-len(form), form))
    patterns = [(f"{_BLANK}{{0,4}}" if HAN(form) else "").join(map(re.escape, form)) for form in forms]
    return "|".join(patterns) or "(?!)"
