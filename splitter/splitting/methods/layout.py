"""What a method makes of a document: units to keep apart, and boundaries to cut them at."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, pairwise
from typing import Self

from splitter.document.model import Document
from splitter.splitting.boundaries.finders import Boundaries
from splitter.splitting.boundaries.graphemes import Graphemes
from splitter.splitting.boundaries.scanning import skip_blank
from splitter.splitting.boundaries.tiers import Tier, prose_tiers
from splitter.splitting.outline import Node
from splitter.splitting.packing.packer import Divide
from splitter.splitting.packing.pieces import Unit


@dataclass(frozen=True, slots=True)
class Layout:
    document: Document  # with the headings, tables and warnings that the method added or set aside
    units: Sequence[Unit]
    tiers: Callable[[Boundaries], Sequence[Tier]]
    header_required: bool = False  # a table's header stays in the context even if a row must be cut for it
    nodes: Sequence[Node] = ()  # of the outline, if it is more than the headings
    divide: Divide | None = None

    @classmethod
    def of_prose(cls, document: Document, units: Sequence[Unit]) -> Self:
        return cls(document, units, partial(prose_tiers, document))


def units_in(text: str, spans: Iterable[tuple[int, int]]) -> list[Unit]:
    """A unit for each span that is not blank."""
    graphemes = Graphemes(text)
    return [Unit(start, end) for start, stop in spans if (end := graphemes.visible_end(stop, start)) > start]


def units_from(text: str, starts: Iterable[int] = ()) -> list[Unit]:
    """The whole text, with a new unit at each of these rising positions, or at the start of its grapheme."""
    graphemes = Graphemes(text)
    edges = [0]
    for start in starts:
        if edge := graphemes.last_edge(edges[-1], start):
            edges.append(edge)
    return units_in(text, pairwise(chain(edges, [len(text)])))


def not_after_heading(document: Document, starts: Iterable[int]) -> list[int]:
    """Those starts that leave every heading with what follows it, in order."""
    bodies = {skip_blank(document.text, heading.end) for heading in document.headings}
    return sorted(start for start in starts if not bodies or skip_blank(document.text, start) not in bodies)
