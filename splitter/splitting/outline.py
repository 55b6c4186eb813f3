"""Which headings a position stands under, and the tree that a result gives as its `outline`."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import Any, NamedTuple

from splitter.document import labels
from splitter.document.model import Heading
from splitter.splitting.boundaries.scanning import skip_blank, trim_end
from splitter.splitting.provisions.numbers import SPELT

LONGEST_TITLE = 160  # of a node: more is no caption

_NUMBER = re.compile(
    rf"{labels.CHINESE_LABEL}|附[件录錄表] ?(?:{labels.NUMERAL}|[A-Z]\b)"
    rf"|(?:{labels.PROVISION_WORDS}|{labels.ANNEX_WORDS})"
    rf"(?: ?\d+(?:[.-]\d+)*[A-Za-z]?| (?:[IVXLC]+|[A-Z])(?:[.-]\d+)*| {SPELT}(?!-\w))\b"
    rf"|[(（](?:{labels.NUMERAL}|[A-Za-z]|[ivx]+)[)）]|(?:\d{{1,3}}|[A-Z])(?:\.\d{{1,3}})++\.?|{labels.NUMERAL}[、．]"
    r"|\d{1,3}[.)]|(?:[IVX]+|[A-Z])\.(?=\s)|\d\d?(?=\s++[^\W\da-z])"
).match


class Node(NamedTuple):
    """A heading or a provision."""

    lead: int  # where the marks before it start, such as Markdown's or a row's
    start: int
    number: str  # the text at `start`, or ""
    title: str
    parent: int | None  # an index


class Outline:
    def __init__(self, text: str, headings: Sequence[Heading]) -> None:
        self._text = text
        self._starts = [heading.start for heading in headings]
        self._paths: list[tuple[str, ...]] = []
        stack: list[Heading] = []
        for heading in headings:
            while stack and stack[-1].level >= heading.level:
                stack.pop()
            stack.append(heading)
            self._paths.append(tuple(entry.title for entry in stack if entry.title))

        # For each heading, where the text resumes after it and after any headings that directly follow it.
        self._bodies = [skip_blank(text, heading.end) for heading in headings]
        for index in reversed(range(len(headings) - 1)):
            if self._bodies[index] >= self._starts[index + 1]:
                self._bodies[index] = self._bodies[index + 1]

    def path(self, start: int, end: int) -> tuple[str, ...]:
        """The titles over the stretch's first character outside a heading, or down to its last heading if none is."""
        position = skip_blank(self._text, start)
        index = bisect_right(self._starts, position) - 1
        if index < 0:
            return ()
        if position < self._bodies[index]:
            index = bisect_left(self._starts, min(self._bodies[index], end)) - 1
        return self._paths[index]

    def body_start(self, start: int, end: int) -> int:
        """The stretch's first character below its opening headings, or the start of the last if it has nothing else."""
        position = skip_blank(self._text, start)
        index = bisect_right(self._starts, position) - 1
        if index < 0 or position >= self._bodies[index]:
            return position
        if self._bodies[index] < end:
            return self._bodies[index]
        return max(position, self._starts[bisect_left(self._starts, end) - 1])


def heading_nodes(text: str, headings: Sequence[Heading]) -> list[Node]:
    nodes: list[Node] = []
    path: list[int] = []
    for index, heading in enumerate(headings):
        while path and headings[path[-1]].level >= heading.level:
            path.pop()
        nodes.append(heading_node(text, heading, path[-1] if path else None))
        path.append(index)
    return nodes


def heading_node(text: str, heading: Heading, parent: int | None) -> Node:
    number = _NUMBER(heading.title)
    if number and (start := text.find(number[0], heading.start, heading.end)) >= 0:
        return Node(heading.start, start, number[0], heading.title[number.end() :].lstrip(" \t\u3000.:：、—–-"), parent)
    return Node(heading.start, skip_blank(text, heading.start), "", heading.title, parent)


class Tree:
    def __init__(self, text: str, nodes: Sequence[Node]) -> None:
        self._nodes = nodes
        self._leads = [node.lead for node in nodes]
        self._levels: list[int] = []
        for node in nodes:
            self._levels.append(1 if node.parent is None else self._levels[node.parent] + 1)
        self._ends = [trim_end(text, lead) for lead in [*self._leads[1:], len(text)]]
        for index, node in reversed([*enumerate(nodes)]):
            if node.parent is not None:
                self._ends[node.parent] = max(self._ends[node.parent], self._ends[index])

    def entries(self) -> list[dict[str, Any]]:
        return [
            {
                "number": node.number,
                "title": node.title[:LONGEST_TITLE],
                "level": level,
                "parent": node.parent,
                "start": node.start,
                "end": end,
            }
            for node, level, end in zip(self._nodes, self._levels, self._ends, strict=False)
        ]

    def innermost(self, start: int, end: int) -> int | None:
        """The index of the innermost node that holds the stretch."""
        last = bisect_right(self._leads, start) - 1
        index = last if last >= 0 else None
        while index is not None and self._ends[index] < end:
            index = self._nodes[index].parent
        return index
