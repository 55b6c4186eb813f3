"""The price of a label's place in the tree: of its number there, of its parent, and of the levels that it closes.

The number that is due, under a parent of the usual style, is free. Every style has a usual level, but a document may
have its own order, which costs nothing once it has been seen. For scale, a plain label is worth 4.
"""

from math import inf

from splitter.splitting.provisions.labels import Label
from splitter.splitting.provisions.numbers import ANNEX, ARTICLE, CLAUSE, SECTION, Reading
from splitter.splitting.provisions.provision import Count, Habits, Levels, Provision

# Having a number
GAP = 3.0  # a few numbers are missing; this much or more gives a warning
REPEAT = 3.5
LEAP = 5.0  # any other number, so that a plain label needs a successor to prove it
EXCERPT = 1.5  # the text starts at 第四十条 or 4.2
OUT_OF_NOWHERE = 7.0  # Section 409A is the first of its style, in the middle of the text
AFTER_ANNEX = 8.0  # the articles go on, so the annex was none
RESUMED = 2.0  # a list goes on from where an earlier one stopped
RESUMED_UNDER_TITLE = 0.25  # as paragraphs do from one chapter to the next
INSERTED_FIRST = 0.25  # 4.0.1 stands before 4.1, and not for it
ORPHAN = 1.0  # 3.1 has no 3 over it
STRANGER = 4.5  # 3.1 stands under 2

# Standing under a parent
USUAL_ORDER = 0.25
ODD_ORDER = 0.8  # （一） under 1.
WRONG_ORDER = 1.75  # an article under 一、, or a list under its own style
CONTRADICTED = 1.0  # the document has had the reverse order, or the file's own levels say otherwise
ACROSS_PASSAGES = 2.0  # the signatures or a main heading stand between the two
ACROSS_SENTENCES = 3.0  # the parent is part of a sentence, and a paragraph with another has begun

# Closing the levels in between
OUTRANKS = 0.5  # they could not well hold it, or it starts their count again
SECOND_STYLE = 1.0  # the same, but it leaves a provision with two kinds of item
CUTS_LIST = 2.0  # they could hold it
CUTS_PROVISION = 4.0
INTERRUPTED = 2.5  # the articles go on, after a list that had closed them
EACH_CLOSED = 0.1

_WIDEST_GAP = 3  # missing numbers; more are a leap


def step(before: Reading, after: Reading) -> float:
    """For the next in a level."""
    distance = after.number[-1] - before.number[-1]
    if distance == 1:
        return 0
    if distance == 0:
        return 0 if after.inserted > before.inserted else REPEAT
    if distance < 0:
        return REPEAT if len(after.number) > 1 else LEAP
    if after.number[-1] % 100 == 1:  # Section 201 opens the second title
        return 0
    return GAP if distance <= _WIDEST_GAP + 1 or after.style.level == ANNEX or len(after.number) > 1 else LEAP


def start(reading: Reading, above: Levels, habits: Habits) -> float:
    """For the first in a level, which should be 1, or go on from the last of its style."""
    if len(reading.number) > 1:
        return _start_of_clause(reading, above, habits)
    if reading.number[0] in (0, 1, 101) and not reading.inserted:
        return 0
    style, latest = reading.style, habits.latest.get(Count.of(reading, above))
    if not latest:
        if style.is_item:
            return LEAP
        has_begun = any(seen.style.level >= ARTICLE for seen in habits.latest)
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
    number, latest = reading.number, habits.latest.get(Count.of(reading, above))
    parent = next((level.reading for level in above if level.reading.number), None)
    is_named = parent and parent.number == number[: min(len(parent.number), len(number) - 1)]
    if number[-1] % 100 == 1:
        price = 0.0
    elif number[-1] == 0:
        price = INSERTED_FIRST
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


def under(label: Label, reading: Reading, above: Levels, habits: Habits) -> float:
    """The price of standing under the first of `above`. It is infinite where that cannot be."""
    parent, outer = above[0], above[0].reading.style
    if reading.style.level == ANNEX:
        return inf
    is_new_style = all(level.reading.style != reading.style for level in above)  # 1.1 (a) is no parent of 1.1
    if is_new_style and _names(reading, parent.reading):
        return 0
    price = ACROSS_PASSAGES if label.passage != parent.label.passage and outer.level >= ARTICLE else 0
    if label.follows_lead_in and outer.is_item and parent.label.rest[:1].islower():
        price += ACROSS_SENTENCES
    depth, outer_depth = label.depth, parent.label.depth
    if depth and outer_depth and depth[0] == outer_depth[0]:
        if depth[1] > outer_depth[1] and (reading.style.is_item or reading.number == (1,)):
            return price
        price += CONTRADICTED if outer.is_item and depth[1] <= outer_depth[1] else 0
    return price + _order(label, reading, above, habits)


