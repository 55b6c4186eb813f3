"""PDF. PDFium gives the characters, the lines and their places, and the rest is inferred from layout."""

from splitter.document.model import Document
from splitter.readers.file import File
from splitter.readers.pdf import catalog, layout, source

LOADING_SHARE = 0.8  # of the time, which the libraries take


def read(file: File) -> Document:
    with source.opened(file.data) as pdf:
        pages = []
        for page, bookmarks in zip(source.pages(pdf, file), catalog.bookmarks(pdf), strict=True):
            page.bookmarks = bookmarks
            pages.append(page)
            file.progress(LOADING_SHARE * len(pages) / len(pdf))
        left_out = catalog.left_out(pdf)
    document = layout.document(pages, "pdf", lambda share: file.progress(LOADING_SHARE + (1 - LOADING_SHARE) * share))
    document.warnings += left_out
    return document
