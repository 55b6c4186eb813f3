"""A table's caption belongs in a chunk with the table, and not with the prose on its other side."""

import re
from collections.abc import Iterator

from splitter.document.model import Document, Span
from splitter.splitting.boundaries.scanning import skip_blank, trim_end

_LONGEST = 300
# "Table 2: Fees" and "表3-1 费用" are captions, but "Table 2 shows" and "表3是" open sentences.
_NUMBERED = re.compile(
    r"""[*_]{0,2} (?:(?i:table|tab\.)|附?表格?) \s?
    (?:[A-Z]?[.-]?\d[\d.\-–]*+ | [IVX]++ | [A-Z] | [一二三四五六七八九十]++) \.?+ [*_]*+
    (?:$ | [:：、] | \s++(?![a-z(])) (?!.*。)""",
    re.VERBOSE,
).match


def caption_leads(document: Document) -> Iterator[Span]:
    """What must stay with the text after it: a caption over its table, or else a table's end over its caption."""
    text = document.text
    marked = {caption.end: caption.start for caption in document.captions}
    starts = {table.start for table in document.tables}
    for table in document.tables:
        end = trim_end(text, table.start, max(table.start - _LONGEST, 0))
        start = text.rfind("\n", max(end - _LONGEST, 0), end) + 1
        if end in marked or (end - start < _LONGEST and _NUMBERED(text[start:end])):
            yield Span(marked.get(end, start), end)
            continue
        start = skip_blank(text, table.end)
        below = text[start : start + _LONGEST].partition("\n")[0]
        if len(below) < _LONGEST and _NUMBERED(below) and skip_blank(text, start + len(below)) not in starts:
            yield Span(trim_end(text, table.end, table.start) - 1, table.end)
