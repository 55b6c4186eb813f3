"""One article or clause a unit. `splitting.provisions` has the steps."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from splitter.document.model import Document, Heading, Notice, Table
from splitter.splitting.boundaries.scanning import skip_blank
from splitter.splitting.boundaries.zones import Zones
from splitter.splitting.methods import headings
from splitter.splitting.methods.layout import Layout, not_after_heading, units_from
from splitter.splitting.outline import Node, heading_node
from splitter.splitting.provisions import evidence, faults, labels, listings, numbers, search, tree, units
from splitter.splitting.provisions.labels import Label
from splitter.splitting.provisions.provision import Provision
from splitter.splitting.provisions.tree import Branch
from splitter.splitting.rules.patterns import Searcher
from splitter.splitting.rules.plan import Plan

_NO_UNITS = Notice(code="no_units", message="no article, clause or other numbered provision was found")


def lay_out(document: Document, plan: Plan) -> Layout:
    text = document.text
    candidates, listed = _candidates(document, plan)
    found = search.provisions(candidates)
    own = [provision for provision in found if not provision.is_quoted]
    marked = [heading for heading in document.headings if not listed.around(heading.start + 1)]
    branches = tree.grow(own, marked, document.format)
    document = replace(
        document,
        headings=[*units.headings(branches, document)],
        tables=[*_without_provisions_as_headers(document.tables, own)],
        warnings=document.warnings + (faults.warnings(candidates, found, text) if own else [_NO_UNITS]),
    )
    starts = not_after_heading(document, (heading.start for heading in document.headings))
    layout = Layout.of_prose(document, units_from(text, starts))
    return replace(layout, nodes=[*_nodes(branches, text)]) if plan["outline"] else layout


def _candidates(document: Document, plan: Plan) -> tuple[list[Label], Zones]:
    """What may be a provision's label, and the stretches that only list provisions."""
    # PDFs often have the Greek question mark for the semicolon, which looks the same.
    text = document.text.replace("\xa0", " ").replace("\u037e", ";")
    wrapped = headings.wrapped_lines(text, Searcher(text), plan)
    candidates = evidence.weigh(labels.find(text, plan["labels"]), replace(document, text=text), wrapped)
    listed = Zones(listings.find(candidates, text))
    candidates = [label for label in candidates if not listed.around(label.start + 1)]
    if cover := listings.cover(candidates):
        cover.readings = numbers.unnumbered(numbers.ANNEX)
    if plan["add_headings"]:
        added = headings.matching(document, plan["add_headings"], Searcher(document.text), wrapped)
        candidates = labels.with_added(candidates, added, document.headings)
    return candidates, listed


def _without_provisions_as_headers(tables: Sequence[Table], provisions: Sequence[Provision]) -> Iterator[Table]:
    rows = {provision.label.lead for provision in provisions}
    return (table._replace(body=table.start) if table.start in rows else table for table in tables)


def _nodes(branches: Sequence[Branch], text: str) -> Iterator[Node]:
    indexes = {branch: index for index, branch in enumerate(branches)}
    for branch in branches:
        parent = indexes[branch.parent] if branch.parent else None
        label = branch.provision.label if branch.provision else None
        if not label:
            assert branch.heading
            yield Node(branch.lead, skip_blank(text, branch.lead), "", branch.heading.title, parent)
        elif label.form == "added":
            yield heading_node(text, Heading(label.start, label.end, label.level, label.title), parent)
        elif label.number:
            yield Node(label.lead, label.start, text[label.start : label.end], label.title, parent)
        else:
            line = text[label.start : max(label.end, label.title_end)]
            yield Node(label.lead, label.start, "", " ".join(line.strip("*:：").split()), parent)
