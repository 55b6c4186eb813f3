"""What a label is worth: the price of leaving it out of the tree, set against the `prices` of taking it in.

Its own words and the text before it each give the most that it can be worth, and the lower counts.
"""

import re

from splitter.document.labels import NUMERAL
from splitter.splitting.boundaries.scanning import trim_end
from splitter.splitting.provisions import captions
from splitter.splitting.provisions.labels import Label, Place
from splitter.splitting.provisions.numbers import ANNEX, ARTICLE, SPELT, STEMS

SURE = 7.0  # counts whatever its number: 第五条 and a space, at the start of a paragraph
PLAIN = 4.0  # may open a level, or leave a gap
LIKELY = 2.5  # may open a level
DOUBTFUL = 1.5  # counts if it has the very number that is due, and opens a list only with a successor
STRAY = 1.0  # the same, but loses to a doubtful rival
UNLIKELY = -1.0  # counts only if other numbers need it
NOTHING = -100.0

# What follows a label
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
_ODD_CLAUSE = re.compile(r"\. ?[A-Za-z]|\. \d|[A-Z]\d").search  # I.M. and A4 have other uses
_COLUMNS = re.compile(r"[\u3400-\u9fff]{2}\s++[\u3400-\u9fff]{2}|\S\s\s++\S.*\s\s++\S").search
_BEFORE_ITEM = re.compile(r"(?:[:;—](?: and| or)?|[^a-z\s]\s*\n\s*\n|, (?:and|or))\s*$").search
_AFTER_SENTENCE = re.compile(r"[^\W\d]{4}\.\s*\n$").search
_WORDS = re.compile(r"[^\W\d]|[＿\[]").search
_CAPITAL = re.compile(r"""["“‘'《【\[]?[^\W\da-z]""").match
_LOWER_CASE = re.compile(r"[a-z]++(?![A-Z])|[,;，。；、]").match

# What goes before it
_LOOK_BACK = 200  # characters
_FINISHED = re.compile(
    r"""(?:[.:;!?。：；！？—–|_＿=-]|[;,] (?:and|or|and/or|but)|[；，][或和及且]者?)["'”’)）\]】*]*$"""
).search
_ALTERNATIVE = re.compile(r"[a-z,;]\s++(?:and|or|and/or)$").search  # leads up to a list's last item, unlike "(a) or"
_MID_SENTENCE = re.compile(r"\b(?!and$|or$)[a-z]++$").search
_CITATION = re.compile(r"\b(?:v|[Vv]er|Rev|Nos?|[Pp]aras?|Art|Sec|cl|pp?)\.$").search  # its stop ends no sentence
_SECONDS = {"(1)": "(2)", "(a)": "(b)", "(A)": "(B)", "(i)": "(ii)"}
_NEXT_ITEM = re.compile(r"\n\s*[\n(]").split
_SPELT_OUT = re.compile(rf"\b{SPELT}$").search  # as in "two (2) years"
_PARAGRAPH_END = re.compile(r'[.;。；]["”)]?[^\S\n]*+\n').search
_BREAK_IN_WORD = re.compile(r"(?<=[\u3400-\u9fff])\s+")
_AGREED = re.compile(r"agreed? as follows|[达達]成|如下[协協][议議]").search  # ends the recitals, and opens no list
_AMENDMENT = re.compile(
    r"修改|修正|改[为為]|增加|增[订訂]|\b(?:amend|insert|substitut|replac|restat|add(?:ed|ing)\b|to read)"
).search


def by_wording(label: Label, text: str) -> float:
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
            return DOUBTFUL if is_set_off and (len(label.rest) > 3 or label.is_chinese) else NOTHING
        case _:
            return _of_item(label, text)


def in_row(label: Label) -> float:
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
        may_be_title = separator.strip() in (".", ":") or (separator and captions.SHORT_LINE(label.rest))
        return UNLIKELY if may_be_title else NOTHING
    if separator in ("", "、") and _CLOSE_REFERENCE(text, label.end):
        return STRAY if label.title_end and label.level == ARTICLE else UNLIKELY  # 第三条适用法律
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
        before = "" if may_be_range else text[max(label.lead - 12, 0) : label.lead]
        return LIKELY if _BEFORE_ITEM(before) else STRAY if _AFTER_SENTENCE(before) else UNLIKELY
    is_odd = may_be_range or text[label.end] == "(" or _ODD_CLAUSE(text, label.start, label.end)
    return DOUBTFUL if is_odd else PLAIN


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
    if text[label.end - 1] in "，：:":  # 1: and FIRST: may be labels, but A: and 甲： are speakers
        return DOUBTFUL if label.style.name in ("1.", "一.", "one.") else NOTHING
    has_only_figures = label.rest[:1].isdecimal() and not _WORDS(label.rest)
    return DOUBTFUL if has_only_figures or _NAME_OR_AMOUNT(text, label.start) else PLAIN


