"""The price of a number where it stands. The number that is due is free, and a plain label is worth 4."""

from splitter.splitting.provisions.numbers import ANNEX, ARTICLE, Reading
from splitter.splitting.provisions.provision import Habits, Levels, Provision

GAP = 3.0  # a few numbers are missing; this much or more gives a warning
REPEAT = 3.5
LEAP = 5.0  # any other number, so that a plain label needs a successor to prove it
EXCERPT = 1.5  # the text starts at 第四十条 or 4.2
OUT_OF_NOWHERE = 7.0  # Section 409A is the first of its style, in the middle of the text
AFTER_ANNEX = 8.0  # the articles go on, so the annex was none
RESUMED = 2.0  # a list goes on from where an earlier one stopped
RESUMED_UNDER_TITLE = 0.25  # as paragraphs do from one chapter to the next
ORPHAN = 1.0  # 3.1 has no 3 over it
STRANGER = 4.5  # 3.1 stands under 2

_FEW = 3


def step(before: Reading, after: Reading) -> float:
    """For the next in a level."""
    distance = after.number[-1] - before.number[-1]
    if distance == 1:
        return 0
    if distance <= 0:
        return LEAP if distance else 0 if after.inserted > before.inserted else REPEAT
    if after.number[-1] % 100 == 1:  # Section 201 opens the second title
        return 0
    return GAP if distance <= _FEW + 1 or after.style.level == ANNEX or len(after.number) > 1 else LEAP


def start(reading: Reading, above: Levels, habits: Habits) -> float:
    """For the first in a level, which should be 1, or go on from the last of its style."""
    if len(reading.number) > 1:
        return _start_of_clause(reading, above, habits)
    if reading.number[0] in (0, 1, 101) and not reading.inserted:
        return 0
    style, latest = reading.style, habits.latest.get(reading.style)
    if not latest:
        if style.is_item:
            return LEAP
        has_begun = any(seen.level >= ARTICLE for seen in habits.latest)
        return OUT_OF_NOWHERE if has_begun and style.level != ANNEX else EXCERPT
    if above and above[-1].reading.style.level == ANNEX and not _has_run_in_annex(reading, above[0], habits):
        return AFTER_ANNEX
    if not style.is_item:
        return step(latest, reading)
    is_titled = above and (above[0].label.title_end or not above[0].reading.number)
    return min(step(latest, reading) + (RESUMED_UNDER_TITLE if is_titled else RESUMED), LEAP)


def _has_run_in_annex(reading: Reading, parent: Provision, habits: Habits) -> bool:
    """As a schedule's paragraphs do from one of its parts to the next."""
    return bool(parent.ancestors) and (parent.reading.style, reading.style) in habits.orders


def _start_of_clause(reading: Reading, above: Levels, habits: Habits) -> float:
    """A number such as 3.1 also names its parent."""
    number, latest = reading.number, habits.latest.get(reading.style)
    parent = next((level.reading for level in above if level.reading.number), None)
    is_named = parent and parent.number == number[: min(len(parent.number), len(number) - 1)]
    if number[-1] % 100 == 1:
        price = 0.0
    elif latest and latest.number[:-1] == number[:-1]:
        price = min(step(latest, reading) + EXCERPT, LEAP)
    else:
        price = GAP if latest or is_named else EXCERPT

    if parent and is_named:
        return price if len(parent.number) == len(number) - 1 else price + ORPHAN
    if parent and parent.style.level >= ARTICLE:
        return price + (GAP if number == (1, 1) else STRANGER)
    is_onward = not latest or number[:-1] == (1,) or 0 <= number[0] - latest.number[0] <= 1
    return price + ORPHAN + (0 if is_onward else EXCERPT)
