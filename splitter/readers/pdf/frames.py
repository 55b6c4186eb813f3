"""From a file's coordinates to those in which a line of text is upright, and from those to the page as it is shown."""

import math
from typing import NamedTuple

from splitter.document.model import Box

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

    def in_file(self, x: float, y: float) -> tuple[float, float]:
        """The reverse of `point`."""
        x, y = x + self.x, y + self.y
        return x * self.cos + y * self.sin, x * self.sin - y * self.cos

    def around(self, left: float, bottom: float, right: float, top: float) -> Box:
        """The left, top, right and bottom of a rectangle of the file."""
        xs, ys = zip(*(self.point(x, y) for x in (left, right) for y in (bottom, top)), strict=True)
        return min(xs), min(ys), max(xs), max(ys)


class Frames:
    """The frames of one page, which may be cropped and rotated. A file's y runs upward."""

    def __init__(self, number: int, box: tuple[float, float, float, float], rotation: int = 0) -> None:
        """`number` counts from 1, and `box` is the left, bottom, right and top of what is shown."""
        self.place = {"page": number}
        self._box = left, bottom, right, top = box
        self._rotation = rotation
        self._frames: dict[int, Frame] = {}
        self.width, self.height = (top - bottom, right - left) if rotation % 180 else (right - left, top - bottom)
        self.shown = self.along(rotation)

    def along(self, degrees: float) -> Frame:
        """The frame of text that runs in this direction, anticlockwise in the file's coordinates."""
        square = round(degrees / 90) * 90
        direction = (square if abs(degrees - square) <= SKEW else round(degrees)) % 360
        if direction not in self._frames:
            # Exact at right angles, so that the boxes of a line's words share their edges.
            cos, sin = (round(ratio(math.radians(direction)), 12) for ratio in (math.cos, math.sin))
            frame = Frame((self._rotation - direction) % 360, cos, sin, 0, 0)
            x, y, _, _ = frame.around(*self._box)
            self._frames[direction] = frame._replace(x=x, y=y)
        return self._frames[direction]

    def shows(self, x: float, y: float) -> bool:
        """Whether a character that starts here is on the page, and not cropped away."""
        left, bottom, right, top = self._box
        return left - BLEED <= x <= right + BLEED and bottom - BLEED <= y <= top + BLEED

    def shares(self, frame: Frame, left: float, top: float, right: float, bottom: float) -> Box:
        """A rectangle of one of the frames, as shares of the page that is shown."""
        if frame.angle:
            corners = (self.shown.point(*frame.in_file(x, y)) for x in (left, right) for y in (top, bottom))
            xs, ys = zip(*corners, strict=True)
            left, top, right, bottom = min(xs), min(ys), max(xs), max(ys)
        return left / self.width, top / self.height, right / self.width, bottom / self.height
