"""Where a shape is: among its neighbours in a group, and on the slide as a viewer sees it.

Points are complex numbers, so that turning one is a multiplication.
"""

import cmath
from collections.abc import Callable
from math import radians
from xml.etree.ElementTree import Element

from splitter.readers.office.names import A, P
from splitter.readers.office.pptx.order import Box

View = Callable[[complex], complex]  # from a group's own coordinates to shares of the slide

_USUAL_SLIDE = complex(9_144_000, 6_858_000)
_UNITS_OF_A_DEGREE = 60_000
_DIGITS = 4


def frame_of(shape: Element) -> Element | None:
    """The shape's own position, size and turn, if it has them."""
    frames = (frame for path in (f"*/{A}xfrm", f"{P}xfrm") for frame in shape.iterfind(path))
    return next((one for one in frames if one.find(f"{A}off") is not None and one.find(f"{A}ext") is not None), None)


def box_in_group(frame: Element | None) -> Box:
    if frame is None:
        return Box(0, 0, 0, 0)
    corner, size = _area(frame, "off", "ext")
    return Box(corner.imag, corner.real, (corner + size).imag, (corner + size).real)


def box_on_slide(frame: Element | None, view: View) -> list[float] | None:
    """Left, top, right and bottom of the upright box around the shape, cut to the slide."""
    if frame is None:
        return None
    corner, size = _area(frame, "off", "ext")
    points = [view(_turned(corner + offset, frame)) for offset in (0, size.real, size.imag * 1j, size)]
    if not all(map(cmath.isfinite, points)):
        return None
    across, down = [point.real for point in points], [point.imag for point in points]
    return [round(min(max(edge, 0.0), 1.0), _DIGITS) for edge in (min(across), min(down), max(across), max(down))]


def slide_view(presentation: Element) -> View:
    size = _pair(presentation.find(f"{P}sldSz"), "cx", "cy") or _USUAL_SLIDE
    return lambda point: _scaled(point, size, 1 + 1j)


def group_view(frame: Element | None, outer: View) -> View:
    """A group stretches the area in which its children are laid out over its own."""
    if frame is None:
        return outer
    corner, size = _area(frame, "off", "ext")
    inner_corner, inner_size = _area(frame, "chOff", "chExt") if frame.find(f"{A}chExt") is not None else (corner, size)
    return lambda point: outer(_turned(corner + _scaled(point - inner_corner, inner_size, size), frame))


def _turned(point: complex, frame: Element) -> complex:
    """A frame flips what it holds, and then turns it clockwise, both about its centre."""
    corner, size = _area(frame, "off", "ext")
    centre = corner + size / 2
    offset = point - centre
    across, down = (-1 if frame.get(flip) in ("1", "true") else 1 for flip in ("flipH", "flipV"))
    turn = cmath.rect(1, radians(float(frame.get("rot", 0)) / _UNITS_OF_A_DEGREE))
    return centre + complex(offset.real * across, offset.imag * down) * turn


def _scaled(point: complex, old: complex, new: complex) -> complex:
    across = new.real / old.real if old.real else 1
    down = new.imag / old.imag if old.imag else 1
    return complex(point.real * across, point.imag * down)


def _area(frame: Element, corner: str, size: str) -> tuple[complex, complex]:
    return _pair(frame.find(A + corner), "x", "y"), _pair(frame.find(A + size), "cx", "cy")


def _pair(element: Element | None, across: str, down: str) -> complex:
    return 0j if element is None else complex(float(element.get(across, 0)), float(element.get(down, 0)))