def look_back(label: Label, previous: Label | None, text: str) -> float:
    """Note on the label what leads up to it, and return the most that it is worth there."""
    end = trim_end(text, label.lead)
    line = text[max(end - _LOOK_BACK, 0) : end].rpartition("\n")[2].lstrip()
    if previous:
        label.follows_title = end <= max(previous.title_end, previous.rest_start)
    if previous and line.endswith(".") and "the following" in line[-80:]:
        label.follows_amendment = bool(_AMENDMENT(line))
    if previous and line.endswith((":", "：", "—", "–")):
        is_own_paragraph = bool(_PARAGRAPH_END(text, previous.end, end))
        label.follows_amendment = bool(_AMENDMENT(line if is_own_paragraph else _unwrapped(text, previous.end, end)))
        label.follows_lead_in = is_own_paragraph and not line[0].islower()
        label.is_introduced = not is_own_paragraph and not _AGREED(line)

    if label.place is Place.CHAINED:
        return DOUBTFUL
    if label.place is Place.INSIDE:
        return STRAY if _is_joined(label, previous, line) else _inside_line(label, line, label.lead - end)
    is_new_paragraph = text.count("\n", end, label.lead) > 1
    if not is_new_paragraph and captions.is_full(line) and _opens_enumeration(label, text):
        return UNLIKELY
    return _at_line_start(label, line, is_new_paragraph=is_new_paragraph)


def in_mid_sentence(label: Label, otherwise: float, text: str) -> float:
    """The most that it is worth after an unfinished line. A sentence may lead up to a list with no colon."""
    if not label.style.is_item:
        return UNLIKELY
    end = trim_end(text, label.lead)
    if _ALTERNATIVE(text, max(end - _LOOK_BACK, 0), end):
        return STRAY
    line = text[text.rfind("\n", 0, end) + 1 : end].expandtabs(4)
    is_set_in = (label.indent or 0) > len(line) - len(line.lstrip())
    return min(otherwise, STRAY) if is_set_in else UNLIKELY


def _opens_enumeration(label: Label, text: str) -> bool:
    """Whether it is an (a) that only happens to start a line, since its (b) stands inside one."""
    first = text[label.start : label.end]
    if not (second := _SECONDS.get(first)):
        return False
    paragraph = _NEXT_ITEM(text[label.end : label.end + 2 * _LOOK_BACK], 1)[0]
    paragraph = paragraph.partition(f" {first} ")[0]  # a (b) after another (a) belongs to that
    return any(f"{before} {second}" in paragraph for before in (",", ";", " and", " or"))


def _unwrapped(text: str, start: int, end: int) -> str:
    return _BREAK_IN_WORD.sub("", text[max(start, end - _LOOK_BACK) : end])


def _at_line_start(label: Label, line_before: str, *, is_new_paragraph: bool) -> float:
    if label.follows_title or not captions.is_full(line_before):
        return SURE
    if _FINISHED(line_before[-12:]):
        may_be_wrapped = not is_new_paragraph and line_before.endswith((";", " and", " or"))
        return LIKELY if may_be_wrapped and label.form == "bracketed" else SURE
    if label.form == "bracketed" and _SPELT_OUT(line_before[-20:]):
        return UNLIKELY
    if is_new_paragraph and not line_before[-1].islower():
        return PLAIN
    return LIKELY if label.title_end else DOUBTFUL


def _is_joined(label: Label, previous: Label | None, before: str) -> bool:
    """Whether it is an item that has run into the one before, in a list whose earlier items have their own lines."""
    if not (previous and previous.worth >= STRAY and previous.form == label.form != "bare" and label.style.is_item):
        return False
    return before.endswith("＿") or all(reading.number != (1,) for reading in previous.readings)


def _inside_line(label: Label, before: str, blanks: int) -> float:
    """An enumeration inside a sentence is no list. After a sentence, a line break may have been lost."""
    if label.form in ("bare", "letter") or label.level == ANNEX or _CITATION(before[-20:]):
        return NOTHING
    if label.style.is_item and blanks == 1 and _MID_SENTENCE(before[-20:]):
        return NOTHING
    ends_sentence = before.endswith((".", "。", '."', ".”", "。”"))
    if label.form == "counted":
        is_label = ends_sentence or (blanks and label.rest_start > label.end)
    elif label.form in ("worded", "dotted"):
        is_label = bool(label.title) or (ends_sentence and not label.rest[:1].islower())
    else:
        is_titled = label.form == "stopped" and label.title and ends_sentence
        is_label = bool(is_titled or (blanks > 2 and _FINISHED(before[-12:])))
    return STRAY if is_label else UNLIKELY
