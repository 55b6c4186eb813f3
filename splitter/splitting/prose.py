"""The tiers for running text, with the headings, tables and code blocks in it."""

import re
from collections.abc import Iterable, Sequence

from splitter.splitting.blanks import skip_blank, trim_end
from splitter.splitting.boundaries import Finder, Finders, latest, within
from splitter.splitting.document import Document, Span
from splitter.splitting.tiers import Tier, last_resorts
from splitter.splitting.zones import Zones

# A quick look for articles that no reader marked. It only ranks cuts; the `legal` rule is the thorough one.
_NUMBER = r"[〇零一二两三四五六七八九十百千\d]++"
_ARTICLE = re.compile(
    rf"""\n(?=[^\S\n]*+[第AS§\d])(?:
        [^\S\n]*+第{_NUMBER}(?:条(?:之{_NUMBER})?(?=\s)|(?P<chapter>(?:分?编|[章节])[^\S\n][^\n。，；]{{0,40}}+(?=\n)))
      | (?:(?<=[.。\n]\n)|(?<=[.。\n]\r\n))[^\S\n]*+
        (?:(?:Article|ARTICLE|Section|SECTION|§)[ ]?\d[\d.]*+|\d\d?(?:\.\d\d?)++\.?)(?=\s++[^a-z\d])
    )""",
    re.VERBOSE,
)


def prose_tiers(document: Document, find: Finders, *, greedy: bool = False, leads: Sequence[Span] = ()) -> list[Tier]:
    """`leads` are spans, such as questions, that should not end a chunk unless what follows needs the room."""
    text = document.text
    articles, chapters = _articles(text)
    headings = _with_next(text, [*chapters, *((heading.start, heading.end) for heading in document.headings)])
    headers = [(table.start, table.body) for table in document.tables if table.body > table.start]
    held = headings + _with_next(text, [*headers, *leads])
    code = _trimmed(text, document.code_blocks)
    tables = _trimmed(text, [(table.start, table.end) for table in document.tables])
    blocks = code + tables

    section = find.at(articles + [heading.start for heading in document.headings])
    paragraph = latest(find.paragraph, find.at(edge for span in blocks for edge in span)) if blocks else find.paragraph

    def whole(unbroken: list[Span]) -> list[Finder]:
        avoided = Zones(unbroken + blocks)
        finders = [find.clean(finder, avoided or None) for finder in (section, paragraph, find.sentence)]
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


def _articles(text: str) -> tuple[list[int], list[Span]]:
    """Where articles and chapters start, and the chapters' title lines."""
    starts, chapters = [], []
    for match in _ARTICLE.finditer(text):
        starts.append(match.start())
        if match.lastgroup:
            chapters.append(Span(*match.span()))
    return starts, chapters


def _trimmed(text: str, spans: Iterable[tuple[int, int]]) -> list[Span]:
    return [Span(skip_blank(text, start), trim_end(text, end, start)) for start, end in spans]


def _with_next(text: str, spans: Iterable[tuple[int, int]]) -> list[Span]:
    """Each span reaches into the text after it, so that no cut falls between the two."""
    return [Span(skip_blank(text, start), skip_blank(text, end) + 1) for start, end in spans]
