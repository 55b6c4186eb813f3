"""One slide's blocks."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple
from xml.etree.ElementTree import Element

from splitter.document.blocks import Block, Passage, Title, flatten
from splitter.document.model import Picture, Place
from splitter.readers.office.drawings import all_placed, graphic_blocks, passages
from splitter.readers.office.names import MC, A, P, R
from splitter.readers.office.omissions import Omissions
from splitter.readers.office.package import Part
from splitter.readers.office.pptx.geometry import View, box_in_group, box_on_slide, group_view
from splitter.readers.office.pptx.order import MOST_SHAPES, Box, reading_order
from splitter.readers.office.pptx.placeholders import RUNNING, TITLES, Layout, role

_PICTURE_PATHS = (f"{P}blipFill/{A}blip", f"{P}spPr/{A}blipFill/{A}blip", f"{A}graphic//{A}tcPr/{A}blipFill/{A}blip")


class _Shape(NamedTuple):
    box: Box
    blocks: list[Block]
    has_text: bool


@dataclass
class Slide:
    part: Part
    page: int
    layout: Layout
    omissions: Omissions
    wants_locations: bool

    def blocks(self, view: View) -> list[Block]:
        root = self.part.parse()
        blocks = self._group(root.iterfind(f"{P}cSld/{P}spTree/*"), view)
        blocks += self._pictures(root.iterfind(f"{P}cSld/{P}bg//{A}blip"), [0.0, 0.0, 1.0, 1.0])
        place = self._place(None) if self.wants_locations else None
        for shape in self.part.parse_related("notesSlide").iter(f"{P}sp"):
            if role(shape) not in RUNNING:
                blocks += all_placed(passages(shape), place)
        for control in _visible(root.iterfind(f"{P}cSld/{P}controls/*")):
            self.omissions.check(control, self.part)
        if any(len(part.parse()) for part in self.part.all_related("comments")):
            self.omissions.add("the comments of slides")
        return blocks

    def _group(self, elements: Iterable[Element], view: View) -> list[Block]:
        shapes = [shape for element in _visible(elements) for shape in self._shape(element, view)]
        # Shapes with no text take no part in the order: a backdrop would overlap everything.
        texts = [shape for shape in shapes if shape.has_text]
        ordered = [shape for shape in texts if _is_title(shape)]
        ordered += reading_order([(shape.box, shape) for shape in texts if not _is_title(shape)])
        pictures = [shape for shape in shapes if not shape.has_text]
        if not ordered:
            return [block for shape in reading_order([(one.box, one) for one in pictures]) for block in shape.blocks]
        for picture in sorted(pictures, key=lambda shape: shape.box):
            _host(picture.box, ordered).blocks.extend(picture.blocks)
        return [block for shape in ordered for block in shape.blocks]

    def _shape(self, element: Element, view: View) -> Iterator[_Shape]:
        """Its text and its pictures, as two shapes."""
        frame = self.layout.frame(element)
        if element.tag == f"{P}grpSp":
            if blocks := self._group(element, group_view(frame, view)):
                yield _Shape(box_in_group(frame), blocks, not all(map(_is_picture, blocks)))
            return
        if blocks := list(self._text(element)):
            place = self._place(box_on_slide(frame, view)) if self.wants_locations else None
            yield _Shape(box_in_group(frame), list(all_placed(blocks, place)), True)
        if links := [link for path in _PICTURE_PATHS for link in element.iterfind(path)]:
            yield _Shape(box_in_group(frame), self._pictures(links, box_on_slide(frame, view)), False)

    def _text(self, shape: Element) -> Iterator[Block]:
        if shape.tag == f"{P}graphicFrame":
            for graphic in _visible(shape.iterfind(f"{A}graphic/{A}graphicData/*")):
                self.omissions.check(graphic, self.part)
                yield from graphic_blocks(graphic, self.part)
        elif role(shape) in TITLES:
            yield Title(flatten(passages(shape)), 1)
        elif role(shape) not in RUNNING:
            yield from passages(shape, self.layout.list_styles(shape))

    def _pictures(self, links: Iterable[Element], box: list[float] | None) -> list[Block]:
        stored = filter(None, (self.part.linked(link.get(f"{R}embed")) for link in links))
        return [Passage("", [Picture(0, 0, part.name, self._place(box))]) for part in stored]

    def _place(self, box: list[float] | None) -> Place:
        return {"page": self.page, "box": box}


def _is_title(shape: _Shape) -> bool:
    return isinstance(shape.blocks[0], Title) and all(map(_is_picture, shape.blocks[1:]))


def _is_picture(block: Block) -> bool:
    return isinstance(block, Passage) and not block.text


def _host(picture: Box, ordered: list[_Shape]) -> _Shape:
    """The text that a picture follows: the last that starts above its middle and left of its right edge."""
    middle = (picture.top + picture.bottom) / 2
    before = (
        shape for shape in reversed(ordered[:MOST_SHAPES]) if shape.box.top < middle and shape.box.left < picture.right
    )
    return next(before, ordered[0])


def _visible(shapes: Iterable[Element]) -> Iterator[Element]:
    for shape in shapes:
        if shape.tag == f"{MC}AlternateContent":  # the first copy is the full one
            yield from _visible(shape.iterfind(f"{MC}Choice[1]/*"))
        elif not any(names.get("hidden") in ("1", "true") for names in shape.iterfind(f"*/{P}cNvPr")):
            yield shape
