"""PDF. PDFium gives the characters, the lines and their places, and the rest is inferred from layout."""

from splitter.document.errors import SplitError
from splitter.document.model import Document, Image
from splitter.readers.file import File
from splitter.readers.pdf import catalog, layout, source
from splitter.readers.pdf.images import Images
from splitter.readers.pictures import load_images

LOADING_SHARE = 0.8  # of the time, which the libraries take


def read(file: File) -> Document:
    document = _as_scan(file) if file.ocr == "all" else _read_text(file)
    document.images |= {str(page): Image(file.data, page - 1) for page in document.scanned_pages}
    return document


def _as_scan(file: File) -> Document:
    with source.opened(file.data) as pdf:
        count = len(pdf)
    if not file.has_converter:
        raise SplitError("needs_ocr", "`ocr` is `all`, and there is no converter: `auto` gives the PDF's own text")
    return Document("", "pdf", page_starts=[0] * count, scanned_pages=list(range(1, count + 1)))


def _read_text(file: File) -> Document:
    with source.opened(file.data) as pdf:
        pages = []
        for page, bookmarks in zip(source.pages(pdf, file), catalog.bookmarks(pdf), strict=True):
            page.bookmarks = bookmarks
            pages.append(page)
            file.progress(LOADING_SHARE * len(pages) / len(pdf))
        left_out = catalog.left_out(pdf)
    document = layout.document(pages, "pdf", lambda share: file.progress(LOADING_SHARE + (1 - LOADING_SHARE) * share))
    document.warnings += left_out
    if document.pictures and file.ocr == "pictures":
        with source.opened(file.data) as pdf:
            load_images(document, file, Images(pdf).read)
    return document
