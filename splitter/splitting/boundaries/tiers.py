"""Boundaries in tiers. The packer goes down a tier only to cut something that would fit in no chunk."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

from splitter.document.model import Document, Span
from splitter.splitting.boundaries.articles import has_articles
from splitter.splitting.boundaries.captions import caption_leads
from splitter.splitting.boundaries.finders import Boundaries, Boundary
from splitter.splitting.boundaries.scanning import skip_blank, trim_end
from splitter.splitting.boundaries.zones import Zones

_FIRST_LOOK = 32  # characters; the window grows until it holds a boundary
_LONGEST_STOP = 64  # characters in a full stop with its closing quotes and note marks
_CONTENTS_LINES = 8  # so many headings in a row are a table of contents, which may end a chunk

Rank = Sequence[Boundary]  # equally strong


@dataclass(frozen=True, slots=True)
class Tier:
    """What lies between two neighbouring cuts of a tier is an atom: a sentence, a row, a word."""

    ranks: Sequence[Rank]  # strongest first
    greedy: bool = False  # take as many atoms as fit, however small that leaves the last chunk
    only_to_keep_whole: bool = False  # cut here only if that saves the next atom from being cut
    outranks_overlap: bool = True  # give up all overlap to keep an atom whole

    def best_cut(self, low: int, floor: int, high: int) -> int | None:
        """The strongest cut in [floor, high], or else the last one in (low, high]."""
        for rank in self.ranks:
            if cut := _last_cut(rank, floor - 1, high):
                return cut
        return max(filter(None, (_last_cut(rank, low, high) for rank in self.ranks)), default=None)

    def cuts(self, low: int, high: int) -> list[int]:
        """All in (low, high], in order."""
        found = set()
        for boundary in chain(*self.ranks):
            limit = high
            while cut := boundary.last_cut(low, limit):
                found.add(cut)
                limit = cut - 1
        return sorted(found)

    def has_cut(self, position: int) -> bool:
        low = max(position - _LONGEST_STOP, 0)
        return any(boundary.last_cut(low, position) == position for rank in self.ranks for boundary in rank)

    def first_cut(self, low: int, high: int) -> int | None:
        """The first cut in (low, high]."""
        first, span = None, _FIRST_LOOK
        while True:
            limit = min(low + span, high)
            for rank in self.ranks:
                while cut := _last_cut(rank, low, limit):
                    first, limit = cut, cut - 1
            if first or low + span >= high:
                return first
            span *= 4


def _last_cut(rank: Rank, low: int, high: int) -> int | None:
    cut = None
    for boundary in rank:
        cut = boundary.last_cut(cut or low, high) or cut
    return cut


def prose_tiers(
    document: Document, boundaries: Boundaries, *, greedy: bool = False, leads: Sequence[Span] = ()
) -> list[Tier]:
    """The tiers for running text, with the headings, tables and code blocks in it.

    `leads` are spans, such as questions, that should not end a chunk unless what follows needs the room.
    """
    text = document.text
    leads = [*leads, *caption_leads(document)]
    headings = list(_heading_zones(document))
    headers = [(table.start, table.body) for table in document.tables if table.body > table.start]
    code = _trimmed(text, document.code_blocks)
    tables = _trimmed(text, [(table.start, table.end) for table in document.tables])
    blocks = code + tables
    unbreakable = [Span(*span) for span in document.unbreakable]

    sections = [boundaries.at(span.start for span in headings)] if headings else []
    sections += [boundaries.article] if has_articles(text) else []
    paragraphs = [boundaries.paragraph, *([boundaries.at(chain(*blocks))] if blocks else [])]
    between_blocks = [rank for rank in (sections, paragraphs, [boundaries.sentence]) if rank]
    rows = _row_ends(text, boundaries, Zones(tables), unbreakable) if tables else []
    whole = headings + unbreakable

    ranks = _ranks_outside(whole + _with_next(text, [*headers, *leads]), blocks, between_blocks, rows)
    tiers = [Tier([[*chain(*ranks)]], greedy=True) if greedy else Tier(ranks)]
    if headers or leads:
        ranks = _ranks_outside(whole, blocks, between_blocks, rows)
        tiers.append(Tier([[*chain(*ranks)]], only_to_keep_whole=True))
    if blocks:
        lines = [kind.inside(Zones(code)).outside(Zones(headings)) for kind in (boundaries.paragraph, boundaries.line)]
        tiers.append(_minor_tier(*lines, boundaries.sentence.outside(Zones(whole + code))))
    if unbreakable:
        kinds = [*_words(boundaries), boundaries.at(chain(*unbreakable))]
        tiers.append(_minor_tier(*(kind.outside(Zones(whole)) for kind in kinds)))
    return tiers + inner_tiers(boundaries, Zones(headings))


def inner_tiers(boundaries: Boundaries, headings: Zones) -> list[Tier]:
    """The tiers inside a sentence or line. They keep a heading with some of its text for as long as they can."""
    tiers = [_minor_tier(*(kind.outside(headings) for kind in _words(boundaries)))]
    if headings:
        tiers.append(_minor_tier(boundaries.seam.outside(headings), boundaries.grapheme.outside(headings)))
        tiers.append(_minor_tier(boundaries.line, boundaries.sentence))
        tiers.append(_minor_tier(boundaries.word))
    return [*tiers, Tier([[boundaries.seam], [boundaries.grapheme], [boundaries.any_grapheme]])]


def _words(boundaries: Boundaries) -> list[Boundary]:
    return [boundaries.line, boundaries.clause, boundaries.phrase, boundaries.word]


def _row_ends(text: str, boundaries: Boundaries, tables: Zones, unbreakable: list[Span]) -> Rank:
    """A row is a line, except in an HTML table in Markdown, whose reader marks each row as unbreakable."""
    marked = [start for start, _ in unbreakable if text[start : start + 3].lower() == "<tr"]
    return [boundaries.at(marked), boundaries.line.inside(tables)] if marked else [boundaries.line.inside(tables)]


def _minor_tier(*strongest_first: Boundary) -> Tier:
    """A tier whose atoms matter less than overlap does."""
    return Tier([[boundary] for boundary in strongest_first], outranks_overlap=False)


def _ranks_outside(
    whole: list[Span], blocks: list[Span], between_blocks: list[list[Boundary]], rows: Rank
) -> list[Rank]:
    """Ranks that cut nothing in `whole`. A row's end, the only cut inside a block, is as strong as a sentence's."""
    avoided = Zones(whole + blocks)
    *stronger, sentences = ([boundary.outside(avoided) for boundary in rank] for rank in between_blocks)
    return [*stronger, sentences + [boundary.outside(Zones(whole)) for boundary in rows]]


def _heading_zones(document: Document) -> Iterator[Span]:
    """Each heading and the first character after it, so that no chunk ends with a heading."""
    text, headings = document.text, document.headings
    in_a_row = 0
    for index, heading in enumerate(headings, 1):
        resumes = skip_blank(text, heading.end)
        in_a_row = in_a_row + 1 if index < len(headings) and headings[index].start <= resumes else 0
        is_entry = in_a_row >= _CONTENTS_LINES and headings[index].level <= heading.level
        yield Span(skip_blank(text, heading.start), heading.end if is_entry else resumes + 1)


def _trimmed(text: str, spans: Iterable[tuple[int, int]]) -> list[Span]:
    return [Span(skip_blank(text, start), trim_end(text, end, start)) for start, end in spans]


def _with_next(text: str, spans: Iterable[tuple[int, int]]) -> list[Span]:
    """Each span reaches into the text after it, so that no cut falls between the two."""
    return [Span(skip_blank(text, start), skip_blank(text, end) + 1) for start, end in spans]
