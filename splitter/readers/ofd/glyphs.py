"""Work out where each character of a text object stands, and how it looks."""

import math
import re
import unicodedata
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import chain, islice, pairwise, repeat
from typing import NamedTuple
from xml.etree.ElementTree import Element

from splitter.readers.ofd.surface import Placed, fill_colour, numbers
from splitter.readers.pdf.characters import WIDE, is_wide
from splitter.readers.pdf.frames import Frame, Frames
from splitter.readers.pdf.model import ASCENT, Colour, Point, Style, names_bold

BOLD = 600  # the least weight
SPREAD = 3.2  # ems from one character of a title to the next, at most

_ESCAPE = re.compile(r"\\(00[01][0-9A-Fa-f]|0020)")  # only what XML cannot hold: C:\2024 is written as it is
_STEPS = re.compile(r"(?:g\s+(\d+)\s+)?(\S+)")  # "g 3 1.5" is 1.5 three times
_TITLE = re.compile(f"(?P<label>[{WIDE}]{{2,7}}[:：])|[{WIDE}]{{2,20}}")
# The font is seldom at hand, so these stand in for its widths, in ems.
_WIDTHS = {
    letter: width
    for width, letters in [(0.28, " ijl.,:;'!|/"), (0.34, "frtI()[]-"), (0.45, "acesz"), (0.9, "mwMW@%&")]
    for letter in letters
}


class Look(NamedTuple):
    frame: Frame
    style: Style
    colour: Colour


class Glyph(NamedTuple):
    """Measured in the frame of its look."""

    text: str
    left: float
    baseline: float
    width: float  # a guess
    look: Look
    joined: bool  # to the one before, however far that is


def read(text: Placed, fonts: Mapping[str | None, Element], frames: Frames) -> Iterator[Glyph]:
    element, matrix = text
    size, narrowed = (numbers(element.get(name) or "1")[0] for name in ("Size", "HScale"))
    turn = math.radians(float(element.get("CharDirection", 0)))
    (x0, y0), (x1, y1) = matrix.on_point(0, 0), matrix.on_point(math.cos(turn), math.sin(turn))
    degrees, stretch = math.degrees(math.atan2(y1 - y0, x1 - x0)), math.hypot(x1 - x0, y1 - y0)
    em = max(size * math.hypot(matrix.c, matrix.d), 1)
    style, colour = Style(round(em, 1), _is_bold(element, fonts.get(element.get("Font")))), fill_colour(element)
    for characters, points in _codes(element, size * narrowed):
        points = [matrix.on_point(*point) for point in points]
        look, unit = Look(frames.along(degrees), style, colour), size * narrowed * stretch
        back = out = 0.0
        if _is_vertical(characters, points, look):  # it reads as if it were turned clockwise
            look, unit = look._replace(frame=frames.along(degrees - 90)), em
            back, out = ASCENT * em, (1 - ASCENT) * em
        spread = _is_spread(characters, points, em)
        for index, (character, point) in enumerate(zip(characters, points, strict=True)):
            left, baseline = look.frame.point(*point)
            yield Glyph(character, left - back, baseline - out, _width(character) * unit, look, spread and index > 0)


def _codes(element: Element, em: float) -> Iterator[tuple[str, list[Point]]]:
    """Each `TextCode`'s characters and their origins. One that has no `X` or `Y` takes that of the one before."""
    x = y = 0.0
    direction = math.radians(float(element.get("ReadDirection", 0)))
    for code in element.findall("TextCode"):
        (x,), (y,) = numbers(code.get("X")) or [x], numbers(code.get("Y")) or [y]
        characters = _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), code.text or "")
        if "\n" in characters:  # the indentation of the XML
            characters = characters.strip()
        if not characters:
            continue
        across, down = (_steps(code.get(name, ""), len(characters) - 1) for name in ("DeltaX", "DeltaY"))
        if not across and not any(down):
            widths = [_width(character) * em for character in characters[:-1]]
            across, down = ([width * ratio(direction) for width in widths] for ratio in (math.cos, math.sin))
        points = [(x, y)]
        for dx, dy in islice(zip(_padded(across), _padded(down), strict=False), len(characters) - 1):
            points.append((points[-1][0] + dx, points[-1][1] + dy))
        yield characters, points


def _steps(deltas: str, count: int) -> list[float]:
    runs = (repeat(numbers(step)[0], min(int(times or 1), count)) for times, step in _STEPS.findall(deltas))
    return list(islice(chain.from_iterable(runs), count))


def _padded(steps: list[float]) -> Iterator[float]:
    """Where the steps run out, viewers repeat the last."""
    return chain(steps, repeat(steps[-1] if steps else 0))


def _is_vertical(characters: str, points: list[Point], look: Look) -> bool:
    if len(points) < 2 or not is_wide(characters[0]):
        return False
    (x0, y0), (x1, y1) = (look.frame.point(*point) for point in points[:2])
    return abs(x1 - x0) < look.style.size / 2 < y1 - y0


def _is_spread(characters: str, points: list[Point], em: float) -> bool:
    """Whether it is one Chinese label or title, whose characters stand apart to fill its place."""
    if not (found := _TITLE.fullmatch(characters)):
        return False
    steps = [math.dist(*pair) / em for pair in pairwise(points)]
    return bool(found["label"]) or max(steps) < min(SPREAD, 1.1 * min(steps))


@lru_cache(maxsize=4096)
def _width(character: str) -> float:
    """Signs such as “ and ℃ are square in Chinese fonts."""
    kind = unicodedata.east_asian_width(character)
    if kind in "WF" or (kind == "A" and not character.isalpha()):
        return 1
    return _WIDTHS.get(character, 0.7 if character.isupper() else 0.55)


def _is_bold(element: Element, font: Element | None) -> bool:
    """Most Chinese fonts have no bold, so word processors stroke the outline too."""
    if float(element.get("Weight", 0)) >= BOLD or element.get("Stroke") == "true":
        return True
    return font is not None and (font.get("Bold") == "true" or names_bold(font.get("FontName", "").encode()))
