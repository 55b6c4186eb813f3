"""What a label is worth by its form and the words after it."""

import re

from splitter.document.labels import NUMERAL
from splitter.splitting.provisions import captions
from splitter.splitting.provisions.labels import Label
from splitter.splitting.provisions.numbers import ANNEX, ARTICLE, STEMS
from splitter.splitting.provisions.worth import DOUBTFUL, LIKELY, NOTHING, PLAIN, SURE, UNLIKELY

_REFERENCE = re.compile(
    rf"""[,;)，。；）] | [a-z]++(?![A-Z]) | (?:OF|AND|OR|SHALL|HEREOF|ABOVE|BELOW)\b
      | (?:\([^)]{{1,80}}\)[ ]?)++ (?:[,;]|[a-z]) | (?:Paragraph|Para\.|Abs\.)[ ]\d+,?[ ][a-z]
      | 的 | [规規]定的 | 所[称稱列述指] | 第{NUMERAL}[款项項]""",
    re.VERBOSE,
).match
# Where no space sets the label off, more words make a reference of it.
_CLOSE_REFERENCE = re.compile(
    r"[的所之第至和或与與及份张張页頁]|、第|中[的所规規约約]|[规規约約]定|确定的|列明|另有|[项項]下|不?[适適]用"
    rf"|[（(]{NUMERAL}"
).match
_QUANTITY = re.compile(
    r"[万萬亿元倍米吨%％]|个月|个百分点|公[里斤]|小时|[年天日月][，。内的\d]"
    r"|(?:per ?cent|[mb]illion|times|[KMGT]B|GHz|USD|EUR|RMB|CNY)\b"
    r"|(?i:(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?,? \d{4})"
).match
_FILING = re.compile(r"(?i)exhibit\s+\d+[.(]\w").match  # Exhibit 10.4 numbers a whole document in a filing
_ENUMERATION = re.compile(rf"(?!\d){NUMERAL}、{NUMERAL}[、条條款项項]|[{STEMS}]、[{STEMS}][、方双雙两三各]").match
_NAME_OR_AMOUNT = re.compile(r"(?m)[A-Z]\. (?:[A-Z]\. )?[A-Z][a-z]++\r?$|\d\d?[.．]\d{1,3}(?!\d)").match  # A. Smith
_COLUMNS = re.compile(r"[\u3400-\u9fff]{2}\s++[\u3400-\u9fff]{2}|\S\s\s++\S.*\s\s++\S").search
_BEFORE_ITEM = re.compile(r"(?:[:;—](?: and| or)?|[^a-z\s]\s*\n\s*\n|, (?:and|or))\s*$").search
_WORDS = re.compile(r"[^\W\d]|[＿\[]").search
_CAPITAL = re.compile(r"""["“‘'《【\[]?[^\W\da-z]""").match
_LOWER_CASE = re.compile(r"[a-z]++(?![A-Z])|[,;，。；、]").match


def worth(label: Label, text: str) -> float:
    match label.form:
        case "counted" | "worded" | "ordinal":
            return _of_worded(label, text)
        case "annex" | "closing":
            return LIKELY if not label.rest or label.title_end else NOTHING
        case "dotted":
            return _of_dotted(label, text)
        case "bare":
            return _of_bare(label)
        case "letter":
            is_set_off = label.title_end or text[label.end] in "\t\u3000"
            return DOUBTFUL if is_set_off and len(label.rest) > 3 else NOTHING
        case _:
            return _of_item(label, text)


def worth_in_row(label: Label) -> float:
    """A row of several short cells is data under a serial number, unless they are one title in two languages."""
    if label.form in ("counted", "worded"):
        return UNLIKELY if label.level == ANNEX else SURE
    cells = [cell for cell in map(str.strip, label.rest.split("|")) if cell]
    has_prose = any(captions.is_full(cell) or cell[-1] in ".。;；" for cell in cells)
    is_bilingual = all(map(_WORDS, cells)) and len({bool(captions.HAN(cell)) for cell in cells}) == 2
    is_provision = len(cells) == 1 or has_prose or is_bilingual
    return PLAIN if is_provision and label.level != ANNEX and (label.form != "bare" or len(cells) <= 2) else UNLIKELY


def _of_worded(label: Label, text: str) -> float:
    separator = text[label.end : label.rest_start]
    if _FILING(text, label.start):
        return NOTHING
    if _REFERENCE(label.rest):
        return UNLIKELY if separator.strip() in (".", ":") else NOTHING
    if separator in ("", "、") and _CLOSE_REFERENCE(text, label.end):
        return UNLIKELY
    is_set_off = separator or not label.rest or label.rest[0] in "【〔[（("
    if label.level >= ARTICLE:
        return SURE if is_set_off else LIKELY
    if label.rest and not label.title_end:  # a division has a title, but a PDF may have joined the text to it
        stands_out = label.level != ANNEX or text[label.start : label.end].isupper()
        return DOUBTFUL if is_set_off and stands_out else UNLIKELY
    return SURE if is_set_off and label.level != ANNEX else PLAIN


def _of_dotted(label: Label, text: str) -> float:
    may_be_range = "-" in label.style.name
    if not label.rest:
        return NOTHING if may_be_range else DOUBTFUL
    if _QUANTITY(label.rest) or not _WORDS(label.rest):
        return UNLIKELY
    if _LOWER_CASE(label.rest):
        return LIKELY if _BEFORE_ITEM(text, max(label.lead - 12, 0), label.lead) and not may_be_range else UNLIKELY
    return DOUBTFUL if may_be_range or text[label.end] == "(" else PLAIN


def _of_bare(label: Label) -> float:
    """Page numbers, footnotes and amounts look the same."""
    if not label.rest or label.rest_start == label.end:
        return UNLIKELY if label.title_end else NOTHING
    if _QUANTITY(label.rest) or not (_CAPITAL(label.rest) or label.rest[0] == "("):
        return NOTHING
    return UNLIKELY if label.title_end and _COLUMNS(label.rest) else DOUBTFUL


def _of_item(label: Label, text: str) -> float:
    if _ENUMERATION(text, label.start):  # 甲、乙双方
        return UNLIKELY
    has_only_figures = label.rest[:1].isdecimal() and not _WORDS(label.rest)
    return DOUBTFUL if has_only_figures or _NAME_OR_AMOUNT(text, label.start) else PLAIN
