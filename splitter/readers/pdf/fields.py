"""What was filled in or typed onto a page: form fields and text boxes, which are not part of its own text."""

import ctypes
from collections.abc import Callable

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from splitter.readers.pdf.frames import Frames
from splitter.readers.pdf.model import Line, Page, Style, body_style

_UNSEEN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
_PASSWORD = 1 << 13  # the flag of a text field that shows only dots


def read(page: pdfium.PdfPage, frames: Frames) -> list[Line]:
    lines = []
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation, box = raw.FPDFPage_GetAnnot(page, index), raw.FS_RECTF()
        text = " ".join(_shown(annotation, page.pdf.formenv).split())
        raw.FPDFAnnot_GetRect(annotation, box)
        raw.FPDFPage_CloseAnnot(annotation)
        if text:
            (x0, y0), (x1, y1) = frames.shown.point(box.left, box.top), frames.shown.point(box.right, box.bottom)
            lines.append(Line(text, min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1), Style(10, False)))
    return lines


def place(page: Page) -> None:
    """Put each value into the line of its label, or else among the lines at its height."""
    style = body_style(page.lines)
    for value in sorted(page.fields, key=lambda value: value.left):
        value.style = style
        row = [line for line in page.lines if not line.table and line.shares_row(value)]
        if before := [line for line in row if line.left < value.left]:
            _insert(value, max(before, key=lambda line: line.left))
        elif row:
            label = min(row, key=lambda line: line.left)
            label.text, label.gaps = f"{value.text} {label.text}", ()
        else:
            below = (index for index, line in enumerate(page.lines) if line.top > value.top)
            page.lines.insert(next(below, len(page.lines)), value)


def _insert(value: Line, line: Line) -> None:
    """A row may hold several labels, each with a gap for its value."""
    at = next((gap.offset for gap in line.gaps if gap.right > value.left), len(line.text))
    line.text = f"{line.text[:at]} {value.text}{line.text[at:]}"
    line.gaps = tuple(gap._replace(offset=gap.offset + len(value.text) + 1) for gap in line.gaps if gap.offset >= at)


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
