"""The tiers for running text, with the headings, tables and code blocks in it."""

from collections.abc import Iterable, Iterator, Sequence

from splitter.document.model import Document, Span
from splitter.splitting.boundaries.articles import has_articles
from splitter.splitting.boundaries.blanks import skip_blank, trim_end
from splitter.splitting.boundaries.finders import Finder, Finders, latest, within
from splitter.splitting.boundaries.tiers import Tier, last_resorts
from splitter.splitting.boundaries.zones import Zones

_CONTENTS_LINES = 8  # so many headings in a row are a table of contents, which may end a chunk


def prose_tiers(document: Document, find: Finders, *, greedy: bool = False, leads: Sequence[Span] = ()) -> list[Tier]:
    """`leads` are spans, such as questions, that should not end a chunk unless what follows needs the room."""
    text = document.text
    headings = list(_heading_zones(document))
    headers = [(table.start, table.body) for table in document.tables if table.body > table.start]
    held = headings + _with_next(text, [*headers, *leads])
    code = _trimmed(text, document.code_blocks)
    tables = _trimmed(text, [(table.start, table.end) for table in document.tables])
    blocks = code + tables

    sections = [find.at(span.start for span in headings)] if headings else []
    sections += [find.article] if has_articles(text) else []
    paragraph = latest(find.paragraph, find.at(edge for span in blocks for edge in span)) if blocks else find.paragraph
    ranked = [latest(*sections), paragraph, find.sentence] if sections else [paragraph, find.sentence]

    def whole(unbroken: list[Span]) -> list[Finder]:
        avoided = Zones(unbroken + blocks)
        finders = [find.clean(finder, avoided) for finder in ranked]
        if tables:
            finders[-1] = latest(finders[-1], find.clean(within(Zones(tables), find.line), Zones(unbroken)))
        return finders

    tiers = [Tier([latest(*whole(held))], greedy=True) if greedy else Tier(whole(held))]
    if headers or leads:
        tiers.append(Tier([latest(*whole(headings))], reluctant=True))
    if blocks:
        in_code = [find.clean(within(Zones(code), finder), Zones(headings)) for finder in (find.paragraph, find.line)]
        tiers.append(Tier([*in_code, find.clean(find.sentence, Zones(headings + code))], outranks_overlap=False))
    return tiers + last_resorts(find, Zones(headings))


def _heading_zones(document: Document) -> Iterator[Span]:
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
