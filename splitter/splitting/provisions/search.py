"""Chooses the cheapest tree that a document's labels can form.

Each label is left out, at the price of its worth, or takes a place, at the price that `moves` asks. What is cheapest
for one label may be dear for those after it, so several drafts of the tree are kept, and the best at the end wins:

                (h) …       (i) …               (ii) …              (j) …
    letter      0           0: follows (h)      4: left out         4
    numeral     0           1.75: a new list    1.75: follows (i)   4.75: a gap after (h)

Without the (j) the numeral wins, and with it the letter. Drafts with the same levels open have the same future, so only
the cheapest of them is kept, and never more than a few in all: time grows with the number of labels alone.
"""

from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple

from splitter.splitting.provisions import moves
from splitter.splitting.provisions.labels import Label
from splitter.splitting.provisions.moves import Habits, Move, Provision
from splitter.splitting.provisions.numbers import ANNEX, Reading
from splitter.splitting.provisions.worth import PLAIN

MOST_DRAFTS = 8
HOPELESS = 8.0  # how much dearer than the best a draft may be: two plain labels left out


class _Draft(NamedTuple):
    price: float
    levels: list[Provision]  # those that are open, innermost first
    habits: Habits
    earlier: "_Draft | None"  # what it was before its last provision


def provisions(labels: Sequence[Label]) -> list[Provision]:
    """In order. One that is translated comes twice, the second time with its twin."""
    drafts = [_Draft(0, [], Habits({}, frozenset()), None)]
    for label in labels:
        drafts = _advanced(drafts, label)
    found = []
    draft: _Draft | None = drafts[0]
    while draft and draft.levels:
        found.append(draft.levels[0])
        draft = draft.earlier
    return found[::-1]


class _Choice(NamedTuple):
    price: float
    draft: _Draft
    provision: Provision | None  # None leaves the label out


def _advanced(drafts: list[_Draft], label: Label) -> list[_Draft]:
    """The best drafts after one more label, cheapest first."""
    choices = sorted((choice for draft in drafts for choice in _choices(draft, label)), key=attrgetter("price"))
    best: dict[tuple[tuple[Reading, bool], ...], _Draft] = {}
    for price, draft, provision in choices:
        if price > choices[0].price + HOPELESS or len(best) == MOST_DRAFTS:
            break
        levels = provision.lineage() if provision else draft.levels
        key = tuple([(level.reading, level.is_quoted) for level in levels])
        if key not in best:
            habits = _learnt(draft.habits, provision) if provision else draft.habits
            best[key] = _Draft(price, levels, habits, draft if provision else draft.earlier)
    return list(best.values())


def _choices(draft: _Draft, label: Label) -> Iterator[_Choice]:
    is_due = False
    for reading in label.readings:
        places: list[Move] = [*moves.continuations(label, reading, draft.levels)]
        # Most labels look right and have the number that is due. Trying nothing else for them saves most of the time.
        if _is_plain(label) and any(price <= moves.UNLIKE for price, _ in places):
            is_due = True
        else:
            places += moves.translations(label, reading, draft.levels)
            places += moves.openings(label, reading, draft.levels, draft.habits)
        for price, provision in places:
            yield _Choice(draft.price + price, draft, provision)
    if not is_due:
        yield _Choice(draft.price + label.worth, draft, None)


def _is_plain(label: Label) -> bool:
    return label.worth >= PLAIN and not label.follows_amendment and label.level != ANNEX


def _learnt(habits: Habits, provision: Provision) -> Habits:
    if provision.is_quoted:
        return habits
    style, orders = provision.reading.style, habits.orders
    if provision.parent and (order := (provision.parent.reading.style, style)) not in orders:
        orders |= {order}
    return Habits({**habits.latest, style: provision.reading}, orders)
