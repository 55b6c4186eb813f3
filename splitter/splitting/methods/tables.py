"""Whole rows under their header."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import pairwise

from splitter.document.model import Document, Table
from splitter.splitting.boundaries.finders import Boundaries
from splitter.splitting.boundaries.tiers import Tier, prose_tiers
from splitter.splitting.boundaries.zones import Zones
from splitter.splitting.methods.layout import Layout, units_from
from splitter.splitting.rules.plan import Plan

_ROW = r"[ \t]*+\|[^\n]*+"
_TYPED_TABLE = re.compile(rf"(?m)^{_ROW}(?:\n[ \t]*+\|[-:| \t]*+\r?(?=\n))?(?P<body>(?:\n{_ROW})++)")


def lay_out(document: Document, plan: Plan) -> Layout:
    document = with_typed_tables(document)
    units = [unit._replace(continues=True) for unit in units_from(document.text, _later_table_starts(document))]
    return Layout(document, units, partial(_tiers, document), header_required=True)


def with_typed_tables(document: Document) -> Document:
    """Plain text has no structure, but whoever asks for rows means the lines that open with a bar."""
    if document.format != "text":
        return document
    found = _TYPED_TABLE.finditer(document.text)
    return replace(document, tables=[Table(*match.span(), match.start("body") + 1) for match in found])


def _later_table_starts(document: Document) -> Iterator[int]:
    """A table takes along the headings before it, or else whatever follows the previous table."""
    headings = [heading.start for heading in document.headings]
    for earlier, table in pairwise(document.tables):
        index = bisect_left(headings, earlier.end)
        yield headings[index] if index < len(headings) and headings[index] < table.start else earlier.end


def _tiers(document: Document, boundaries: Boundaries) -> list[Tier]:
    tiers = prose_tiers(document, boundaries, greedy=True)
    if document.tables or document.headings or document.code_blocks:
        return tiers
    lines = boundaries.line.outside(Zones(document.unbreakable))
    return [Tier([[lines]], greedy=True), *tiers]  # with no table, a line is a row
