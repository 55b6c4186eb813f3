"""The places that a label can take in a tree, and the price of each.

A label goes on with an open level, opens a new one, or repeats the last in another language. The usual is free, and
the prices of the unusual are set against a label's worth, which is 4 for a plain one.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from math import inf
from typing import NamedTuple

from splitter.splitting.provisions.labels import Label, Place
from splitter.splitting.provisions.numbers import ANNEX, ARTICLE, CLAUSE, Reading, Style

DEEPEST = 12

# The number is not the one that is due.
GAP = 3.0  # up to three are missing
REPEAT = 3.5
LEAP = 5.0  # any other number, or a list that does not start at its first
EXCERPT = 1.5  # a text that starts at 第四十条 or 4.2

# It goes on with a level, but does not look like the label before.
MISTYPED = 1.0  # 2、 after 1.
UNLIKE = 0.25  # only one has a title, or the file has them at different depths

# It opens a level.
NEW_LIST = 1.6  # so that a lone (a) must look right, and a doubtful one needs its (b)
NEW_LEVEL = 0.5  # of anything else
RESUMED = 2.0  # a list goes on from where an earlier one stopped, and not under a new title
ORPHAN = 1.0  # 3.1 has no 3 over it
STRANGER = 4.5  # 3.1 stands under 2
CONFIRMED = 3.5  # what a doubtful 3 is worth once 3.1 follows it
QUOTED = 2.4  # an amendment quotes it: more than a new list costs, and less than a gap
AFTER_ANNEX = 8.0  # the articles go on, so the annex was none

# The new level's style stands under its parent's for the first time.
USUAL_ORDER = 0.25
ODD_ORDER = 0.8  # （一） under 1.
WRONG_ORDER = 1.75  # an article under 一、, a list under its own style, or the reverse of an order seen before
ACROSS_PASSAGES = 3.0  # the parent stands before the signatures or a main heading

# The new level closes others.
OUTRANKS = 0.5  # they could not well hold it, or it starts their count again
CUTS_LIST = 2.0  # they could
CUTS_PROVISION = 4.0
EACH_CLOSED = 0.1


@dataclass(slots=True, eq=False)
class Provision:
    label: Label
    reading: Reading
    parent: "Provision | None"
    is_quoted: bool = False
    is_in_order: bool = True
    twin: Label | None = None  # the same provision in the other language

    def lineage(self) -> list["Provision"]:
        """Itself and the levels open over it, innermost first."""
        provisions = [self]
        while parent := provisions[-1].parent:
            provisions.append(parent)
        return provisions


class Habits(NamedTuple):
    """What the tree so far shows of its document."""

    latest: Mapping[Style, Reading]
    orders: frozenset[tuple[Style, Style]]  # a parent's style and its child's


Move = tuple[float, Provision]


def continuations(label: Label, reading: Reading, levels: list[Provision]) -> Iterator[Move]:
    """`levels` are the open ones, innermost first."""
    style = reading.style
    for level in levels:
        before = level.reading
        if before.style.family == style.family and before.number[:-1] == reading.number[:-1] and reading.number:
            step = _step(before, reading)
            if before.style == style:
                price = step
            elif step and style.is_item:
                continue
            else:
                price = step + MISTYPED
            if bool(label.title) != bool(level.label.title) or label.depth != level.label.depth:
                price += UNLIKE
            same = reading if before.style == style else reading._replace(style=before.style)
            yield price, Provision(label, same, level.parent, level.is_quoted, not step)


def translations(label: Label, reading: Reading, levels: list[Provision]) -> Iterator[Move]:
    for level in levels:
        if level.label.is_chinese != label.is_chinese and not level.twin and _translates(reading, level.reading):
            yield 0, Provision(level.label, level.reading, level.parent, level.is_quoted, level.is_in_order, label)
        if not level.reading.style.is_item:
            break


def openings(label: Label, reading: Reading, levels: list[Provision], habits: Habits) -> Iterator[Move]:
    if not reading.number:
        yield _as_heading(label, reading, levels)
        return
    if label.follows_amendment and levels and len(levels) < DEEPEST:
        yield QUOTED, Provision(label, reading, levels[0], is_quoted=True)
    for count in range(len(levels) + 1 if label.place is not Place.CHAINED else min(len(levels), 1)):
        parent = levels[count] if count < len(levels) else None
        if len(levels) - count >= DEEPEST or (parent and reading.style.level == ANNEX):
            continue
        price = _nesting(label, reading, levels[count:], habits) if parent else 0
        if price < inf:
            start = _start(reading, parent, habits) if len(reading.number) == 1 else _dotted(reading, parent, habits)
            closing = _closing(label, reading, levels[:count])
            if count and _heads_next_clauses(reading, levels[count - 1].reading):
                start, closing = 0, OUTRANKS
            elif parent and parent.is_quoted:
                start = 0
            price += start + closing
            price += NEW_LIST if reading.style.is_item else NEW_LEVEL if len(reading.number) == 1 else 0
            yield price, Provision(label, reading, parent, bool(parent and parent.is_quoted), start < GAP)


def _heads_next_clauses(reading: Reading, clause: Reading) -> bool:
    """As 4. does after 3.2, where there was no 3."""
    return len(clause.number) > 1 and reading.number == (clause.number[0] + 1,) and reading.style.name in ("1.", "1")


def _as_heading(label: Label, reading: Reading, levels: list[Provision]) -> Move:
    """What has no number goes by its level alone."""
    parent = None
    for level in reversed(levels):
        if _level_over_headings(level) >= reading.style.level:
            break
        parent = level
    return NEW_LEVEL, Provision(label, reading, parent)


def _level_over_headings(provision: Provision) -> int:
    style, parent = provision.reading.style, provision.parent
    if style.level == ANNEX:
        return ANNEX + 1
    is_outermost = not parent or parent.reading.style.level < ARTICLE
    return ARTICLE - 1 if style.is_item and is_outermost else style.level


def _step(before: Reading, after: Reading) -> float:
    step = after.number[-1] - before.number[-1]
    if step == 0:
        return 0 if after.inserted > before.inserted else REPEAT
    if step == 1 or (step > 0 and after.number[-1] % 100 == 1):  # Section 201 opens the second title
        return 0
    return GAP if 1 < step <= 4 or (step > 0 and after.style.level == ANNEX) else LEAP


def _start(reading: Reading, parent: Provision | None, habits: Habits) -> float:
    """The price of a new level's number: it should be a first, or go on from the last of its style."""
    if reading.number[0] in (0, 1, 101) and not reading.inserted:
        return 0
    style, latest = reading.style, habits.latest.get(reading.style)
    if latest and parent and parent.lineage()[-1].reading.style.level == ANNEX and not _has_seen(parent, style, habits):
        return AFTER_ANNEX
    if style.is_item:
        is_titled = parent and (parent.label.title_end or not parent.reading.number)
        return min(LEAP, _step(latest, reading) + (UNLIKE if is_titled else RESUMED)) if latest else LEAP
    return _step(latest, reading) if latest else EXCERPT


