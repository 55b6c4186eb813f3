"""What a label is worth by its look alone: the price of leaving it out of the tree.

The prices are set against those in `moves`. Of several doubts about a label, the gravest counts.
"""

import re

from splitter.document.labels import NUMERAL
from splitter.splitting.provisions import captions
from splitter.splitting.provisions.labels import Label, Place
from splitter.splitting.provisions.numbers import ANNEX, ARTICLE

SURE = 7.0  # counts whatever its number: 第五条 and a space, at the start of a paragraph
PLAIN = 4.0  # may open a level, or leave a gap
LIKELY = 3.0  # may open a level
DOUBTFUL = 1.5  # counts if it has the very number that is due
UNLIKELY = -1.0  # counts only if other numbers need it
NOTHING = -100.0

_FULL_LINE = 50  # columns: a line this long may have ended only because the page did
_FINISHED = re.compile(
    r"""(?:[.:;!?。：；！？—–|_＿=-]|[;,] (?:and|or|and/or|but)|[；，][或和及且]者?)["'”’)）\]】*]*$"""
).search
_REFERENCE = re.compile(
    rf"""[,;)，。；）] | [a-z]++(?![A-Z]) | (?:OF|AND|OR|SHALL|HEREOF|ABOVE|BELOW)\b
      | (?:\([^)]{{1,80}}\)[ ]?)++ (?:[,;]|[a-z]) | (?:Paragraph|Para\.|Abs\.)[ ]\d+,?[ ][a-z]
      | 的 | [规規]定的 | 所[称稱列述指] | 第{NUMERAL}[款项項]""",
    re.VERBOSE,
).match
# Where no space sets the label off, more words make a reference of it.
_CLOSE_REFERENCE = re.compile(
    rf"[的所之第至和或与與及]|、第|中[的所规規约約]|[规規约約]定|确定的|列明|另有|[项項]下|不?[适適]用|[（(]{NUMERAL}"
).match
_QUANTITY = re.compile(
    r"[万萬亿元倍米吨%％]|个月|个百分点|公[里斤]|小时|[年天日月][，。内的\d]"
    r"|(?:per ?cent|[mb]illion|times|[KMGT]B|GHz|USD|EUR|RMB|CNY)\b"
    r"|(?i:(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?,? \d{4})"
).match
_FILING = re.compile(r"(?i)exhibit\s+\d+[.(]\w").match  # Exhibit 10.4 numbers the whole document in a filing
_CELLS = re.compile(r"[\u3400-\u9fff]{2}\s++[\u3400-\u9fff]{2}|\S\s\s++\S.*\s\s++\S").search
_WORDS = re.compile(r"[^\W\d]|[＿\[]").search
_LOWER_CASE = re.compile(r"[a-z]++(?![A-Z])|[,;，。；、]").match
_ENUMERATION = re.compile(rf"{NUMERAL}[、条條款项項]|[{'甲乙丙丁'}][、方双雙两三]").match


def of_wording(label: Label, text: str) -> float:
    """By the label's form and the words after it."""
    if label.form in ("counted", "worded"):
        return _of_worded(label, text)
    if label.form in ("annex", "closing"):
        return LIKELY if not label.rest or label.title_end else NOTHING
    if label.form == "dotted":
        return _of_dotted(label, text)
    if label.form == "bare" and text[label.start].isdecimal():
        return _of_bare(label, text)
    if text[label.end - 1] == "、" and not text[label.start].isdecimal() and _ENUMERATION(label.rest):
        return UNLIKELY  # 甲、乙双方
    return PLAIN


def of_place(label: Label, line_before: str, is_new_paragraph: bool) -> float:
    """By what stands before it."""
    if label.place is Place.CHAINED:
        return DOUBTFUL
    if label.place is Place.INSIDE:
        is_named = label.form == "counted" or (label.title and label.form in ("worded", "dotted", "stopped"))
        is_named = is_named or (label.form == "dotted" and line_before.endswith("。"))
        return DOUBTFUL - 0.5 if is_named and label.level >= ARTICLE else UNLIKELY
    if label.follows_title or captions.width(line_before) < _FULL_LINE or _FINISHED(line_before[-12:]):
        return SURE
    if is_new_paragraph and not line_before[-1].islower():
        return PLAIN
    return LIKELY if label.title_end else DOUBTFUL


def of_row(label: Label) -> float:
    """A row of short cells, or one with figures, is data under a serial number."""
    cells = [cell for cell in map(str.strip, label.rest.split("|")) if cell]
    if label.form in ("counted", "worded") and label.level != ANNEX:
        return SURE
    has_text = any(captions.width(cell) >= _FULL_LINE or cell[-1] in ".。;；" for cell in cells)
    is_bilingual = len({bool(captions.HAN(cell)) for cell in cells if _WORDS(cell)}) == 2
    if label.level == ANNEX or not (has_text or len(cells) == 1 or (is_bilingual and all(map(_WORDS, cells)))):
        return UNLIKELY
    return PLAIN if label.form != "bare" or len(cells) <= 2 else UNLIKELY


def _of_worded(label: Label, text: str) -> float:
    is_set_off = label.rest_start > label.end or not label.rest or label.rest[0] in "【〔[（("
    is_close = label.rest_start == label.end or text[label.end] == "、"
    if _REFERENCE(label.rest) or (is_close and _CLOSE_REFERENCE(text, label.end)):
        return UNLIKELY if text[label.end : label.rest_start].strip() in (".", ":") else NOTHING
    if label.level >= ARTICLE:
        return SURE if is_set_off else DOUBTFUL + 0.5
    if _FILING(text, label.start):
        return NOTHING
    if label.rest and not label.title_end:
        return (
            DOUBTFUL if is_set_off and (label.level != ANNEX or text[label.start : label.end].isupper()) else UNLIKELY
        )
    return PLAIN if label.level == ANNEX or not is_set_off else SURE


def _of_dotted(label: Label, text: str) -> float:
    if not label.rest:
        return DOUBTFUL
    if _QUANTITY(label.rest) or not _WORDS(label.rest):
        return UNLIKELY
    if _LOWER_CASE(label.rest):
        return LIKELY if re.search(r"[:;—](?: and| or)?\s*$", text[max(label.lead - 12, 0) : label.lead]) else UNLIKELY
    is_range = "-" in label.readings[0].style.name
    return DOUBTFUL if is_range or text[label.end] == "(" else PLAIN


def _of_bare(label: Label, text: str) -> float:
    """Page numbers, footnotes and amounts look the same."""
    if not label.rest or label.rest_start == label.end:
        return UNLIKELY if label.title_end else NOTHING
    if _QUANTITY(label.rest) or _LOWER_CASE(label.rest) or not _WORDS(label.rest[:2] + label.rest[:1].strip("\"“‘'(")):
        return NOTHING if label.rest[0] != "(" else DOUBTFUL
    return UNLIKELY if label.title_end and _CELLS(label.rest) else DOUBTFUL
