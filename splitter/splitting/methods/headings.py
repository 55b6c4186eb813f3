"""One section a unit. A rule's patterns can find headings that the reader could not know of, such as 第十条."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import NamedTuple

from splitter.document.model import Document, Heading
from splitter.splitting.boundaries.scanning import skip_blank, trim_end
from splitter.splitting.boundaries.zones import Zones
from splitter.splitting.methods.layout import Layout, not_after_heading, units_from
from splitter.splitting.methods.sequence import filling_gaps
from splitter.splitting.provisions.captions import SHORT_LINE
from splitter.splitting.rules.options import HeadingPattern
from splitter.splitting.rules.patterns import Searcher
from splitter.splitting.rules.plan import Plan

_LINE_START = r"^\ufeff?+[^\S\n]*+(?=\S)\*{0,2}"  # indentation, and the stars of bold type


class _Candidate(NamedTuple):
    start: int
    end: int
    title: str
    read_level: int | None  # what the reader gave it
    rule_level: int | None  # what the pattern that matches it gives
    not_under: tuple[int, ...] = ()
    is_label: bool = False  # its pattern has a `label` group, so more of the heading may follow

    def contains(self, inner: "_Candidate") -> bool:
        """The two kinds of level cannot be compared, so what only a pattern found goes under what was read."""
        if self.read_level and inner.read_level and self.read_level != inner.read_level:
            return self.read_level < inner.read_level
        if self.rule_level and inner.rule_level:
            return self.rule_level < inner.rule_level
        return inner.read_level is None


def lay_out(document: Document, plan: Plan) -> Layout:
    if entries := [*plan["add_headings"], *plan.get("headings", ())]:
        searcher = Searcher(document.text)
        candidates = _candidates(document, entries, searcher, wrapped_lines(document.text, searcher, plan))
        document = replace(document, headings=list(_with_names(document.text, _nested(candidates))))
    starts = not_after_heading(document, (heading.start for heading in document.headings))
    return Layout.of_prose(document, units_from(document.text, starts))


def matching(
    document: Document, entries: Sequence[HeadingPattern], searcher: Searcher, wrapped: set[int]
) -> list[Heading]:
    """The headings that the patterns find, each at its pattern's level."""
    nested = _nested(_candidates(document, entries, searcher, wrapped))
    return [Heading(found.start, found.end, found.rule_level, found.title) for found, _ in nested if found.rule_level]


def _candidates(
    document: Document, entries: Sequence[HeadingPattern], searcher: Searcher, wrapped: set[int]
) -> list[_Candidate]:
    """The reader's headings and the patterns' matches, in order. The first pattern to match a line has it."""
    read = [(heading.start, heading.end) for heading in document.headings]
    tables = [(table.start, table.end) for table in document.tables]
    closed = Zones([*read, *tables, *document.code_blocks, *document.notes])

    found = {start: _Candidate(start, end, title, level, None) for start, end, level, title in document.headings}
    for entry in entries:
        matched = {
            start: found[start]._replace(rule_level=entry["level"])
            for start in _titled(document.headings, searcher, entry)
            if not found[start].rule_level
        }
        for candidate in _matching_lines(document.text, searcher, entry):
            start = candidate.start
            if start not in found and start not in wrapped and not closed.around(start + 1):
                matched[start] = candidate
        found |= _needed(matched, found, entry["level"]) if entry.get("fallback") else matched
    return [found[start] for start in sorted(found)]


def _matching_lines(text: str, searcher: Searcher, entry: HeadingPattern) -> Iterator[_Candidate]:
    not_under = tuple(entry.get("not_under", ()))
    for start, end, label in searcher.find(_at_line_start(entry), "headings"):
        if (start := skip_blank(text, start)) < end:
            title = (label or text[start:end]).strip().strip("*\ufeff").strip()
            yield _Candidate(start, end, title, None, entry["level"], not_under, bool(label))


def _needed(matched: dict[int, _Candidate], found: dict[int, _Candidate], level: int) -> dict[int, _Candidate]:
    """Of a fallback's matches: all if their level has no heading yet, and else those missing from its count."""
    certain = {start: candidate.title for start, candidate in found.items() if candidate.rule_level == level}
    if not (certain and matched):
        return matched
    doubtful = {start: candidate.title for start, candidate in matched.items()}
    return {start: matched[start] for start in filling_gaps(certain, doubtful)}


def _at_line_start(entry: HeadingPattern) -> str:
    return f"{_LINE_START}(?:{entry['pattern'].removeprefix('^')})"


def wrapped_lines(text: str, searcher: Searcher, plan: Plan) -> set[int]:
    """The first visible positions of the lines that carry on a sentence."""
    if "unfinished_line" not in plan:
        return set()
    breaks = searcher.find(rf"\n(?<=(?:{plan['unfinished_line']})[^\S\n]*\n)(?![^\S\n]*\n)", "unfinished_line")
    return {skip_blank(text, match.end) for match in breaks}


def _titled(headings: list[Heading], searcher: Searcher, entry: HeadingPattern) -> list[int]:
    """The starts of the reader's headings whose titles the pattern matches."""
    if not headings:
        return []
    titles = [f"{heading.title}\n\n" for heading in headings]
    matched = {match.start for match in searcher.find_in("".join(titles), _at_line_start(entry), "headings")}
    positions = accumulate(map(len, titles), initial=0)
    return [heading.start for heading, position in zip(headings, positions, strict=False) if position in matched]


def _nested(candidates: list[_Candidate]) -> list[tuple[_Candidate, int]]:
    """Those that stand, each with its depth from 1."""
    nested: list[tuple[_Candidate, int]] = []
    outers: list[_Candidate] = []
    for candidate in candidates:
        overlaps = outers and candidate.start < outers[-1].end
        if overlaps or any(outer.rule_level in candidate.not_under for outer in outers):
            continue
        depth = next((depth for depth, outer in enumerate(outers) if not outer.contains(candidate)), len(outers))
        outers[depth:] = [candidate]
        nested.append((candidate, len(outers)))
    return nested


def _with_names(text: str, nested: list[tuple[_Candidate, int]]) -> Iterator[Heading]:
    """A short line between a label and its first subheading is the label's name, as in "Article 1 Definitions"."""
    for index, (candidate, depth) in enumerate(nested, 1):
        end, title = candidate.end, candidate.title
        if candidate.is_label and index < len(nested) and nested[index][1] > depth:
            following = nested[index][0].start
            if name := SHORT_LINE(text, end, following):
                end, title = trim_end(text, following), f"{title} {name[0].strip().strip('*')}"
        yield Heading(candidate.start, end, depth, title)
