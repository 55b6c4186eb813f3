"""The methods that take a few lines each."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from splitter.document.errors import SplitError
from splitter.document.model import Document
from splitter.splitting.boundaries.finders import Boundaries
from splitter.splitting.boundaries.graphemes import Graphemes
from splitter.splitting.boundaries.tiers import Tier, prose_tiers
from splitter.splitting.boundaries.zones import Zones
from splitter.splitting.methods.layout import Layout, not_after_heading, units_from, units_in
from splitter.splitting.rules import patterns
from splitter.splitting.rules.plan import Plan

_PARAGRAPH_BREAK = re.compile(r"\n(?:[^\S\n]*+\n)++")


def recursive(document: Document, plan: Plan) -> Layout:
    return Layout.of_prose(document, units_from(document.text))


def sentence(document: Document, plan: Plan) -> Layout:
    return Layout(document, units_from(document.text), partial(prose_tiers, document, greedy=True))


def fixed(document: Document, plan: Plan) -> Layout:
    without_headers = replace(document, tables=[], merged_cells=[])
    return Layout(without_headers, units_from(document.text), _grapheme_tiers)


def _grapheme_tiers(boundaries: Boundaries) -> list[Tier]:
    return [Tier([[boundaries.any_grapheme]], greedy=True)]


def paragraph(document: Document, plan: Plan) -> Layout:
    whole = Zones([*document.code_blocks, *document.unbreakable])
    breaks = [match.end() for match in _PARAGRAPH_BREAK.finditer(document.text) if not whole.around(match.end())]
    starts = not_after_heading(document, breaks + [heading.start for heading in document.headings])
    return Layout.of_prose(document, units_from(document.text, starts))


def page(document: Document, plan: Plan) -> Layout:
    return Layout.of_prose(document, units_from(document.text, document.page_starts or ()))


def regex(document: Document, plan: Plan) -> Layout:
    matches = patterns.Searcher(document.text).find(plan["pattern"], "pattern")
    return Layout.of_prose(document, units_from(document.text, sorted(match.start for match in matches)))


def delimiter(document: Document, plan: Plan) -> Layout:
    given = plan["delimiter"]
    units = units_in(document.text, _between(document.text, [given] if isinstance(given, str) else given))
    if not units:
        raise SplitError("empty", "the document holds nothing but delimiters")
    return Layout.of_prose(document, units)


def _between(text: str, delimiters: list[str]) -> Iterator[tuple[int, int]]:
    """The spans between delimiters. The longest wins where several match, and none divides a grapheme."""
    literals = [
        d.replace(r"\r\n", "\n").replace(r"\n", "\n").replace(r"\t", "\t").replace("\r\n", "\n") for d in delimiters
    ]
    choices = (r"\r?\n".join(map(re.escape, d.split("\n"))) for d in sorted(literals, key=len, reverse=True))
    graphemes = Graphemes(text)
    start = 0
    for match in re.finditer("|".join(choices), text):
        if graphemes.is_edge(match.start()) and graphemes.is_edge(match.end()):
            yield start, match.start()
            start = match.end()
    yield start, len(text)
