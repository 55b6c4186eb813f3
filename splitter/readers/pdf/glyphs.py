"""Keep the text that is set in a font which neither the file nor this machine has.

PDFium measures a run of text by its glyphs, and leaves one with no width out of the page's text. On a server with no
Chinese font, that is every Chinese character that a file draws singly without embedding its font.
"""

import ctypes
from collections.abc import Iterator

import pypdfium2 as pdfium
import pypdfium2.raw as raw

FLAT = 0.01  # points: PDFium's own limit


def keep_undrawn(page: pdfium.PdfPage) -> None:
    """Call it before the page's text is loaded."""
    left, bottom, right, top = edges = [ctypes.c_float() for _ in range(4)]
    for run in _runs(raw.FPDFPage_GetObject(page.raw, index) for index in range(raw.FPDFPage_CountObjects(page.raw))):
        raw.FPDFPageObj_GetBounds(run, *edges)
        flat = min(right.value - left.value, top.value - bottom.value) < FLAT
        if flat and not raw.FPDFFont_GetIsEmbedded(raw.FPDFTextObj_GetFont(run)):
            _widen(run)


def _runs(objects: Iterator[raw.FPDF_PAGEOBJECT]) -> Iterator[raw.FPDF_PAGEOBJECT]:
    """Not `page.get_objects`, whose wrapper around each object would add a tenth to the time of reading a PDF."""
    for drawn in objects:
        kind = raw.FPDFPageObj_GetType(drawn)
        if kind == raw.FPDF_PAGEOBJ_TEXT:
            yield drawn
        elif kind == raw.FPDF_PAGEOBJ_FORM:
            count = raw.FPDFFormObj_CountObjects(drawn)
            yield from _runs(raw.FPDFFormObj_GetObject(drawn, index) for index in range(count))


def _widen(run: raw.FPDF_PAGEOBJECT) -> None:
    """Outlined text is wider by its stroke. A move, even by nothing, has it measured again."""
    mode = raw.FPDFTextObj_GetTextRenderMode(run)
    raw.FPDFTextObj_SetTextRenderMode(run, raw.FPDF_TEXTRENDERMODE_STROKE)
    raw.FPDFPageObj_SetStrokeWidth(run, 1)
    raw.FPDFPageObj_Transform(run, 1, 0, 0, 1, 0, 0)
    raw.FPDFTextObj_SetTextRenderMode(run, mode)
