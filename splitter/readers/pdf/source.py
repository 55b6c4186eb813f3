"""Open a PDF, or say why it cannot be read, and load its pages."""

import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager

import pypdfium2 as pdfium
import pypdfium2.raw as raw
from liteparse import LiteParse, ParseError
from liteparse.types import ParsedPage

from splitter.document import limits
from splitter.document.errors import SplitError
from splitter.readers.pdf import fields, glyphs, scans, tables
from splitter.readers.pdf.frames import Frames
from splitter.readers.pdf.lines import TextLayer
from splitter.readers.pdf.model import Page

MAX_PAGES = 10_000

_PDFIUM = threading.Lock()  # PDFium crashes if two threads use it at once, even on different documents


@contextmanager
def opened(data: bytes) -> Iterator[pdfium.PdfDocument]:
    """A file that only forbids copying or printing opens like any other."""
    with _PDFIUM:
        try:
            with closing(pdfium.PdfDocument(data)) as pdf:
                _check(pdf, data)
                yield pdf
        except (pdfium.PdfiumError, ParseError) as error:
            if getattr(error, "err_code", None) in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
                raise SplitError("encrypted", "the PDF is encrypted: save a copy with no password") from error
            raise SplitError("unreadable", "the PDF is damaged: export or upload it again") from error


def pages(pdf: pdfium.PdfDocument, data: bytes) -> Iterator[Page]:
    pdf.init_forms()
    layouts = _layouts(data)
    for index in range(len(pdf)):
        with closing(pdf[index]) as page:
            loaded = _load(page, next(layouts))
        yield loaded


def _check(pdf: pdfium.PdfDocument, data: bytes) -> None:
    if len(pdf) > MAX_PAGES:
        raise limits.too_large(f"the PDF has {len(pdf):,} pages", MAX_PAGES)
    # PDFium repairs what it can, and would give the pages that a cut-off file has lost as blank ones.
    repaired = not raw.FPDF_DocumentHasValidCrossReferenceTable(pdf)
    if repaired and data.rfind(b" 0 obj") > max(data.rfind(b"trailer"), data.rfind(b"startxref")):
        raise SplitError("unreadable", "the PDF is cut off before its end: export or upload it again")


def _layouts(data: bytes) -> Iterator[ParsedPage]:
    """A few pages at a time, which bounds liteparse's memory."""
    parser = LiteParse(
        ocr_enabled=False,
        quiet=True,
        max_pages=MAX_PAGES,  # by default it stops at 1,000 without a word
        extract_blocks=True,
        extract_vector_graphics=True,
        keep_headers_footers=True,
        preserve_very_small_text=True,
        extract_links=False,
        image_mode="off",
    )
    # It would take bytes that do not open with the signature for another format.
    for batch in parser.parse_batches(data[data.find(b"%PDF-") :]):
        yield from batch.result.pages


def _load(page: pdfium.PdfPage, layout: ParsedPage) -> Page:
    frames = Frames(page)
    glyphs.keep_undrawn(page)
    with closing(page.get_textpage()) as textpage:
        layer = TextLayer(textpage, frames)
        if scans.is_garbled(textpage, layer.text):
            return Page(frames.width, frames.height, [], scanned=True)
        loaded = Page(frames.width, frames.height, layer.lines(), fields.read(page, frames))
    loaded.tables = tables.find(layout, loaded, layer.words)
    loaded.scanned = scans.is_scan(page, loaded)
    loaded.garbled = scans.is_partly_garbled(layer.text)
    return loaded
