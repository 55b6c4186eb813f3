"""A label with its place in a tree, and what a tree shows of its document."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from splitter.splitting.provisions.labels import Label
from splitter.splitting.provisions.numbers import Reading, Style


@dataclass(slots=True, eq=False)
class Provision:
    label: Label
    reading: Reading
    ancestors: tuple["Provision", ...]  # its parent first
    is_quoted: bool = False  # it belongs to another document, which this one amends
    is_in_order: bool = True
    twin: Label | None = None  # the same provision in the other language

    @property
    def parent(self) -> "Provision | None":
        return self.ancestors[0] if self.ancestors else None


Levels = tuple[Provision, ...]  # those that are open at some point of the text, innermost first


class Count(NamedTuple):
    """One run of numbers. Paragraphs 1. and 2. under a heading 1. are counted apart from such headings."""

    style: Style
    is_under_own_style: bool

    @staticmethod
    def of(reading: Reading, above: Levels) -> "Count":
        return Count(reading.style, bool(above) and above[0].reading.style == reading.style)


class Habits(NamedTuple):
    """What a document has done so far, and is likely to do again."""

    latest: Mapping[Count, Reading]
    orders: frozenset[tuple[Style, Style]]  # a parent's style and its child's

    def after(self, provision: Provision) -> "Habits":
        if provision.is_quoted:
            return self
        style, orders = provision.reading.style, self.orders
        if provision.ancestors and (order := (provision.ancestors[0].reading.style, style)) not in orders:
            orders |= {order}
        return Habits({**self.latest, Count.of(provision.reading, provision.ancestors): provision.reading}, orders)