def _has_seen(parent: Provision, style: Style, habits: Habits) -> bool:
    """Whether the style has stood under this one, in a division of the annex."""
    return parent.parent is not None and (parent.reading.style, style) in habits.orders


def _dotted(reading: Reading, parent: Provision | None, habits: Habits) -> float:
    """The price of opening a level with 3.1, which names its own parent."""
    number, latest = reading.number, habits.latest.get(reading.style)
    if latest and latest.number[:-1] == number[:-1] and number[-1] > 1:
        late = min(_step(latest, reading) + EXCERPT, LEAP)
    else:
        late = 0 if number[-1] % 100 == 1 else GAP if latest or parent else EXCERPT
    while parent and not parent.reading.number and parent.reading.style.level != ANNEX:
        parent = parent.parent
    above = parent.reading.number if parent else ()
    if parent and above and above == number[: len(above)] and len(above) < len(number):
        if len(above) < len(number) - 1:
            return late + ORPHAN
        return late or (min(parent.label.worth - CONFIRMED, 0) if parent.label.title else 0)
    if parent and parent.reading.style.level >= ARTICLE:
        return late + (GAP if number == (1, 1) else STRANGER)
    is_onward = not latest or number[:-1] == (1,) or 0 <= number[0] - latest.number[0] <= 1
    return (late if latest else min(late, EXCERPT)) + ORPHAN + (0 if is_onward else EXCERPT)


