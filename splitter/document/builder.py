"""Lay blocks out as document text, so that every format reads alike."""

from collections.abc import Iterable, Sequence

from splitter.document import limits
from splitter.document.cleaning import clean, storable
from splitter.document.model import Document, Heading, Span, Table

GAP = "\n\n"


def one_line(text: str) -> str:
    """The text with a space for each line break, and no white space at its ends."""
    if text.isprintable():
        return text.strip()
    return " ".join(filter(None, map(str.strip, storable(text).splitlines())))


def row_line(cells: Sequence[str]) -> str:
    """A table row as `| a | b |`, or "" if all its cells are blank."""
    whole = "".join(cells)
    if "|" in whole or not whole.isprintable():
        cells = [one_line(cell).replace("|", "\\|") for cell in cells]
        whole = "".join(cells)
    return f"| {' | '.join(map(str.strip, cells))} |" if whole.strip() else ""


class Builder:
    """Takes blocks in reading order, skips the blank ones, and puts a blank line between the rest."""

    def __init__(self, format: str) -> None:
        self._document = Document("", format)
        self._blocks: list[str] = []
        self._next = 0  # where the next block starts

    def page(self) -> None:
        """Start a page or slide. Call it for the first one too, and for those with no text."""
        if self._document.page_starts is None:
            self._document.page_starts = []
        self._document.page_starts.append(self._next)

    def heading(self, title: str, level: int) -> None:
        if title := one_line(clean(title)):
            self._document.headings.append(Heading(*self._add(title), level, title))

    def paragraph(self, text: str) -> None:
        """Line breaks inside it stay."""
        if text := clean(text).strip():
            self._add(text)

    def code(self, text: str) -> None:
        if text := clean(text).rstrip().lstrip("\n"):
            self._document.code_blocks.append(self._add(text))

    def table(self, rows: Iterable[Sequence[str]], header_rows: int = 1) -> None:
        """Blank rows are skipped, and are not counted in `header_rows`. A table that is all header has none."""
        lines = []
        length = self._next
        for cells in rows:
            if line := row_line(cells):
                lines.append(line)
                length += len(line)
                limits.check_characters(length)
        if lines:
            start, end = self._add("\n".join(lines))
            header = lines[:header_rows] if header_rows < len(lines) else []
            self._document.tables.append(Table(start, end, start + sum(len(line) + 1 for line in header)))

    def build(self) -> Document:
        document = self._document
        document.text = GAP.join(self._blocks)
        if document.page_starts is not None:
            document.page_starts = [min(start, len(document.text)) for start in document.page_starts]
        return document

    def _add(self, text: str) -> Span:
        span = Span(self._next, self._next + len(text))
        self._blocks.append(text)
        self._next = span.end + len(GAP)
        return span
