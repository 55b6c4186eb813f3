"""From a PDF's coordinates to those in which a line of text is upright."""

import math
from typing import NamedTuple

import pypdfium2 as pdfium

SKEW = 5  # degrees off a right angle that are still read as one, as in the text layer of a crooked scan
BLEED = 10  # points outside the page at which a character may start and still be seen


class Frame(NamedTuple):
    """Measures along a line of text (x) and down from it (y), from the corner where that text's page starts."""

    angle: int  # clockwise, as the page is shown
    cos: float
    sin: float
    x: float
    y: float

    def point(self, x: float, y: float) -> tuple[float, float]:
        return x * self.cos + y * self.sin - self.x, x * self.sin - y * self.cos - self.y


class Frames:
    """The frames of one page, which may be cropped and rotated."""

    def __init__(self, page: pdfium.PdfPage) -> None:
        self._box: tuple[float, float, float, float] = page.get_bbox()
        self._rotation: int = page.get_rotation()
        self._frames: dict[int, Frame] = {}
        self.width, self.height = page.get_size()
        self.shown = self.along(self._rotation)

    def along(self, degrees: float) -> Frame:
        """The frame of text that runs in this direction, anticlockwise in the file's coordinates."""
        square = round(degrees / 90) * 90
        direction = (square if abs(degrees - square) <= SKEW else round(degrees)) % 360
        if direction not in self._frames:
            left, bottom, right, top = self._box
            radians = math.radians(direction)
            frame = Frame((self._rotation - direction) % 360, math.cos(radians), math.sin(radians), 0, 0)
            xs, ys = zip(*(frame.point(x, y) for x in (left, right) for y in (bottom, top)), strict=True)
            self._frames[direction] = frame._replace(x=min(xs), y=min(ys))
        return self._frames[direction]

    def shows(self, x: float, y: float) -> bool:
        """Whether a character that starts here is on the page, and not cropped away."""
        left, bottom, right, top = self._box
        return left - BLEED <= x <= right + BLEED and bottom - BLEED <= y <= top + BLEED
