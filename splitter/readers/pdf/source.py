"""Open a PDF, or say why it cannot be read, and load its pages."""

import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from splitter.document import limits
from splitter.document.errors import SplitError
from splitter.readers.file import File
from splitter.readers.pdf import drawing, pictures, scans, widgets
from splitter.readers.pdf.frames import Frames
from splitter.readers.pdf.model import Page
from splitter.readers.pdf.objects import Objects
from splitter.readers.pdf.text_layer import TextLayer, is_upside_down

MAX_PAGES = 10_000

PDFIUM = threading.Lock()  # PDFium crashes if two threads use it at once, even on different documents


@contextmanager
def opened(data: bytes) -> Iterator[pdfium.PdfDocument]:
    """A file that only forbids copying or printing opens like any other."""
    with PDFIUM:
        try:
            with closing(pdfium.PdfDocument(data)) as pdf:
                _check(pdf, data)
                yield pdf
        except pdfium.PdfiumError as error:
            if getattr(error, "err_code", None) in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
                raise SplitError("encrypted", "the PDF is encrypted: save a copy with no password") from error
            raise SplitError("unreadable", "the PDF is damaged: export or upload it again") from error


def pages(pdf: pdfium.PdfDocument, file: File) -> Iterator[Page]:
    pdf.init_forms()
    for index in range(len(pdf)):
        with closing(pdf[index]) as page:
            loaded = _load(page, index + 1, file.locations)
        yield loaded


def _check(pdf: pdfium.PdfDocument, data: bytes) -> None:
    if len(pdf) > MAX_PAGES:
        raise limits.too_large(f"the PDF has {len(pdf):,} pages", MAX_PAGES)
    # PDFium repairs what it can, and would give the pages that a cut-off file has lost as blank ones.
    repaired = not raw.FPDF_DocumentHasValidCrossReferenceTable(pdf)
    if repaired and data.rfind(b" 0 obj") > max(data.rfind(b"trailer"), data.rfind(b"startxref")):
        raise SplitError("unreadable", "the PDF is cut off before its end: export or upload it again")


def _load(page: pdfium.PdfPage, number: int, locations: bool) -> Page:
    frames = Frames(number, page.get_bbox(), page.get_rotation())
    drawn = Objects(page)
    with closing(_text_page(page)) as textpage:
        layer = TextLayer(textpage, frames, locations)
        if scans.is_garbled(textpage, layer.text):
            return Page(frames.width, frames.height, [], scanned=True)
        loaded = Page(frames.width, frames.height, layer.lines(), widgets.read(page, frames, locations))
        recognised = bool(drawn.images) and layer.is_invisible() and scans.is_covered(drawn, loaded)
    drawing.read(drawn, frames.shown, loaded)
    loaded.scanned = scans.is_scan(drawn, loaded)
    if not (loaded.scanned or recognised):
        loaded.figures = pictures.figures(drawn.images, frames)
    loaded.garbled = scans.is_partly_garbled(layer.text)
    return loaded


def _text_page(page: pdfium.PdfPage) -> pdfium.PdfTextPage:
    """PDFium sorts the pieces of a line from the left of the page as it is shown, which would reverse such text."""
    textpage, rotation = page.get_textpage(), page.get_rotation()
    if is_upside_down(textpage, rotation):
        textpage.close()
        page.set_rotation((rotation + 180) % 360)
        textpage = page.get_textpage()
        page.set_rotation(rotation)
    return textpage
