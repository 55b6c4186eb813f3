"""Walk once over what a page draws."""

import ctypes
from collections.abc import Callable
from typing import Any, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from splitter.document.model import Box
from splitter.readers.pdf.bare import bare

FLAT = 0.01  # points: PDFium's own limit

_get_type = bare(raw.FPDFPageObj_GetType)
_get_bounds = bare(raw.FPDFPageObj_GetBounds)
_count_segments = bare(raw.FPDFPath_CountSegments)
_get_from_page = bare(raw.FPDFPage_GetObject)


class Image(NamedTuple):
    indexes: tuple[int, ...]  # among the page's objects, and then among those of each form that it is in
    bounds: Box  # its left, bottom, right and top in the file


class Objects:
    """Make it before the page's text is loaded, which it changes.

    Not `page.get_objects`, whose wrapper around each object would add a tenth to the time of reading a PDF.
    """

    def __init__(self, page: pdfium.PdfPage) -> None:
        self.images: list[Image] = []
        self.paths: list[tuple[raw.FPDF_PAGEOBJECT, pdfium.PdfMatrix]] = []  # with the matrix of the forms around it
        self._walk(page.raw, raw.FPDFPage_CountObjects(page.raw), _get_from_page, (), pdfium.PdfMatrix())

    def image_area(self) -> float:
        return sum((right - left) * (top - bottom) for _, (left, bottom, right, top) in self.images)

    def segments(self) -> int:
        return sum(_count_segments(path) for path, _ in self.paths)

    def _walk(
        self, parent: object, count: int, get: Callable[..., Any], indexes: tuple[int, ...], outer: pdfium.PdfMatrix
    ) -> None:
        left, bottom, right, top = edges = [ctypes.c_float() for _ in range(4)]
        to_left, to_bottom, to_right, to_top = map(ctypes.byref, edges)
        for index in range(count):
            kind = _get_type(drawn := get(parent, index))
            if kind == raw.FPDF_PAGEOBJ_TEXT:
                _get_bounds(drawn, to_left, to_bottom, to_right, to_top)
                if right.value - left.value < FLAT or top.value - bottom.value < FLAT:
                    _keep_undrawn(drawn)
            elif kind == raw.FPDF_PAGEOBJ_PATH:
                self.paths.append((drawn, outer))
            elif kind == raw.FPDF_PAGEOBJ_IMAGE:
                _get_bounds(drawn, to_left, to_bottom, to_right, to_top)
                self.images.append(Image((*indexes, index), outer.on_rect(*(edge.value for edge in edges))))
            elif kind == raw.FPDF_PAGEOBJ_FORM:
                raw.FPDFPageObj_GetMatrix(drawn, own := raw.FS_MATRIX())
                inner = pdfium.PdfMatrix.from_raw(own).multiply(outer)
                self._walk(
                    drawn, raw.FPDFFormObj_CountObjects(drawn), raw.FPDFFormObj_GetObject, (*indexes, index), inner
                )


def _keep_undrawn(run: raw.FPDF_PAGEOBJECT) -> None:
    """Keep text that is set in a font which neither the file nor this machine has.

    PDFium measures a run of text by its glyphs, and leaves one with no width out of the page's text. On a server with
    no Chinese font, that is every Chinese character that a file draws singly without embedding its font. Outlined text
    is wider by its stroke, and a move, even by nothing, has it measured again.
    """
    if raw.FPDFFont_GetIsEmbedded(raw.FPDFTextObj_GetFont(run)):
        return
    mode = raw.FPDFTextObj_GetTextRenderMode(run)
    raw.FPDFTextObj_SetTextRenderMode(run, raw.FPDF_TEXTRENDERMODE_STROKE)
    raw.FPDFPageObj_SetStrokeWidth(run, 1)
    raw.FPDFPageObj_Transform(run, 1, 0, 0, 1, 0, 0)
    raw.FPDFTextObj_SetTextRenderMode(run, mode)
