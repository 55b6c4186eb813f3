"""PDF. PDFium gives the characters and their places, liteparse finds the tables, and the rest is inferred from layout.

liteparse's own paragraphs are not used: they have Markdown marks, ASCII in place of dashes and quotes, and omissions.
"""

from splitter.document.model import Document, Notice
from splitter.readers.file import File
from splitter.readers.pdf import fields, flow, headings, margins, order, outline, paragraphs, settling, source
from splitter.readers.pdf.model import Block, Page, body_style
from splitter.readers.pdf.wraps import Joiner

LOADING_SHARE = 0.8  # of the time, which the libraries take


def read(file: File) -> Document:
    with source.opened(file.data) as pdf:
        bookmarks = outline.bookmarks(pdf)
        pages = []
        for page in source.pages(pdf, file.data):
            pages.append(page)
            file.progress(LOADING_SHARE * len(pages) / len(pdf))

    margins.strip(pages)
    joiner = Joiner(line.text for page in pages for line in page.lines)
    laid_out = []
    for page, marks in zip(pages, bookmarks, strict=True):
        laid_out.append(_blocks(page, marks))
        file.progress(LOADING_SHARE + (1 - LOADING_SHARE) * len(laid_out) / len(pages))
    headings.mark(laid_out, body_style(line for page in pages for line in page.lines))

    document = flow.assemble(laid_out, joiner)
    document.scanned_pages = [number for number, page in enumerate(pages, 1) if page.scanned]
    if garbled := ", ".join(str(number) for number, page in enumerate(pages, 1) if page.garbled):
        message = f"some text is in a font that does not say which characters it draws, on pages: {garbled}"
        document.warnings.append(Notice(code="garbled_text", message=message))
    return document


def _blocks(page: Page, bookmarks: list[outline.Bookmark]) -> list[Block]:
    """The page's paragraphs and tables, in reading order."""
    settling.settle(page)
    fields.place(page)
    runs = order.runs(page.lines)
    outline.mark([line for run in runs for line in run], bookmarks)
    return paragraphs.blocks(runs)
