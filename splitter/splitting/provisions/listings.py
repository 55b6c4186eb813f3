"""Finds the lines that have labels but only list things: the contents, the annexes, the parties."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import takewhile

from splitter.document.model import Span
from splitter.splitting.provisions import contents
from splitter.splitting.provisions.labels import Label
from splitter.splitting.provisions.numbers import ANNEX, ARTICLE, Style
from splitter.splitting.provisions.worth import DOUBTFUL, PLAIN

_NEARBY = 300  # characters: a few lines
_LONGEST_NAME = 100
_MOST_EMPTY = 3  # chapters in a row that may have been repealed

_INTRODUCTION = re.compile(
    r"(?i)(?:[:：]|附件(?:清单|目录)?|schedules|exhibits|annexes|appendices|attachments)\W*$"
).search
_FIELD = re.compile(r"(?i)(?:日期|[签簽盖蓋].{1,2}|date|title|name|by)\W*$").search  # its colon introduces nothing
_SENTENCE_END = re.compile(r"[。：]|[:.]\s").search
_PARTIES = re.compile(r"(?i)\b(?:between|among|amongst|parties)\b[\s:：*#-]*$").search


def find(labels: Sequence[Label], text: str) -> list[Span]:
    """The stretches whose labels start nothing."""
    found = [*contents.tables(labels, text)]
    listed = {label for entries in found for label in entries}
    others = [label for label in labels if label not in listed and (label.worth >= DOUBTFUL or label.title_end)]
    found += [*_lists_of_divisions(others, text), *_attachments(others, text), *_parties(others, text)]
    return [Span(entries[0].lead, entries[-1].rest_end) for entries in found if entries]


def cover(labels: Sequence[Label]) -> Label | None:
    """The label of a document that is itself an annex to another, such as the 附件1 over a regulation's title."""
    first = next((label for label in labels if label.worth >= (DOUBTFUL if label.title_end else PLAIN)), None)
    if not first or first.level != ANNEX or not first.number:
        return None
    if first.start > _NEARBY and first.number[0] == 1:
        return None
    second = next((label for label in labels if label.level == ANNEX and label.start > first.start), None)
    successors = {(style, (number[0] + 1,)) for style, number, _ in first.readings}
    return None if second and any(reading[:2] in successors for reading in second.readings) else first


def _lists_of_divisions(labels: Sequence[Label], text: str) -> Iterator[list[Label]]:
    """Annexes or parts on successive lines, with nothing in them. A contract lists what it is made of like this."""
    last = {label.key: label for label in labels if label.level == ANNEX}
    first_prose = next((label.start for label in labels if not label.title_end and label.level >= ARTICLE), 0)
    for run, following in _successive(labels):
        before = _before(run[0], text)
        is_introduced = _INTRODUCTION(before) and not _FIELD(before)
        is_empty = not _has_content(run[-1], following, text)
        if run[0].level != ANNEX:
            if len(run) > (1 if is_introduced else _MOST_EMPTY):
                yield run if is_introduced and is_empty else run[:-1]
        elif (again := last[run[0].key]) is not run[0]:
            if len(run) > 1 or run[0].start < first_prose or again.start - run[0].start < _NEARBY:
                yield [label for label in run if last[label.key] is not label]
        elif len(run) > 1 and (is_introduced or is_empty):
            yield run


def _successive(labels: Sequence[Label]) -> Iterator[tuple[list[Label], Label | None]]:
    """Each run of annexes, or of divisions of one level, and the label after it."""
    run: list[Label] = []
    for label in labels:
        if run and not _is_listed_after(run[-1], label):
            yield run, label
            run = []
        if label.level < ARTICLE and label.number:
            run.append(label)
    if run:
        yield run, None


def _is_listed_after(before: Label, label: Label) -> bool:
    is_translation = label.is_foreign_to(before) and label.number == before.number
    return bool(label.follows_title and label.level == before.level and label.number and not is_translation)


def _has_content(division: Label, following: Label | None, text: str) -> bool:
    if following and following.level != ANNEX:
        return any({*reading.number} == {1} for reading in following.readings)
    return bool(text[division.rest_end : division.rest_end + _NEARBY].strip())


def _attachments(labels: Sequence[Label], text: str) -> Iterator[list[Label]]:
    """A notice ends in "附件：1. …" and a line for each further one."""
    for index, label in enumerate(labels):
        if label.form == "annex" and text.startswith((":", "："), label.end):
            names = [*_names(label, _after(labels, index), text)]
            if names and (names[0].start == label.rest_start if label.rest else len(names) > 1):
                yield [label, *names]


def _names(before: Label, later: Iterator[Label], text: str) -> Iterator[Label]:
    for label in later:
        is_next = label.start - before.end < _LONGEST_NAME and not _SENTENCE_END(text, before.rest_start, label.lead)
        if not (is_next and label.style.name in ("1.", "一.")):
            break
        yield label
        before = label


def _parties(labels: Sequence[Label], text: str) -> Iterator[list[Label]]:
    """The (1) and (2) on a contract's cover, and after the "between" that opens it."""
    for index, label in enumerate(labels):
        family = label.style.family
        if label.worth < PLAIN or label.level == ANNEX or (family in ("1)", "1.") and label.number != (1,)):
            continue
        is_on_cover = family == "1)" and _are_names(label, next(_after(labels, index), label), text)
        if not (is_on_cover or (family in ("1)", "1.") and _PARTIES(_before(label, text)))):
            return
        yield [label, *takewhile(partial(_is_later_in, label.style), _after(labels, index))]


def _are_names(first: Label, second: Label, text: str) -> bool:
    is_pair = _is_later_in(first.style, second) and not contents.PROSE(text, first.end, second.start)
    return is_pair and first.rest.isupper() and second.rest.isupper()


def _is_later_in(style: Style, label: Label) -> bool:
    return label.style == style and label.number != (1,)


def _before(label: Label, text: str) -> str:
    return text[max(label.lead - 40, 0) : label.lead]


def _after(labels: Sequence[Label], index: int) -> Iterator[Label]:
    return (labels[later] for later in range(index + 1, len(labels)))