def _nesting(label: Label, reading: Reading, above: list[Provision], habits: Habits) -> float:
    """The price of standing under the first of `above`."""
    parent, style = above[0], reading.style
    outer = parent.reading.style
    if len(reading.number) > 1 and parent.reading.number == reading.number[:-1]:
        return 0
    price = ACROSS_PASSAGES if label.passage != parent.label.passage and outer.level >= ARTICLE else 0
    depth, outer_depth = label.depth, parent.label.depth
    if depth and outer_depth and depth[0] == outer_depth[0]:
        if depth[1] > outer_depth[1] and (style.is_item or outer.level != style.level):
            return price
        price += MISTYPED if outer.is_item else 0
    if any(level.reading.style == style and level.is_quoted == parent.is_quoted for level in above):
        is_known = (outer, style) in habits.orders
        return price + (ODD_ORDER if is_known else WRONG_ORDER) if style.is_item else inf
    if (outer, style) in habits.orders and (style.is_item or outer.level < style.level or parent.label.title_end):
        return price
    if (style, outer) in habits.orders:
        price += MISTYPED
    if outer.level < style.level or (outer.level == style.level and style.is_item):
        return price + USUAL_ORDER
    if (
        (label.follows_title or (outer_depth and not depth))
        and parent.label.title_end
        and parent.reading.number == (1,)
    ):
        return price + USUAL_ORDER
    if style.is_item:
        return price + ODD_ORDER
    return price + WRONG_ORDER if parent.label.title_end or len(reading.number) > 1 else inf


def _closing(label: Label, reading: Reading, closed: list[Provision]) -> float:
    if not closed or reading.style.level == ANNEX:
        return 0
    last, style = closed[-1], reading.style
    outer = last.reading.style
    if label.passage != last.label.passage and outer.level >= ARTICLE:
        return 0
    price = EACH_CLOSED * len(closed)
    if len(reading.number) > 1 and outer.level != ANNEX:
        is_past = outer.level >= CLAUSE or last.reading.number[:1] == (reading.number[0] - 1,)
        return price + (OUTRANKS if is_past else CUTS_PROVISION)
    if outer == style:  # a titled count is seldom started again by an untitled one
        return price + OUTRANKS + (CUTS_LIST if last.label.title and not label.title else 0)
    if outer.level > style.level or (outer.level == style.level and not style.is_item):
        return price + OUTRANKS
    return price + (CUTS_LIST if outer.is_item and len(closed) < 3 else CUTS_PROVISION)


def _translates(one: Reading, other: Reading) -> bool:
    """Article 2 for 第二条, II. for 二、 and (b) for （二）, but not (1) for 1."""
    if one.number != other.number:
        return False
    if not (one.style.is_item or other.style.is_item):
        return (one.style.level < ARTICLE) == (other.style.level < ARTICLE)
    names = {one.style.name, other.style.name}
    if one.style.is_item and other.style.is_item:
        is_marked_alike = one.style.family[-1] == other.style.family[-1]
        return len(names) == 1 or (is_marked_alike and any("一" in name for name in names))
    return bool(names & {"1.", "一.", "I."}) and min(one.style.level, other.style.level) >= ARTICLE
