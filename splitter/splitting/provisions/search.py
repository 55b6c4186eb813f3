"""Chooses the cheapest tree that a document's labels can form.

Each label is left out, at the price of its worth, or takes a place, at its `prices`. What is cheapest
for one label may be dear for those after it, so several drafts of the tree are kept, and the best at the end wins.
These are the running totals of two drafts after (h):

    draft       (i)                  (ii)                  (i)
    letter      0, follows (h)       4, left out           7.5, a repeat
    numeral     1.85, a new list     1.85, follows (i)     1.85, follows (h)

Drafts with the same levels open have much the same future, so only the cheapest of them is kept, and never more than a
few in all. Time therefore grows with the number of labels alone.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import inf
from operator import itemgetter
from typing import NamedTuple

from splitter.splitting.provisions import prices
from splitter.splitting.provisions.labels import Label, Place
from splitter.splitting.provisions.numbers import ANNEX, ARTICLE, SECTION, Reading
from splitter.splitting.provisions.provision import Habits, Levels, Provision
from splitter.splitting.provisions.worth import PLAIN

MOST_DRAFTS = 8
HOPELESS = 8.0  # how much dearer than the best a draft may be: two plain labels left out
SENSELESS = 100.0  # for 50 labels. Past it the numbers form no tree, and more than one draft would only waste time
DEEPEST = 12

MISTYPED = 1.0  # 2、 after 1.
MISNAMED = 3.75  # 2. Term after Article 1 Rent
UNLIKE = 0.25  # only one of two neighbours has a title, or the file has them at different depths
MISALIGNED = 0.5  # two neighbours are not indented alike
NEW_LIST = 1.6  # just over a doubtful label's worth, so that a doubtful (a) needs its (b)
NEW_LEVEL = 0.5  # of articles or divisions
QUOTED = 2.4  # an amendment quotes it: more than a new list costs, and less than a gap
CONFIRMED = 3.5  # what a doubtful 3 is worth once 3.1 follows it

Move = tuple[float, Provision | None]  # a price, and None to leave the label out


class _Draft(NamedTuple):
    price: float
    levels: Levels
    habits: Habits
    earlier: "_Draft | None"  # what it was before its last provision

    def after(self, price: float, provision: Provision | None) -> "_Draft":
        if not provision:
            return _Draft(price, self.levels, self.habits, self.earlier)
        return _Draft(price, (provision, *provision.ancestors), self.habits.after(provision), self)


def provisions(labels: Sequence[Label]) -> list[Provision]:
    """In order. One that is translated comes twice, the second time with its twin."""
    drafts = [_Draft(0, (), Habits({}, frozenset()), None)]
    confusion = 0.0  # about what the last 50 labels have cost
    for label in labels:
        before = drafts[0].price
        drafts = _advanced(drafts[:1] if confusion > SENSELESS else drafts, label)
        confusion = 0.98 * confusion + drafts[0].price - before
    found = []
    draft: _Draft | None = drafts[0]
    while draft and draft.levels:
        found.append(draft.levels[0])
        draft = draft.earlier
    return found[::-1]


def _advanced(drafts: list[_Draft], label: Label) -> list[_Draft]:
    """The best drafts after one more label, cheapest first."""
    choices = [
        (draft.price + price, draft, provision)
        for draft in drafts
        for price, provision in _moves(label, draft.levels, draft.habits)
    ]
    if len(choices) == 1:
        price, draft, provision = choices[0]
        return [draft.after(price, provision)]
    choices.sort(key=itemgetter(0))
    best: dict[object, _Draft] = {}
    for price, draft, provision in choices:
        if price > choices[0][0] + HOPELESS or len(best) == MOST_DRAFTS:
            break
        levels = (provision, *provision.ancestors) if provision else draft.levels
        if (key := tuple([(level.reading, level.is_quoted) for level in levels])) not in best:
            best[key] = draft.after(price, provision)
    return list(best.values())


def _moves(label: Label, levels: Levels, habits: Habits) -> list[Move]:
    """Most labels look right and stand where they are due. Trying nothing else for them saves most of the time."""
    if label.level < ARTICLE and label.number and any(_heads_page_of(level, label) for level in levels):
        return [(label.worth, None)]
    if label.chained_to and not _is_open(label.chained_to, levels):
        return [(label.worth, None)]
    is_plain = label.worth >= PLAIN and not label.follows_amendment and label.level != ANNEX
    tolerance = 0 if label.follows_title else UNLIKE  # text straight under a title may belong to it
    found: list[Move] = []
    is_due = False
    for reading in label.readings:
        onward = [*_continuations(label, reading, levels), *_translations(label, reading, levels)]
        found += onward
        if is_plain and onward and min([price for price, _ in onward]) <= tolerance:
            is_due = True
        elif is_plain and (usual := _usual_opening(label, reading, levels, habits)):
            found.append(usual)
            is_due = True
        else:
            found += _openings(label, reading, levels, habits)
    return found if is_due else [*found, (label.worth, None)]


def _heads_page_of(division: Provision, label: Label) -> bool:
    """Whether the label only repeats that of the annex or chapter that it stands in."""
    return division.reading in label.readings and (label.level == ANNEX or label.title == division.label.title)


def _is_open(label: Label, levels: Levels) -> bool:
    """Whether it was taken, or repeats a number that was, as the 1.1 of 1.1(b) does."""
    return any(level.label is label or level.reading in label.readings for level in levels)


def _continuations(label: Label, reading: Reading, levels: Levels) -> Iterator[Move]:
    style = reading.style
    for level in levels if reading.number else ():
        before = level.reading
        if before.number[:-1] != reading.number[:-1]:
            continue
        if before.style.family != style.family:
            if label.title and level.label.title and _is_misnamed(reading, before):
                yield MISNAMED, Provision(label, reading._replace(style=before.style), level.ancestors, level.is_quoted)
            continue
        step = prices.step(before, reading)
        price = step + UNLIKE * (bool(label.title) != bool(level.label.title) or label.depth != level.label.depth)
        price += MISALIGNED if style.is_item and prices.indented(label, level.label) else 0
        if before.style == style:
            yield price, Provision(label, reading, level.ancestors, level.is_quoted, not step)
        elif not (step and style.is_item):
            meant = reading._replace(style=before.style)
            yield price + MISTYPED, Provision(label, meant, level.ancestors, level.is_quoted, not step)


def _is_misnamed(reading: Reading, before: Reading) -> bool:
    """Whether it is the next article with its word forgotten, or added."""
    item, article = (reading.style, before.style) if reading.style.is_item else (before.style, reading.style)
    is_pair = item.name in ("1.", "1", "I.", "一.") and article.level in (ARTICLE, SECTION)
    return is_pair and reading.number[0] == before.number[0] + 1


def _translations(label: Label, reading: Reading, levels: Levels) -> Iterator[Move]:
    """A provision's items may stand between its two languages."""
    for level in levels:
        is_repeat = reading == level.reading and label.is_chinese != level.label.is_chinese
        is_foreign = is_repeat or label.is_foreign_to(level.label)
        if is_foreign and not level.twin and _translates(reading, level.reading):
            yield 0, replace(level, twin=label)
        if not level.reading.style.is_item:
            break


