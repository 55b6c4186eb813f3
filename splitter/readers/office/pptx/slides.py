"""One slide's blocks."""

from collections.abc import Iterable, Iterator
from xml.etree.ElementTree import Element

from splitter.document.blocks import Block, Title, flatten, plain
from splitter.readers.office.drawings import graphic_blocks, paragraphs
from splitter.readers.office.names import MC, A, P
from splitter.readers.office.package import Part
from splitter.readers.office.pptx.order import reading_order
from splitter.readers.office.pptx.placeholders import Layouts, Places, box_of, role

_TITLES = ("title", "ctrTitle")
_RUNNING = ("sldNum", "ftr", "hdr", "dt")


def slide_blocks(slide: Part, layouts: Layouts) -> list[Block]:
    blocks = _group(slide.parse().iterfind(f"{P}cSld/{P}spTree/*"), slide, layouts.places(slide))
    for shape in slide.parse_related("notesSlide").iter(f"{P}sp"):
        if role(shape) not in _RUNNING:
            blocks += paragraphs(shape)
    return blocks


def _group(shapes: Iterable[Element], slide: Part, places: Places) -> list[Block]:
    placed = []
    for shape in _visible(shapes):
        # Shapes with no text take no part in the order: a backdrop would overlap everything.
        if blocks := list(_shape(shape, slide, places)):
            placed.append((box_of(shape, places), blocks))
    titles = [blocks[0] for _, blocks in placed if _is_title(blocks)]
    rest = reading_order([(box, blocks) for box, blocks in placed if not _is_title(blocks)])
    return titles + [block for blocks in rest for block in blocks]


def _is_title(blocks: list[Block]) -> bool:
    return len(blocks) == 1 and isinstance(blocks[0], Title)


def _visible(shapes: Iterable[Element]) -> Iterator[Element]:
    for shape in shapes:
        if shape.tag == f"{MC}AlternateContent":  # the first copy is the full one
            yield from _visible(shape.iterfind(f"{MC}Choice[1]/*"))
        elif not any(names.get("hidden") in ("1", "true") for names in shape.iterfind(f"*/{P}cNvPr")):
            yield shape


def _shape(shape: Element, slide: Part, places: Places) -> Iterator[Block]:
    if shape.tag == f"{P}grpSp":
        yield from _group(shape, slide, places)
    elif shape.tag == f"{P}graphicFrame":
        for graphic in shape.iterfind(f"{A}graphic/{A}graphicData/*"):
            yield from graphic_blocks(graphic, slide)
    elif role(shape) in _TITLES:
        yield Title(plain(flatten(paragraphs(shape))), 1)
    elif role(shape) not in _RUNNING:
        yield from paragraphs(shape)
