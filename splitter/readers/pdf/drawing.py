"""Read the straight lines that a page draws."""

import ctypes
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import pairwise
from operator import attrgetter

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from splitter.readers.pdf.bare import bare
from splitter.readers.pdf.frames import Frame
from splitter.readers.pdf.model import THIN, Edges, Line, Page, Point
from splitter.readers.pdf.objects import Objects
from splitter.readers.pdf.tables import rulings

MAX_SEGMENTS = 50_000  # on one page: more make a map or a plot
MAX_CURVES = 12  # points on curves that a path may have: those of a box with round corners
BOX = 5  # segments
DOT = (2, 7)  # points between which a bullet is wide
SLANT = 1  # points by which the ends of a straight line may differ

_top = attrgetter("top")
_get_bounds = bare(raw.FPDFPageObj_GetBounds)
_get_mode = bare(raw.FPDFPath_GetDrawMode)
_count_segments = bare(raw.FPDFPath_CountSegments)
_get_segment = bare(raw.FPDFPath_GetPathSegment)
_get_point = bare(raw.FPDFPathSegment_GetPoint)
_get_kind = bare(raw.FPDFPathSegment_GetType)


def read(drawn: Objects, frame: Frame, page: Page) -> None:
    """Give the page its rules and its shading, and mark the lines that have a bullet drawn before them.

    Lines are stroked, or filled as thin rectangles. Most are a path of their own, whose bounds then say all.
    """
    if drawn.segments() > MAX_SEGMENTS:
        return
    found: list[Edges] = []
    dots = []
    left, bottom, right, top = bounds = [ctypes.c_float() for _ in range(4)]
    fill, stroke = ctypes.c_int(), ctypes.c_int()
    to_bounds, to_fill, to_stroke = list(map(ctypes.byref, bounds)), ctypes.byref(fill), ctypes.byref(stroke)
    for path, outer in drawn.paths:
        _get_bounds(path, *to_bounds)
        box = Edges.between(
            frame.point(*outer.on_point(left.value, bottom.value)), frame.point(*outer.on_point(right.value, top.value))
        )
        if _is_dot(box):
            dots.append(box)
        if box.is_thin():
            found.append(box)
            continue
        _get_mode(path, to_fill, to_stroke)
        if stroke.value:
            found += stroked(_outlines(path, outer, frame))
        elif _count_segments(path) > BOX:
            found += filled(_outlines(path, outer, frame))
        elif box.right - box.left > 4 * THIN:
            page.shading.append(box)
    page.rules = rulings.tidied(found)
    _mark_bullets(page.lines, dots)


def _is_dot(box: Edges) -> bool:
    width = box.right - box.left
    return DOT[0] < width < DOT[1] and abs(box.bottom - box.top - width) < 1


def _mark_bullets(lines: list[Line], dots: list[Edges]) -> None:
    """Browsers draw them as shapes."""
    dots.sort(key=_top)
    for line in lines if dots else ():
        level = dots[bisect_left(dots, line.top, key=_top) : bisect_left(dots, line.baseline, key=_top)]
        line.bulleted = not line.angle and any(0 < line.left - dot.right < 2 * line.style.size for dot in level)


def _outlines(path: raw.FPDF_PAGEOBJECT, outer: pdfium.PdfMatrix, frame: Frame) -> Iterator[list[Point]]:
    """The corners of each part of a path that is drawn straight, without lifting the pen. A curved path has none."""
    x, y = ctypes.c_float(), ctypes.c_float()
    to_x, to_y = ctypes.byref(x), ctypes.byref(y)
    parts: list[list[Point]] = [[]]
    curves = 0
    for index in range(_count_segments(path)):
        kind = _get_kind(segment := _get_segment(path, index))
        if kind != raw.FPDF_SEGMENT_LINETO:
            parts.append([])
            if (curves := curves + (kind == raw.FPDF_SEGMENT_BEZIERTO)) > MAX_CURVES:
                return
        _get_point(segment, to_x, to_y)
        parts[-1].append((x.value, y.value))
    raw.FPDFPageObj_GetMatrix(path, own := raw.FS_MATRIX())
    on_page = pdfium.PdfMatrix.from_raw(own).multiply(outer).on_point
    yield from ([frame.point(*on_page(*point)) for point in part] for part in parts if len(part) > 1)


def stroked(outlines: Iterable[list[Point]]) -> Iterator[Edges]:
    """The sides that are level or upright."""
    sides = (Edges.between(*ends) for corners in outlines for ends in pairwise(corners))
    return (side for side in sides if side.is_thin(SLANT))


def filled(outlines: Iterable[list[Point]]) -> Iterator[Edges]:
    """The rectangles that are thin enough to be rules."""
    boxes = (Edges.between(corners[0], corners[2]) for corners in outlines if len(corners) > 3)
    return (box for box in boxes if box.is_thin())