def _names(clause: Reading, other: Reading) -> bool:
    """As 3.1 names any third, and 3.1.2 names 3.1 or 3."""
    parts = len(other.number)
    may_be_further_up = parts > 1 or other.style.family == "1."
    is_start = 0 < parts < len(clause.number) and other.number == clause.number[:parts]
    return is_start and (may_be_further_up or parts == len(clause.number) - 1)


def _order(label: Label, reading: Reading, above: Levels, habits: Habits) -> float:
    parent, style, outer = above[0], reading.style, above[0].reading.style
    is_seen = (outer, style) in habits.orders
    if style == outer and style.is_item and indented(label, parent.label) > 0:
        return USUAL_ORDER if label.is_introduced or label.follows_title else ODD_ORDER
    if times_open := [level.reading.style for level in above if level.is_quoted == parent.is_quoted].count(style):
        is_likely = is_seen or (label.is_introduced and not label.title)
        return inf if times_open > 1 or not style.is_item else ODD_ORDER if is_likely else WRONG_ORDER
    if is_seen and (style.is_item or outer.level < style.level or parent.label.title_end):
        return 0
    price = CONTRADICTED if (style, outer) in habits.orders else 0
    if outer.level < style.level or (outer.level == style.level and style.is_item) or _is_headed_by(parent, label):
        return price + USUAL_ORDER
    if style.is_item:
        return price + ODD_ORDER
    return price + WRONG_ORDER if parent.label.title_end or len(reading.number) > 1 else inf


def indented(label: Label, other: Label) -> int:
    """How much further in it starts, or 0 if only as far as labels do that are aligned at their ends."""
    if label.indent is None or other.indent is None:
        return 0
    shift = label.indent - other.indent
    return shift if abs(shift) > 1 + abs((label.end - label.start) - (other.end - other.start)) else 0


def _is_headed_by(parent: Provision, label: Label) -> bool:
    """Whether the parent is a title with nothing else to head, and not just the last in a list of names."""
    is_in_list = parent.label.follows_title and parent.reading.number != (1,)
    is_over = label.follows_title or (parent.label.depth and not label.depth)
    is_first = label.level >= ARTICLE or label.number == (1,)
    return bool(is_over and is_first and parent.label.title_end and not is_in_list)


def closing(label: Label, reading: Reading, closed: Levels) -> float:
    """The price of ending these levels to open one in the place of the outermost."""
    if not closed or reading.style.level == ANNEX:
        return 0
    replaced = closed[-1]
    if _is_named_by_chance(reading, closed):
        return CUTS_PROVISION
    if label.passage != replaced.label.passage and replaced.reading.style.level >= ARTICLE:
        return 0
    price = EACH_CLOSED * len(closed) + _replacing(label, reading, replaced, len(closed))
    return price + CUTS_LIST if label.is_introduced and reading.style.is_item and not label.title else price


def _is_named_by_chance(reading: Reading, closed: Levels) -> bool:
    """Whether 4.1 would stand under a D. or 4. that already holds 3. and its clauses."""
    parent = closed[-1].parent
    is_named = parent and len(reading.number) > 1 and parent.reading.number == reading.number[:-1]
    return bool(is_named and any(level.reading.style == reading.style for level in closed[:-1]))


def _replacing(label: Label, reading: Reading, replaced: Provision, count: int) -> float:
    style, outer = reading.style, replaced.reading.style
    if len(reading.number) > 1 and outer.level != ANNEX:
        if replaced.reading.number[:-1] == reading.number[:-1] and outer.family == style.family:
            return inf  # it can only go on with that count
        is_past = outer.level >= CLAUSE or replaced.reading.number[:1] == (reading.number[0] - 1,)
        is_its_head = replaced.label.title and _names(reading, replaced.reading)
        return OUTRANKS if is_past and not is_its_head else CUTS_PROVISION
    if outer.is_item and style.level in (ARTICLE, SECTION) and reading.number > (1,):
        return INTERRUPTED
    if outer == style:  # a list of titles is seldom started again by a list without
        return OUTRANKS + (CUTS_LIST if replaced.label.title and not label.title else 0)
    if outer.level > style.level or (outer.level == style.level and not style.is_item):
        is_inside = replaced.parent and replaced.parent.reading.style.level >= ARTICLE
        return SECOND_STYLE if style.is_item and is_inside else OUTRANKS
    return CUTS_LIST if outer.is_item and count < 3 else CUTS_PROVISION
