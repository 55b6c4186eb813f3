"""Finds the lines that have labels but only list things: a table of contents, a list of annexes, the parties."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import takewhile

from splitter.document.model import Span
from splitter.splitting.provisions.labels import Label, Place
from splitter.splitting.provisions.numbers import ANNEX, ARTICLE, Style
from splitter.splitting.provisions.worth import DOUBTFUL, PLAIN

_LONGEST_ENTRY = 300  # characters from one entry to the next, with its leader and any line that groups entries
_PAGE = re.compile(
    r"(?:[.·…_-] ?[.·…] ?[.·…]|…|\t|\s\s|\|)\s*+-? ?(?:\d{1,3}|[ivx]{1,4}) ?-?[\s|]*+$|\]\(#[^)]*+\)$"
).search
_LEADER = re.compile(r"(?:[.·…] ?){4}\s*+\d").search
_PROSE = re.compile(
    r"[。；]|[;:：,，]\s*+$|\b(?:shall|will|must|means|hereby)\b|(?: [a-z]++){4}\.(?!\s?\.)", re.M
).search
_CONTENTS = re.compile(r"(?im)^[\s#*|]*(?:目\s*[录錄次]|(?:table of )?contents?|index|arrangement of \w+)\b").search
_INTRODUCTION = re.compile(
    r"(?i)(?:[:：]|附件|附件清单|附件目录|schedules|exhibits|annexes|appendices|attachments)\W*$"
).search
_PARTIES = re.compile(r"(?i)\b(?:between|among|amongst|parties)\b[\s:：*#-]*$").search
_LETTERS = re.compile(r"[\W\d_]+")


def listings(labels: Sequence[Label], text: str) -> list[Span]:
    """The stretches whose labels start nothing."""
    found = [*_contents([label for label in labels if label.place is Place.LINE], text)]
    found += [[label] for label in labels if _LEADER(label.rest[:160])]
    listed = {label for entries in found for label in entries}
    others = [label for label in labels if label not in listed and label.worth >= DOUBTFUL]
    found += [*_annex_lists(others, text), *_attachments(others, text), *_parties(others, text)]
    return [Span(entries[0].lead, _line_end(entries[-1])) for entries in found if entries]


def _contents(labels: Sequence[Label], text: str) -> Iterator[list[Label]]:
    last_with_number = {_number(label): label for label in labels}
    last_with_title = {(_number(label), _letters(label)): label for label in labels if label.title}
    for run in _runs(labels, text):
        paged = [bool(_PAGE(label.rest)) for label in run]
        recurs = [last_with_number[_number(label)].start > run[-1].start for label in run]
        while run and not (paged[len(run) - 1] or recurs[len(run) - 1] or _is_like(run[-1], run[-2:-1])):
            run.pop()
        if len({label.readings[0].style for label in run}) == len(run):
            continue  # a part, its first chapter and its first article
        repeated = sum(last_with_title.get((_number(x), _letters(x)), x).start > run[-1].start for x in run)
        is_announced = _CONTENTS(text[max(run[0].lead - _LONGEST_ENTRY, 0) : run[0].lead])
        opens_text = run[0] is labels[0] or run[0].level <= ARTICLE
        has_pages = 2 * sum(paged) > len(run) and (any(recurs) or is_announced)
        is_repeated = opens_text and (2 * repeated > len(run) or _are_divisions(run))
        if has_pages or (recurs[0] and (is_announced or is_repeated)):
            yield run


def _runs(labels: Sequence[Label], text: str) -> Iterator[list[Label]]:
    """Neighbours with no prose between them. A run ends where its first number comes again, as the text proper does."""
    run: list[Label] = []
    for label in labels:
        if run and (_number(label) == _number(run[0]) or not _is_bare(text, run[-1].rest_start, label.lead)):
            if len(run) > 1:
                yield run
            run = []
        if not _PROSE(label.rest):
            run.append(label)
        elif run:
            if len(run) > 1:
                yield run
            run = []
    if len(run) > 1:
        yield run


def _annex_lists(labels: Sequence[Label], text: str) -> Iterator[list[Label]]:
    """Annexes on successive lines are a list if they are introduced as one or come again, as is one before the text."""
    last = {_number(label): label for label in labels if label.level == ANNEX}
    runs: list[list[Label]] = []
    for index, label in enumerate(labels):
        if label.level == ANNEX and label.readings[0].number:
            if runs and runs[-1][-1] is labels[index - 1] and label.follows_title:
                runs[-1].append(label)
            else:
                runs.append([label])
    for run in runs:
        comes_again = last[_number(run[0])] is not run[0]
        is_introduced = _INTRODUCTION(text[max(run[0].lead - 40, 0) : run[0].lead]) and not _is_field(run[0], text)
        if (comes_again and (len(run) > 1 or run[0] is labels[0])) or (is_introduced and len(run) > 1):
            yield [label for label in run if not comes_again or last[_number(label)] is not label]


def _attachments(labels: Sequence[Label], text: str) -> Iterator[list[Label]]:
    """A notice ends in "附件：1. …" and a line for each further one."""
    for index, label in enumerate(labels):
        if label.form == "annex" and text.startswith((":", "："), label.end):
            names = [*takewhile(_is_name, _after(labels, index))]
            if len(names) > 1 or (names and label.rest):
                yield [label, *names]


def _is_name(label: Label) -> bool:
    return label.readings[0].style.name == "1." and bool(label.title_end) and label.follows_title


def _parties(labels: Sequence[Label], text: str) -> Iterator[list[Label]]:
    """The (1) and (2) on a contract's cover, and after the "between" that opens it."""
    for index, label in enumerate(labels):
        style, number, _ = label.readings[0]
        if style.family in ("1)", "1.") and number == (1,):
            is_introduced = _PARTIES(text[max(label.lead - 40, 0) : label.lead])
            if not (is_introduced or (style.family == "1)" and label.rest.isupper())):
                return
            yield [label, *takewhile(partial(_is_later_in, style), _after(labels, index))]
        elif label.worth >= PLAIN and style.level != ANNEX and style.family not in ("1)", "1."):
            return


def _is_later_in(style: Style, label: Label) -> bool:
    return label.readings[0].style == style and label.readings[0].number != (1,)


def _after(labels: Sequence[Label], index: int) -> Iterator[Label]:
    return (labels[later] for later in range(index + 1, len(labels)))


def _is_field(label: Label, text: str) -> bool:
    """Whether the colon before it belongs to a line to sign or date."""
    return bool(
        re.search(r"(?i)(?:日期|[签簽盖蓋].{1,2}|date|title|name|by)\W*$", text[max(label.lead - 40, 0) : label.lead])
    )


def _are_divisions(run: Sequence[Label]) -> bool:
    return len(run) > 2 and all(ANNEX < label.level < ARTICLE for label in run) and run[-1].follows_title


def _is_like(label: Label, others: Sequence[Label]) -> bool:
    return any(other.readings[0].style == label.readings[0].style for other in others)


def _is_bare(text: str, start: int, end: int) -> bool:
    return end - start <= _LONGEST_ENTRY and not _PROSE(text, start, end)


def _number(label: Label) -> tuple[str, tuple[int, ...], int]:
    reading = label.readings[0]
    return reading.style.family, reading.number, reading.inserted


def _letters(label: Label) -> str:
    return _LETTERS.sub("", label.title).lower()


def _line_end(label: Label) -> int:
    return label.rest_start + len(label.rest)
