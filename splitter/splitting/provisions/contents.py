"""Finds tables of contents, whose lines have the labels of provisions and are none."""

import re
from collections.abc import Hashable, Iterator, Sequence
from itertools import takewhile

from splitter.splitting.provisions.labels import Label, Place
from splitter.splitting.provisions.numbers import ANNEX, ARTICLE

_LONGEST_ENTRY = 300  # characters from one entry to the next, with its leader
_LONGEST_GROUP = 1500  # the same, with a short line between them for each heading that has no number
_LONGEST_TABLE = 10_000
_SHORT_LINE = 100
_FEW = 5  # entries

# An entry ends in a page number that is set off, or a link. Where a table is expected, a space or a leader will do.
_PAGE = re.compile(
    r"(?:[.·…_-] ?[.·…] ?[.·…]|…|\t|\s\s|\|)\s*+-? ?(?:\d{1,3}(?:-\d\d?)?|[ivx]{1,4}) ?-?[\s|]*+$|\]\(#[^)]*+\)$"
)
_LOOSE_PAGE = re.compile(rf"{_PAGE.pattern}|[^\W\d][.)）]? \d{{1,3}}$|\.{{4}}$")
_LEADER = re.compile(r"[.·…] ?(?:[.·…] ?){3}\s*+\d").search
PROSE = re.compile(r"(?m)[。；]|[;:：,，]\s*+$| (?:shall|will|must|means|hereby)\b|(?: [a-z]++){4}\.(?!\s?\.)").search
NAME = re.compile(r"(?im)^[^\w\n]*+(?:目\s*[录錄次]|(?:table of )?contents?|index|arrangement of \w+)\b").search
_NO_LETTERS = re.compile(r"[\W\d_]+")


def tables(labels: Sequence[Label], text: str) -> Iterator[list[Label]]:
    """A table is a run of labels with no prose between them, which have page numbers or come again later.

    A page's footer or an odd title may break the run, so less is asked of one that closely follows a table.
    """
    yield from ([label] for label in labels if _LEADER(label.rest) or _trails_table(label, text))
    labels = [label for label in labels if label.place is Place.LINE]
    runs = [run for run in _runs(labels, text) if run]
    if not any(map(_has_siblings, runs)):
        return
    places = _Places(labels)
    indexes = {label: index for index, label in enumerate(labels)}
    last: Label | None = None  # of the latest table
    for run in runs:
        start, table_end = run[0].lead, last.rest_end if last else 0
        goes_on = bool(last and indexes[run[0]] - indexes[last] <= 2 and start - table_end < _LONGEST_GROUP)
        if not (goes_on or _has_siblings(run)):
            continue
        is_named = bool(NAME(text[max(start - _LONGEST_ENTRY, table_end) : start]))
        page = _LOOSE_PAGE if is_named or goes_on else _PAGE
        entries = _entries(run, places, page)
        if _has_pages(entries, page):
            is_table = goes_on or (_has_siblings(entries) and (is_named or places.has_any_after(entries)))
        else:
            is_table = _comes_again(entries, places, is_named=is_named, is_expected=goes_on or run[0] is labels[0])
        if is_table:
            yield [last, *entries] if last and goes_on and not is_named else entries
            last = entries[-1]


def _trails_table(label: Label, text: str) -> bool:
    """Annexes often end a table without page numbers. Taken for a real one, this would hold the whole text."""
    before = text[max(label.lead - _LONGEST_ENTRY, 0) : label.lead] if label.level == ANNEX else ""
    return (
        bool(_LEADER(before))
        and not PROSE(before)
        and bool(NAME(text, max(label.lead - _LONGEST_TABLE, 0), label.lead))
    )


class _Places:
    """Where each number, and each number with its title, stands first and last."""

    def __init__(self, labels: Sequence[Label]) -> None:
        self._titles = {
            label: (label.number, _NO_LETTERS.sub("", label.title).lower()) for label in labels if label.title
        }
        self._last_number = {label.key: label.start for label in labels}
        self._last_title: dict[Hashable, int] = {title: label.start for label, title in self._titles.items()}
        self._first_title = {title: label.start for label, title in reversed(self._titles.items())}

    def has_number_after(self, label: Label, position: int) -> bool:
        return self._last_number[label.key] > position

    def has_any_after(self, labels: Sequence[Label]) -> bool:
        return any(self.has_number_after(label, labels[-1].start) for label in labels)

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
        run = runs[-1]
        is_prose = PROSE(label.rest) or (len(label.rest) > 2 * _SHORT_LINE and not _LEADER(label.rest))
        if run and (is_prose or label.key in outermost or _has_prose(text, run[-1].rest_start, label.lead)):
            runs.append([])
            outermost.clear()
        if not is_prose:
            runs[-1].append(label)
            if label.style.family == runs[-1][0].style.family:
                outermost.add(label.key)
    return runs


def _has_prose(text: str, start: int, end: int) -> bool:
    if end - start > _LONGEST_GROUP or PROSE(text, start, end) or NAME(text, start, end):
        return True
    lines = text[start:end].splitlines() if end - start > _LONGEST_ENTRY else ()
    return any(len(line) > _SHORT_LINE or line.endswith(".") for line in lines)


def _has_siblings(run: Sequence[Label]) -> bool:
    """A part, its first chapter and its first article follow each other in any text."""
    return len({label.style for label in run}) < len(run)


def _entries(run: list[Label], places: _Places, page: re.Pattern[str]) -> list[Label]:
    """The run without the first headings of the text proper."""
    entries = [*takewhile(lambda label: page.search(label.rest) or not places.is_announced(label), run)]
    has_pages = _has_pages(entries, page)
    while len(entries) > 1 and not page.search((last := entries[-1]).rest):
        may_be_missing = last.level == ANNEX or last.form == "closing" or last.style == entries[-2].style
        if may_be_missing or (not has_pages and places.has_number_after(last, last.start)):
            break
        entries.pop()
    return entries


def _has_pages(entries: Sequence[Label], page: re.Pattern[str]) -> bool:
    return 2 * sum(bool(page.search(label.rest)) for label in entries) > len(entries)


def _comes_again(entries: Sequence[Label], places: _Places, *, is_named: bool, is_expected: bool) -> bool:
    """Whether entries with no page numbers are a table all the same."""
    if not _has_siblings(entries):
        return False
    first, end = entries[0], entries[-1].start
    if not (places.has_number_after(first, end) or places.has_title_after(first, end)):
        return False
    repeats = sum(places.has_title_after(label, end) for label in entries)
    if is_named and (repeats or is_expected or len(entries) > _FEW):  # the name alone may head every page
        return True
    has_only_divisions = len(entries) > 2 and all(ANNEX < label.level < ARTICLE for label in entries)
    return (is_expected or first.level <= ARTICLE) and (2 * repeats > len(entries) or has_only_divisions)
