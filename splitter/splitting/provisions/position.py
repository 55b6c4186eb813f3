"""What the text before a label says of it: whether a sentence has ended there, and what it leads up to."""

import re

from splitter.splitting.boundaries.scanning import trim_end
from splitter.splitting.provisions import captions
from splitter.splitting.provisions.labels import Label, Place
from splitter.splitting.provisions.numbers import ANNEX, SPELT
from splitter.splitting.provisions.worth import DOUBTFUL, LIKELY, NOTHING, PLAIN, STRAY, SURE, UNLIKELY

_LOOK_BACK = 200  # characters of the line before

_FINISHED = re.compile(
    r"""(?:[.:;!?。：；！？—–|_＿=-]|[;,] (?:and|or|and/or|but)|[；，][或和及且]者?)["'”’)）\]】*]*$"""
).search
_SPELT_OUT = re.compile(rf"\b{SPELT}$").search  # as in "two (2) years"
_PARAGRAPH_END = re.compile(r'[.;。；]["”)]?[^\S\n]*+\n').search
_AGREED = re.compile(r"agreed? as follows|[达達]成|如下[协協][议議]").search  # ends the recitals, and opens no list
_AMENDMENT = re.compile(
    r"修改|修正|改[为為]|增加|增[订訂]|\b(?:amend|insert|substitut|replac|restat|add(?:ed|ing)\b|to read)"
).search


def look_back(label: Label, previous: Label | None, text: str) -> float:
    """Note on the label what leads up to it, and return the most that it is worth there."""
    end = trim_end(text, label.lead)
    line = text[max(end - _LOOK_BACK, 0) : end].rpartition("\n")[2].lstrip()
    if previous:
        label.follows_title = end <= max(previous.title_end, previous.rest_start)
    if previous and line.endswith((":", "：", "—", "–")):
        is_own_paragraph = bool(_PARAGRAPH_END(text, previous.end, end))
        label.follows_amendment = bool(_AMENDMENT(line))
        label.follows_lead_in = is_own_paragraph and not line[0].islower()
        label.is_introduced = not is_own_paragraph and not _AGREED(line)

    if label.place is Place.CHAINED:
        return DOUBTFUL
    if label.place is Place.INSIDE:
        return STRAY if _is_joined(label, previous, line) else _inside_line(label, line, label.lead - end)
    return _at_line_start(label, line, is_new_paragraph=text.count("\n", end, label.lead) > 1)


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
    if label.form in ("bare", "letter") or label.level == ANNEX:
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
