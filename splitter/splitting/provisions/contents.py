"""Finds tables of contents, whose lines have the labels of provisions and are none."""

import re
from collections.abc import Hashable, Iterator, Sequence
from itertools import takewhile

from splitter.splitting.provisions.labels import Label, Place
from splitter.splitting.provisions.numbers import ANNEX, ARTICLE

_LONGEST_ENTRY = 300  # characters from one entry to the next, with its leader
_LONGEST_GROUP = 1500  # the same, with a short line between them for each heading that has no number
_SHORT_LINE = 100

_PAGE = re.compile(
    r"(?:[.·…_-] ?[.·…] ?[.·…]|…|\t|\s\s|\|)\s*+-? ?(?:\d{1,3}(?:-\d\d?)?|[ivx]{1,4}) ?-?[\s|]*+$|\]\(#[^)]*+\)$"
).search
_LEADER = re.compile(r"[.·…] ?(?:[.·…] ?){3}\s*+\d").search
_PROSE = re.compile(r"(?m)[。；]|[;:：,，]\s*+$| (?:shall|will|must|means|hereby)\b|(?: [a-z]++){4}\.(?!\s?\.)").search
NAME = re.compile(r"(?im)^[^\w\n]*+(?:目\s*[录錄次]|(?:table of )?contents?|index|arrangement of \w+)\b").search
_NO_LETTERS = re.compile(r"[\W\d_]+")


def tables_of_contents(labels: Sequence[Label], text: str) -> Iterator[list[Label]]:
    """A table is a run of labels with no prose between them, which have page numbers or come again later."""
    yield from ([label] for label in labels if _LEADER(label.rest))
    labels = [label for label in labels if label.place is Place.LINE]
    if runs := [run for run in _runs(labels, text) if _has_siblings(run)]:
        places = _Places(labels)
        for run in runs:
            entries = _entries(run, places)
            if _has_siblings(entries) and _is_table(entries, places, text, opens_text=run[0] is labels[0]):
                yield entries


class _Places:
    """Where each number, and each number with its title, stands first and last."""

    def __init__(self, labels: Sequence[Label]) -> None:
        self._titles = {label: (label.key, _NO_LETTERS.sub("", label.title).lower()) for label in labels if label.title}
        self._last_number = {label.key: label.start for label in labels}
        self._last_title: dict[Hashable, int] = {title: label.start for label, title in self._titles.items()}
        self._first_title = {title: label.start for label, title in reversed(self._titles.items())}

    def has_number_after(self, label: Label, position: int) -> bool:
        return self._last_number[label.key] > position

    def has_title_after(self, label: Label, position: int) -> bool:
        return self._last_title.get(self._titles.get(label), -1) > position

    def is_announced(self, label: Label) -> bool:
        """Whether it is the last with its number and title, and not the only one."""
        title = self._titles.get(label)
        return bool(title and self._first_title[title] < label.start == self._last_title[title])


def _runs(labels: Sequence[Label], text: str) -> list[list[Label]]:
    """A run also ends where one of its outermost numbers comes again, as the text proper starts."""
    runs: list[list[Label]] = [[]]
    outermost: set[Hashable] = set()
    for label in labels:
        run, is_prose = runs[-1], _PROSE(label.rest)
        if run and (is_prose or label.key in outermost or _has_prose(text, run[-1].rest_start, label.lead)):
            runs.append([])
            outermost.clear()
        if not is_prose:
            runs[-1].append(label)
            if label.style.family == runs[-1][0].style.family:
                outermost.add(label.key)
    return runs


def _has_prose(text: str, start: int, end: int) -> bool:
    if end - start > _LONGEST_GROUP or _PROSE(text, start, end):
        return True
    lines = text[start:end].splitlines() if end - start > _LONGEST_ENTRY else ()
    return any(len(line) > _SHORT_LINE or line.endswith(".") for line in lines)


def _has_siblings(run: Sequence[Label]) -> bool:
    """A part, its first chapter and its first article follow each other in any text."""
    return len({label.style for label in run}) < len(run)


def _entries(run: list[Label], places: _Places) -> list[Label]:
    """The run without the first headings of the text proper."""
    entries = [*takewhile(lambda label: _PAGE(label.rest) or not places.is_announced(label), run)]
    has_pages = _has_pages(entries)
    while len(entries) > 1 and not _PAGE((last := entries[-1]).rest):
        may_be_missing = last.level == ANNEX or last.form == "closing" or last.style == entries[-2].style
        if may_be_missing or (not has_pages and places.has_number_after(last, last.start)):
            break
        entries.pop()
    return entries


def _has_pages(entries: Sequence[Label]) -> bool:
    return 2 * sum(bool(_PAGE(label.rest)) for label in entries) > len(entries)


def _is_table(entries: Sequence[Label], places: _Places, text: str, *, opens_text: bool) -> bool:
    first, end = entries[0], entries[-1].start
    is_named = bool(NAME(text[max(first.lead - _LONGEST_ENTRY, 0) : first.lead]))
    if _has_pages(entries):
        return is_named or any(places.has_number_after(label, end) for label in entries)
    if not places.has_number_after(first, end):
        return False
    is_repeated = 2 * sum(places.has_title_after(label, end) for label in entries) > len(entries)
    has_only_divisions = len(entries) > 2 and all(ANNEX < label.level < ARTICLE for label in entries)
    return is_named or ((opens_text or first.level <= ARTICLE) and (is_repeated or has_only_divisions))
