"""From pages of positioned lines to a document. Nothing from here on knows where the lines came from."""

from collections.abc import Callable

from splitter.document.model import Document, Notice
from splitter.readers.pdf import (
    fields,
    flow,
    footnotes,
    headings,
    line_numbers,
    margins,
    order,
    outline,
    paragraphs,
    strays,
    tables,
    watermarks,
)
from splitter.readers.pdf.model import Block, Page
from splitter.readers.pdf.wraps import Joiner


def document(pages: list[Page], format: str, progress: Callable[[float], None]) -> Document:
    """`lines.py` makes a page's lines. The pages are used up."""
    watermarks.strip(pages)
    line_numbers.strip(pages)
    for page in pages:
        page.lines = strays.gather(page.lines)
    margins.strip(pages)
    joiner = Joiner(line.text for page in pages for line in page.lines)
    laid_out: list[list[Block]] = []
    for page in pages:
        laid_out.append(_blocks(page, laid_out[-1][-1] if laid_out and laid_out[-1] else None))
        progress(len(laid_out) / len(pages))
    headings.mark(pages, laid_out)

    found = flow.assemble(zip(laid_out, (page.figures for page in pages), strict=True), joiner, format)
    found.scanned_pages = [number for number, page in enumerate(pages, 1) if page.scanned]
    if garbled := ", ".join(str(number) for number, page in enumerate(pages, 1) if page.garbled):
        message = f"some text is in a font that does not say which characters it draws, on pages: {garbled}"
        found.warnings.append(Notice(code="garbled_text", message=message))
    return found


def _blocks(page: Page, before: Block | None) -> list[Block]:
    """The page's paragraphs and tables, in reading order."""
    tables.place(page, before)
    fields.place(page)
    runs = order.runs(page)
    runs = footnotes.put_last(runs, page.height)
    outline.mark([line for run in runs for line in run], page.bookmarks)
    return paragraphs.blocks(runs)
