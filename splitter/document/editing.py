"""Changes a document's text, and moves its headings, tables, code blocks and pages along with it."""

import re
from array import array
from bisect import bisect_left
from collections.abc import Callable, Iterable
from dataclasses import replace
from io import StringIO

from splitter.document.errors import SplitError
from splitter.document.model import Document, Heading, Span, Table

Edit = tuple[int, int, str]  # start, end, replacement

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


class _Rewrite:
    """A text after some edits, and where the old text's positions went."""

    def __init__(self, old: str, edits: Iterable[Edit]) -> None:
        self._old_starts, self._old_ends, self._new_ends = array("q"), array("q"), array("q")
        new, done = StringIO(newline=""), 0
        for start, end, replacement in edits:
            if not done <= start <= end <= len(old):
                raise SplitError("internal", "its edits overlap, are out of order or lie outside the text")
            new.write(old[done:start])
            new.write(_UNSTORABLE.sub(" ", replacement))
            self._new_ends.append(new.tell())
            self._old_starts.append(start)
            self._old_ends.append(done := end)
        new.write(old[done:])
        self.text = new.getvalue()

    def moved(self, position: int) -> int:
        """A position inside replaced text goes to the end of what replaced it."""
        index = bisect_left(self._old_starts, position) - 1
        if index < 0:
            return position
        return self._new_ends[index] + max(position - self._old_ends[index], 0)

    def span(self, start: int, end: int) -> Span | None:
        """Where a span went, less the blanks at its end. None if nothing visible is left."""
        start, end = self.moved(start), self.moved(end)
        length = len(self.text[start:end].rstrip())
        return Span(start, start + length) if length else None


def edited(document: Document, edits: Callable[[str], Iterable[Edit]]) -> Document:
    rewrite = _Rewrite(document.text, edits(document.text))
    headings = [
        Heading(*span, heading.level, _Rewrite(heading.title, edits(heading.title)).text.strip())
        for heading in document.headings
        if (span := rewrite.span(heading.start, heading.end))
    ]
    tables = [
        Table(*span, min(rewrite.moved(table.body), span.end))
        for table in document.tables
        if (span := rewrite.span(table.start, table.end))
    ]
    return replace(
        document,
        text=rewrite.text,
        headings=headings,
        tables=tables,
        code_blocks=[span for block in document.code_blocks if (span := rewrite.span(*block))],
        page_starts=document.page_starts and [rewrite.moved(start) for start in document.page_starts],
    )
