"""Finds the lines that have labels but only list things: the contents, the annexes, the parties."""

import re
from collections.abc import Hashable, Iterator, Sequence
from functools import partial
from itertools import takewhile

from splitter.document.model import Span
from splitter.splitting.provisions.labels import Label, Place
from splitter.splitting.provisions.numbers import ANNEX, ARTICLE, Style
from splitter.splitting.provisions.worth import DOUBTFUL, PLAIN

_NEARBY = 300  # characters: a few lines
_MOST_EMPTY = 3  # chapters in a row that may have been repealed

_INTRODUCTION = re.compile(
    r"(?i)(?:[:：]|附件(?:清单|目录)?|schedules|exhibits|annexes|appendices|attachments)\W*$"
).search
_FIELD = re.compile(r"(?i)(?:日期|[签簽盖蓋].{1,2}|date|title|name|by)\W*$").search  # its colon introduces nothing
_SENTENCE_END = re.compile(r"[。：]|[:.]\s").search
_PARTIES = re.compile(r"(?i)\b(?:between|among|amongst|parties)\b[\s:：*#-]*$").search

_LONGEST_ENTRY = 300  # characters from one entry to the next, with its leader
_LONGEST_GROUP = 1500  # the same, with a short line between them for each heading that has no number
_LONGEST_TABLE = 10_000
_SHORT_LINE = 100

# An entry ends in a page number that is set off, or a link. Where a table is expected, a space or a leader will do.
_PAGE = re.compile(
    r"(?:[.·…_-] ?[.·…] ?[.·…]|…|\t|\s\s|\|)\s*+-? ?(?:\d{1,3}(?:-\d\d?)?|[ivx]{1,4}) ?-?[\s|]*+$|\]\(#[^)]*+\)$"
)
_LOOSE_PAGE = re.compile(rf"{_PAGE.pattern}|[^\W\d][.)）]? \d{{1,3}}$|\.{{4}}$")
_LEADER = re.compile(r"[.·…] ?(?:[.·…] ?){3}\s*+\d").search
_PROSE = re.compile(r"(?m)[。；]|[;:：,，]\s*+$| (?:shall|will|must|means|hereby)\b|(?: [a-z]++){4}\.(?!\s?\.)").search
CONTENTS = re.compile(r"(?im)^[^\w\n]*+(?:目\s*[录錄次]|(?:table of )?contents?|index|arrangement of \w+)\b").search
_NO_LETTERS = re.compile(r"[\W\d_]+")


def find(labels: Sequence[Label], text: str) -> list[Span]:
    """The stretches whose labels start nothing."""
    found = [*_tables_of_contents(labels, text)]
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
        if run and not (
            label.follows_title and label.level == run[0].level and label.number and not _translates(label, run[-1])
        ):
            yield run, label
            run = []
        if label.level < ARTICLE and label.number:
            run.append(label)
    if run:
        yield run, None


def _translates(label: Label, before: Label) -> bool:
    return label.is_foreign_to(before) and label.number == before.number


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
        is_next = label.start - before.end < _SHORT_LINE and not _SENTENCE_END(text, before.rest_start, label.lead)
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
        second = next(_after(labels, index), label)
        is_on_cover = (
            family == "1)"
            and label.rest.isupper()
            and _is_later_in(label.style, second)
            and second.rest.isupper()
            and not _PROSE(text, label.end, second.start)
        )
        if not (is_on_cover or (family in ("1)", "1.") and _PARTIES(_before(label, text)))):
            return
        yield [label, *takewhile(partial(_is_later_in, label.style), _after(labels, index))]


def _is_later_in(style: Style, label: Label) -> bool:
    return label.style == style and label.number != (1,)


def _before(label: Label, text: str) -> str:
    return text[max(label.lead - 40, 0) : label.lead]


def _after(labels: Sequence[Label], index: int) -> Iterator[Label]:
    return (labels[later] for later in range(index + 1, len(labels)))


def _tables_of_contents(labels: Sequence[Label], text: str) -> Iterator[list[Label]]:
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
        is_named = bool(CONTENTS(text[max(start - _LONGEST_ENTRY, table_end) : start]))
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
        and not _PROSE(before)
        and bool(CONTENTS(text, max(label.lead - _LONGEST_TABLE, 0), label.lead))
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
        is_prose = _PROSE(label.rest) or (len(label.rest) > 2 * _SHORT_LINE and not _LEADER(label.rest))
        if run and (is_prose or label.key in outermost or _has_prose(text, run[-1].rest_start, label.lead)):
            runs.append([])
            outermost.clear()
        if not is_prose:
            runs[-1].append(label)
            if label.style.family == runs[-1][0].style.family:
                outermost.add(label.key)
    return runs


def _has_prose(text: str, start: int, end: int) -> bool:
    if end - start > _LONGEST_GROUP or _PROSE(text, start, end) or CONTENTS(text, start, end):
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
    if not _has_siblings(entries):
        return False
    first, end = entries[0], entries[-1].start
    if not (places.has_number_after(first, end) or places.has_title_after(first, end)):
        return False
    is_repeated = 2 * sum(places.has_title_after(label, end) for label in entries) > len(entries)
    has_only_divisions = len(entries) > 2 and all(ANNEX < label.level < ARTICLE for label in entries)
    return is_named or ((is_expected or first.level <= ARTICLE) and (is_repeated or has_only_divisions))
