"""Walk once over what a page draws: its templates, its own layers and its annotations."""

import re
from typing import NamedTuple
from xml.etree.ElementTree import Element

from pypdfium2 import PdfMatrix

from splitter.document import limits
from splitter.readers.ofd.package import Leaf, Part, is_visible
from splitter.readers.pdf.frames import Frames
from splitter.readers.pdf.model import Colour, on_white

POINTS = 72 / 25.4  # in a millimetre, which is OFD's unit
FARTHEST = 1e9  # of any number: products of larger ones overflow
A4 = "0 0 210 297"

_STEP = re.compile(r"([SMLQBAC])([-+.,\deE\s]*)")
_AS_PDF = PdfMatrix(POINTS, 0, 0, -POINTS, 0, 0)  # whose y runs upward


class Placed(NamedTuple):
    element: Element
    matrix: PdfMatrix  # from its own coordinates to those that a PDF would have


class Surface:
    """`preprinted` has the texts of its templates, and `texts` its own."""

    def __init__(self, leaf: Leaf, number: int) -> None:
        self._body = body = leaf.body
        self.texts: list[Placed] = []
        self.paths: list[Placed] = []
        self.images: list[Placed] = []
        page = body.package.part(leaf.name)
        templates = body.templates(page)
        for template in templates:
            self._draw(template)
        self.preprinted, self.texts = self.texts, []
        self._draw(page)
        for annotation in body.annotations(leaf.id):
            self._walk(annotation.findall("Appearance"), _AS_PDF, 0)
        areas = [*(part.root.findtext("Area/PhysicalBox") for part in [page, *templates]), body.area, A4]
        x, y, width, height = next(box for box in map(numbers, areas) if len(box) == 4 and min(box[2:]) >= 1)
        self.box = _AS_PDF.on_rect(x, y, x + width, y + height)
        self.frames = Frames(number, self.box)

    def image_area(self) -> float:
        """An image fills the square of side 1 in its own coordinates."""
        return sum(abs(matrix.a * matrix.d - matrix.b * matrix.c) for _, matrix in self.images)

    def segments(self) -> int:
        return sum(sum(map(path.findtext("AbbreviatedData", "").count, "MLQBA")) for path, _ in self.paths)

    def _draw(self, part: Part) -> None:
        self._body.add_resources(part, "PageRes")
        self._walk(part.root.findall("Content"), _AS_PDF, 0)

    def _walk(self, elements: list[Element] | Element, outer: PdfMatrix, depth: int) -> None:
        limits.check_depth(depth)
        for element in filter(is_visible, elements):
            match element.tag:
                case "TextObject":
                    self.texts.append(Placed(element, _matrix(element, outer)))
                case "PathObject":
                    self.paths.append(Placed(element, _matrix(element, outer)))
                case "ImageObject":
                    self.images.append(Placed(element, _matrix(element, outer)))
                case "Content" | "Layer" | "PageBlock" | "Appearance":
                    self._walk(element, _matrix(element, outer), depth + 1)
                case "CompositeObject" if (group := self._body.resources.get(element.get("ResourceID"))) is not None:
                    self._body.package.reuse(group)
                    self._walk(group, _matrix(element, outer), depth + 1)


def numbers(text: str | None) -> list[float]:
    return _checked([float(number) for number in (text or "").replace(",", " ").split()])


def _checked(values: list[float]) -> list[float]:
    if not all(abs(value) < FARTHEST for value in values):
        raise ValueError("a place or a size is out of range")
    return values


def fill_colour(element: Element) -> Colour:
    """Only grey and RGB are told from black."""
    fill = element.find("FillColor")
    said = {} if fill is None else fill.attrib
    channels = [int(value) for value in said.get("Value", "").split() if value.isdecimal()]
    red, green, blue = (channels * 3)[:3] if len(channels) in (1, 3) else (0, 0, 0)
    alpha = float(element.get("Alpha", 255)) * float(said.get("Alpha", 255)) / 255
    return on_white(red, green, blue, round(alpha) or 255)  # wholly clear text is the result of OCR


def steps(path: Element) -> list[tuple[str, list[float]]]:
    """Each a letter and its numbers: `S` or `M` moves, `L` draws a line, `Q`, `B` or `A` a curve, and `C` closes."""
    return [(kind, numbers(operands)) for kind, operands in _STEP.findall(path.findtext("AbbreviatedData", ""))]


def _matrix(element: Element, outer: PdfMatrix) -> PdfMatrix:
    """`CTM` works within `Boundary`, whose corner is the origin. An image without one fills its boundary."""
    x, y, width, height = (*numbers(element.get("Boundary")), 0, 0, 0, 0)[:4]
    unscaled = [width, 0, 0, height, 0, 0] if element.tag == "ImageObject" else [1, 0, 0, 1, 0, 0]
    a, b, c, d, e, f = numbers(element.get("CTM")) or unscaled
    return PdfMatrix(*_checked(PdfMatrix(a, b, c, d, e + x, f + y).multiply(outer).get()))
