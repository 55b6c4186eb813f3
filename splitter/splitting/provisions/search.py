"""Chooses the cheapest tree that a document's labels can form.

Each label is left out, at the price of its worth, or takes a place, at the price that `moves` asks. What is cheapest
for one label may be dear for those after it, so several drafts of the tree are kept, and the best at the end wins.
These are the running totals of two drafts after (h):

    draft       (i)                  (ii)                  (i)
    letter      0, follows (h)       4, left out           7.5, a repeat
    numeral     1.85, a new list     1.85, follows (i)     1.85, follows (h)

Drafts with the same levels open have much the same future, so only the cheapest of them is kept, and never more than a
few in all. Time therefore grows with the number of labels alone.
"""

from collections.abc import Sequence
from operator import itemgetter
from typing import NamedTuple

from splitter.splitting.provisions.labels import Label
from splitter.splitting.provisions.moves import moves
from splitter.splitting.provisions.provision import Habits, Levels, Provision

MOST_DRAFTS = 8
HOPELESS = 8.0  # how much dearer than the best a draft may be: two plain labels left out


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
    for label in labels:
        drafts = _advanced(drafts, label)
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
        for price, provision in moves(label, draft.levels, draft.habits)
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
