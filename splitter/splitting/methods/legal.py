"""One article or clause a unit. `splitting.provisions` has the steps."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from splitter.document.model import Document, Notice, Table
from splitter.splitting.boundaries.scanning import skip_blank
from splitter.splitting.boundaries.zones import Zones
from splitter.splitting.methods import headings
from splitter.splitting.methods.layout import Layout, not_after_heading, units_from
from splitter.splitting.outline import Node, heading_node
from splitter.splitting.provisions import evidence, faults, labels, lists, numbers, search, tree, units
from splitter.splitting.provisions.provision import Provision
from splitter.splitting.provisions.tree import Branch
from splitter.splitting.rules.patterns import Searcher
from splitter.splitting.rules.plan import Plan

_NO_UNITS = Notice(code="no_units", message="no article, clause or other numbered provision was found")


def lay_out(document: Document, plan: Plan) -> Layout:
    text = document.text
    searcher = Searcher(text)
    wrapped = headings.wrapped_lines(text, searcher, plan)
    plain = text.replace("\xa0", " ").replace("\u037e", ";")  # PDFs often have the Greek question mark for its twin
    candidates = evidence.weigh(labels.find(plain, plan["labels"]), replace(document, text=plain), wrapped)
    listed = Zones(lists.listings(candidates, plain))
    candidates = [label for label in candidates if not listed.around(label.start + 1)]
    if cover := lists.cover(candidates):
        cover.readings = numbers.unnumbered(numbers.ANNEX)
    if plan["add_headings"]:
        candidates = labels.with_added(candidates, headings.matching(document, plan["add_headings"], searcher, wrapped))

    found = search.provisions(candidates)
    own = [provision for provision in found if not provision.is_quoted]
    others = [heading for heading in document.headings if not listed.around(heading.start + 1)]
    branches = tree.grow(own, others, document)
    document = replace(
        document,
        headings=[*units.headings(branches, document)],
        tables=[*_without_provisions_as_headers(document.tables, own)],
        warnings=document.warnings + (faults.warnings(candidates, found, text) if own else [_NO_UNITS]),
    )
    starts = not_after_heading(document, (heading.start for heading in document.headings))
    layout = Layout.of_prose(document, units_from(text, starts))
    return replace(layout, nodes=_nodes(branches, text)) if plan["outline"] else layout


def _without_provisions_as_headers(tables: Sequence[Table], provisions: Sequence[Provision]) -> Iterator[Table]:
    rows = {provision.label.lead for provision in provisions}
    return (table._replace(body=table.start) if table.start in rows else table for table in tables)


def _nodes(branches: Sequence[Branch], text: str) -> list[Node]:
    indexes = {branch: index for index, branch in enumerate(branches)}
    nodes = []
    for branch in branches:
        parent = indexes[branch.parent] if branch.parent else None
        label = branch.provision.label if branch.provision else None
        if label and label.form != "added":
            number = text[label.start : label.end] if label.number else ""
            title = label.title if number else text[label.start : max(label.end, label.title_end)].strip("*:： ")
            nodes.append(Node(label.lead, label.start, number, " ".join(title.split()), parent))
        elif branch.heading:
            numbered = heading_node(text, branch.heading, parent)
            plain = Node(branch.lead, skip_blank(text, branch.lead), "", branch.heading.title, parent)
            nodes.append(numbered if label else plain)
    return nodes
