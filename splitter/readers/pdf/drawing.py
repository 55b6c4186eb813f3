"""Read the straight lines that a page draws."""

import ctypes
from collections.abc import Iterator, Sequence
from itertools import pairwise

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from splitter.readers.pdf.frames import Frame
from splitter.readers.pdf.model import THIN, Edges

MAX_SEGMENTS = 20_000  # on one page: more make a map or a plot, and reading them would take long
SLANT = 1  # points by which the ends of a straight line may differ

Point = tuple[float, float]
Path = tuple[raw.FPDF_PAGEOBJECT, pdfium.PdfMatrix]  # with the matrix of the forms that it is in


def rules(paths: Sequence[Path], frame: Frame) -> list[Edges]:
    """Lines are stroked, or filled as thin rectangles. Most are a path of their own, whose bounds then say all."""
    found: list[Edges] = []
    budget = MAX_SEGMENTS - len(paths)
    left, bottom, right, top = bounds = [ctypes.c_float() for _ in range(4)]
    for path, outer in paths:
        if budget < 0:
            return []
        raw.FPDFPageObj_GetBounds(path, *bounds)
        corners = (left.value, bottom.value), (right.value, top.value)
        box = _around([frame.point(*outer.on_point(*corner)) for corner in corners])
        if _is_thin(box):
            found.append(box)
        elif (budget := budget - raw.FPDFPath_CountSegments(path)) >= 0:
            found += _parts(path, outer, frame)
    return [box for box in found if max(box.right - box.left, box.bottom - box.top) > THIN]


def _parts(path: raw.FPDF_PAGEOBJECT, outer: pdfium.PdfMatrix, frame: Frame) -> Iterator[Edges]:
    fill, stroke = ctypes.c_int(), ctypes.c_int()
    raw.FPDFPath_GetDrawMode(path, fill, stroke)
    if not stroke.value and raw.FPDFPath_CountSegments(path) <= 5:
        return  # a cell's shading
    for points in _straight_runs(path, outer, frame):
        if stroke.value:
            sides = (_around(ends) for ends in pairwise(points))
            yield from (side for side in sides if _is_thin(side, SLANT))
        elif len(points) > 3 and _is_thin(box := _around(points)):
            yield box


def _straight_runs(path: raw.FPDF_PAGEOBJECT, outer: pdfium.PdfMatrix, frame: Frame) -> list[list[Point]]:
    """The corners of each part of the path that is drawn with no curve, and without lifting the pen."""
    own, x, y = raw.FS_MATRIX(), ctypes.c_float(), ctypes.c_float()
    raw.FPDFPageObj_GetMatrix(path, own)
    matrix = pdfium.PdfMatrix.from_raw(own).multiply(outer)
    runs: list[list[Point]] = []
    for index in range(raw.FPDFPath_CountSegments(path)):
        segment = raw.FPDFPath_GetPathSegment(path, index)
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        if not runs or raw.FPDFPathSegment_GetType(segment) != raw.FPDF_SEGMENT_LINETO:
            runs.append([])
        runs[-1].append(frame.point(*matrix.on_point(x.value, y.value)))
    return runs


def _around(points: Sequence[Point]) -> Edges:
    xs, ys = zip(*points, strict=True)
    return Edges(min(xs), min(ys), max(xs), max(ys))


def _is_thin(box: Edges, limit: float = THIN) -> bool:
    return min(box.right - box.left, box.bottom - box.top) <= limit
