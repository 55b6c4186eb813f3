"""Read the straight lines that a page draws."""

from splitter.readers.ofd.surface import Placed, Surface, steps
from splitter.readers.pdf.drawing import BOX, MAX_SEGMENTS, filled, stroked
from splitter.readers.pdf.frames import Frame
from splitter.readers.pdf.model import Edges, Point
from splitter.readers.pdf.tables import rulings


def read(drawn: Surface) -> tuple[list[Edges], list[Edges]]:
    """The rules and the shading."""
    if drawn.segments() > MAX_SEGMENTS:
        return [], []
    found: list[Edges] = []
    shading = []
    for path in drawn.paths:
        outlines = _outlines(path, drawn.frames.shown)
        if path.element.get("Stroke", "true") == "true":
            found += stroked(outlines)
        elif thin := list(filled(outlines)):
            found += thin
        elif len(outlines) == 1 and 3 < len(outlines[0]) <= BOX + 1:
            shading.append(Edges.between(outlines[0][0], outlines[0][2]))
    return rulings.tidied(found), shading


def _outlines(path: Placed, frame: Frame) -> list[list[Point]]:
    """The corners of each part of a path that is drawn straight, without lifting the pen."""
    parts: list[list[Point]] = [[]]
    for kind, operands in steps(path.element):
        if kind == "C":
            parts[-1] += parts[-1][:1]
        elif len(end := operands[-2:]) == 2:
            if kind != "L":
                parts.append([])
            parts[-1].append(frame.point(*path.matrix.on_point(*end)))
    return [part for part in parts if len(part) > 1]
