"""Change a document's text, and move its pages and every kind of span along with it."""

from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable
from dataclasses import replace
from io import StringIO
from operator import itemgetter
from typing import Any

from splitter.document.cleaning import storable
from splitter.document.errors import SplitError
from splitter.document.model import (
    KINDS,
    MAY_BE_EMPTY,
    Annotation,
    AnySpan,
    Document,
    Note,
    Table,
    respanned,
    shifted,
    spans_of,
)

Edit = tuple[int, int, str]  # start, end, replacement
Insert = tuple[int, int, Document]  # an edit whose replacement brings spans of its own


def remap(document: Document, edits: Iterable[Edit | Insert]) -> Document:
    """The document after the edits, which run from left to right.

    A span stretches or shrinks with the text that is edited inside it. An inserted document belongs to no old span, so
    a span that it cuts into is dropped, unless that is a note or an annotation.
    """
    edited = EditedText(document.text, edits)
    lists: dict[str, Any] = {name: [] for name in KINDS.values()}
    for span in (*filter(None, map(edited.span, spans_of(document))), *edited.inserted_spans):
        lists[KINDS[type(span)]].append(span)
    if edited.inserted_spans:
        for spans in lists.values():
            spans.sort(key=itemgetter(0))
    page_starts = document.page_starts and [edited.position(start) for start in document.page_starts]
    return replace(document, text=edited.text, page_starts=page_starts, **lists)


def rewrite(document: Document, find_edits: Callable[[str], Iterable[Edit]]) -> Document:
    """Edit the text, and also what spans quote from it: a removed address must not live on in a title."""

    def quote(text: str) -> str:
        return EditedText(text, find_edits(text)).text

    document = remap(document, find_edits(document.text))
    document.headings = [span._replace(title=quote(span.title).strip()) for span in document.headings]
    document.merged_cells = [span._replace(text=quote(span.text).strip()) for span in document.merged_cells]
    document.annotations = [span._replace(text=quote(span.text)) for span in document.annotations]
    return document


def excerpt(document: Document, start: int, end: int, format: str) -> Document:
    """A stretch as a document of its own, with the spans that start in it."""
    lists: dict[str, Any] = {}
    for name in KINDS.values():
        spans = getattr(document, name)
        first, last = (bisect_left(spans, edge, key=itemgetter(0)) for edge in (start, end))
        lists[name] = [shifted(span, -start) for span in spans[first:last]]
    return Document(document.text[start:end], format, **lists)


class EditedText:
    """A text after some edits, and where the old text's positions went."""

    def __init__(self, old: str, edits: Iterable[Edit | Insert]) -> None:
        self.inserted_spans: list[AnySpan] = []
        self._old_starts, self._old_ends, self._new_ends = array("q"), array("q"), array("q")
        self._inserts: list[tuple[int, int, int]] = []  # old start, old end, new end
        new, done = StringIO(newline=""), 0
        for start, end, replacement in edits:
            if not done <= start <= end <= len(old):
                raise SplitError("internal", "its edits overlap, are out of order or lie outside the text")
            new.write(old[done:start])
            if isinstance(replacement, Document):
                self.inserted_spans += [shifted(span, new.tell()) for span in spans_of(replacement)]
                new.write(replacement.text)
                self._inserts.append((start, end, new.tell()))
            else:
                new.write(storable(replacement))
            self._new_ends.append(new.tell())
            self._old_starts.append(start)
            self._old_ends.append(done := end)
        new.write(old[done:])
        self.text = new.getvalue()

    def position(self, old: int) -> int:
        """A position inside replaced text goes to the end of what replaced it."""
        index = bisect_left(self._old_starts, old) - 1
        if index < 0:
            return old
        return self._new_ends[index] + max(old - self._old_ends[index], 0)

    def span(self, old: AnySpan) -> AnySpan | None:
        """Where a span went, less the blanks at its end. None if it is gone."""
        start = self._start(old)
        if start is None:
            return None
        end = start + len(self.text[start : self.position(old.end)].rstrip())
        if end == start and not isinstance(old, MAY_BE_EMPTY):
            return None
        if isinstance(old, Table):
            return Table(start, end, max(start, min(self.position(old.body), end)))
        return respanned(old, start, end)

    def _start(self, old: AnySpan) -> int | None:
        """Past any documents inserted right before the span. None if one cuts into it."""
        following = bisect_right(self._inserts, old.start, key=itemgetter(1))
        is_cut = following < len(self._inserts) and self._inserts[following][0] < old.end
        if is_cut and not isinstance(old, Annotation | Note):
            return None
        if following and self._inserts[following - 1][1] == old.start:
            return self._inserts[following - 1][2]
        return self.position(old.start)
