"""What was filled in or typed onto a page: form fields and text boxes, which are not part of its own text."""

import ctypes
from array import array
from collections.abc import Callable

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from splitter.document.model import Box, Origin
from splitter.readers.pdf.frames import Frames
from splitter.readers.pdf.model import Line, Style

_UNSEEN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
_PASSWORD = 1 << 13  # the flag of a text field that shows only dots


def read(page: pdfium.PdfPage, frames: Frames, locations: bool) -> list[Line]:
    lines = []
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation, box = raw.FPDFPage_GetAnnot(page, index), raw.FS_RECTF()
        text = " ".join(_shown(annotation, page.pdf.formenv).split())
        raw.FPDFAnnot_GetRect(annotation, box)
        raw.FPDFPage_CloseAnnot(annotation)
        if text:
            edges = frames.shown.around(box.left, box.bottom, box.right, box.top)
            lines.append(line := _line(text, edges))
            if locations:
                line.origins = [Origin(0, len(text), frames.place, frames.shares(frames.shown, *edges))]
    return lines


def _line(text: str, box: Box) -> Line:
    """A viewer lays the value out, so all that is known of each word is that it is in the field."""
    left, _, right, _ = box
    return Line(text, *box, Style(10, False), edges=array("f", [left, right] * len(text.split())))


def _shown(annotation: object, form: pdfium.PdfFormEnv | None) -> str:
    if raw.FPDFAnnot_GetFlags(annotation) & _UNSEEN:
        return ""
    subtype = raw.FPDFAnnot_GetSubtype(annotation)
    if subtype == raw.FPDF_ANNOT_FREETEXT:
        return _string(raw.FPDFAnnot_GetStringValue, annotation, b"Contents")
    if subtype != raw.FPDF_ANNOT_WIDGET or form is None:
        return ""
    if raw.FPDFAnnot_GetFormFieldType(form, annotation) in (
        raw.FPDF_FORMFIELD_CHECKBOX,
        raw.FPDF_FORMFIELD_RADIOBUTTON,
    ):
        return "☑" if raw.FPDFAnnot_IsChecked(form, annotation) else "☐"
    if raw.FPDFAnnot_GetFormFieldFlags(form, annotation) & _PASSWORD:
        return ""
    return _string(raw.FPDFAnnot_GetFormFieldValue, form, annotation)


def _string(getter: Callable[..., int], *arguments: object) -> str:
    """PDFium's getters first tell the size, and then fill a buffer with UTF-16."""
    buffer = ctypes.create_string_buffer(getter(*arguments, None, 0))
    getter(*arguments, ctypes.cast(buffer, ctypes.POINTER(raw.FPDF_WCHAR)), len(buffer))
    return buffer.raw.decode("utf-16-le", "replace").rstrip("\0")