def _translates(one: Reading, other: Reading) -> bool:
    """Article 2 for 第二条, II. for 二、 and (b) for （二）, but not (1) for 1."""
    if one.number != other.number or not one.number:
        return False
    if not (one.style.is_item or other.style.is_item):
        return (one.style.level < ARTICLE) == (other.style.level < ARTICLE)
    names = {one.style.name, other.style.name}
    if one.style.is_item and other.style.is_item:
        is_marked_alike = one.style.family[-1] == other.style.family[-1]
        return len(names) == 1 or (is_marked_alike and any("一" in name for name in names))
    return bool(names & {"1.", "一.", "I."}) and min(one.style.level, other.style.level) >= ARTICLE


def _usual_opening(label: Label, reading: Reading, levels: Levels, habits: Habits) -> Move | None:
    """Under the last provision, if the number and the order of styles leave nothing to pay for."""
    if not (levels and reading.number and len(levels) < DEEPEST):
        return None
    if prices.under(label, reading, levels, habits) or prices.start(reading, levels, habits):
        return None
    return _price_of_level(label, reading, levels), Provision(label, reading, levels, levels[0].is_quoted)


def _openings(label: Label, reading: Reading, levels: Levels, habits: Habits) -> Iterator[Move]:
    if not reading.number:
        yield NEW_LEVEL, Provision(label, reading, _over_heading(reading.style.level, levels))
        return
    if label.follows_amendment and 0 < len(levels) < DEEPEST:
        yield QUOTED, Provision(label, reading, levels, is_quoted=True)
    choices = min(len(levels), 1) if label.place is Place.CHAINED else len(levels) + 1
    for count in range(len(levels) >= DEEPEST, choices):
        closed, above = levels[:count], levels[count:]
        price = prices.under(label, reading, above, habits) if above else 0
        if price == inf:
            continue
        is_quoted = bool(above) and above[0].is_quoted
        if closed and _heads_next_clauses(reading, closed[-1].reading):
            start, price = 0.0, price + prices.OUTRANKS
        else:
            start = 0 if is_quoted else prices.start(reading, above, habits)
            price += prices.closing(label, reading, closed)
        goes_on_in_division = start == prices.RESUMED_UNDER_TITLE and above[0].reading.style.level < ARTICLE
        level = NEW_LEVEL if goes_on_in_division else _price_of_level(label, reading, () if closed else above)
        price += start + level
        yield price, Provision(label, reading, above, is_quoted, start < prices.GAP)


def _price_of_level(label: Label, reading: Reading, just_under: Levels) -> float:
    if len(reading.number) == 1:
        return NEW_LIST if reading.style.is_item else NEW_LEVEL
    parent = just_under[0] if just_under else None
    if not (parent and parent.label.title and (parent.label.worth > 0 or parent.label.place is Place.LINE)):
        return 0
    is_proof = label.worth > 0 and reading.number == (*parent.reading.number, 1)
    return min(parent.label.worth - CONFIRMED, 0) if is_proof else 0


def _heads_next_clauses(reading: Reading, clause: Reading) -> bool:
    """As 4. does after 3.2, where there was no 3."""
    return len(clause.number) > 1 and reading.number == (clause.number[0] + 1,) and reading.style.name in ("1.", "1")


def _over_heading(heading_level: int, levels: Levels) -> Levels:
    """What has no number goes by its level alone. There, an annex is at 1 and an outermost item at 5."""
    for provision in reversed(levels):
        style, parent = provision.reading.style, provision.parent
        is_outermost = style.is_item and (not parent or parent.reading.style.level < ARTICLE)
        if (ARTICLE - 1 if is_outermost else max(style.level, 1)) >= heading_level:
            return provision.ancestors
    return levels
