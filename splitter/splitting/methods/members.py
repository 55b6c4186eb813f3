"""`legal` for a mail or an archive. Each document in it has numbers of its own, so each is laid out alone."""

from collections.abc import Iterator
from dataclasses import replace

from splitter.document.builder import GAP
from splitter.document.editing import excerpt
from splitter.document.model import Document, Heading, Notice, Table
from splitter.splitting.methods import legal
from splitter.splitting.methods.layout import Layout, not_after_heading, units_from
from splitter.splitting.outline import LONGEST_TITLE, Node
from splitter.splitting.rules.plan import Plan

MOST_WARNINGS = 100


def lay_out(document: Document, plan: Plan) -> Layout:
    whole = replace(document, headings=[], tables=[])
    nodes: list[Node] = []
    path: list[int] = []  # the indexes of the nodes that name this document and those around it
    notices: list[list[Notice]] = []
    for name, start, part in _parts(document):
        own = legal.lay_out(part, plan)
        level = name.level if name else 0
        if name:
            whole.headings.append(name)
            del path[level - 1 :]
            nodes.append(Node(name.start, name.start, "", name.title, path[-1] if path else None))
            path.append(len(nodes) - 1)
        whole.headings += [_lowered(heading, start, level) for heading in own.document.headings]
        whole.tables += [Table(*(edge + start for edge in table)) for table in own.document.tables]
        nodes += [_moved(node, start, len(nodes), path[-1] if path else None) for node in own.nodes]
        notices.append([_named(notice, name) for notice in own.document.warnings])
    whole.warnings = document.warnings + _warnings(notices)
    starts = not_after_heading(whole, (heading.start for heading in whole.headings))
    return replace(Layout.of_prose(whole, units_from(whole.text, starts)), nodes=nodes if plan["outline"] else ())


def _parts(document: Document) -> Iterator[tuple[Heading | None, int, Document]]:
    """Each document, after its name and where its own text starts."""
    headings = {heading.start: heading for heading in document.headings}
    names = [name for name in document.names if name.start in headings]
    ends = [*(name.start for name in names), len(document.text)]
    if ends[0]:
        yield None, 0, excerpt(document, 0, ends[0], "text")
    for name, end in zip(names, ends[1:], strict=True):
        start = name.end + len(GAP) * document.text.startswith(GAP, name.end)
        yield headings[name.start], start, excerpt(document, start, end, name.format)


def _lowered(heading: Heading, start: int, level: int) -> Heading:
    return Heading(heading.start + start, heading.end + start, heading.level + level, heading.title)


def _moved(node: Node, start: int, first: int, root: int | None) -> Node:
    parent = root if node.parent is None else node.parent + first
    return node._replace(lead=node.lead + start, start=node.start + start, parent=parent)


def _warnings(by_document: list[list[Notice]]) -> list[Notice]:
    """A covering letter has no provisions. That is worth a warning only if no other document has any."""
    notices = [notice for own in by_document for notice in own]
    faults = [notice for notice in notices if notice["code"] != "no_units"]
    return notices[:1] if len(notices) - len(faults) == len(by_document) else faults[:MOST_WARNINGS]


def _named(notice: Notice, name: Heading | None) -> Notice:
    if not name or notice["code"] == "no_units":
        return notice
    return Notice(code=notice["code"], message=f"{name.title[:LONGEST_TITLE]}: {notice['message']}")
