"""Where a shape is. A placeholder that was never moved takes its place from the slide's layout, or from the master."""

from xml.etree.ElementTree import Element

from splitter.readers.office.names import A, P
from splitter.readers.office.package import Part
from splitter.readers.office.pptx.order import Box

Places = dict[str, Box]  # by a placeholder's index and by its type

_UNPLACED = Box(0, 0, 0, 0)


class Layouts:
    """Reads each layout and master once."""

    def __init__(self) -> None:
        self._places: dict[str, Places] = {}

    def places(self, slide: Part) -> Places:
        layout = slide.related("slideLayout")
        if layout and layout.name not in self._places:
            self._load(layout, self._load(layout.related("slideMaster"), {}))
        return self._places[layout.name] if layout else {}

    def _load(self, part: Part | None, inherited: Places) -> Places:
        if part and part.name not in self._places:
            places = self._places[part.name] = {key: box for key, box in inherited.items() if not key.isdigit()}
            for shape in part.parse().iter(f"{P}sp"):
                places.update(dict.fromkeys(_keys(shape), box_of(shape, places)))
        return self._places[part.name] if part else {}


def role(shape: Element) -> str | None:
    """The type of placeholder that the shape is: "title", "body", "sldNum", ..."""
    keys = _keys(shape)
    return keys[-1] if keys else None


def box_of(shape: Element, places: Places) -> Box:
    frame = next((frame for path in (f"*/{A}xfrm", f"{P}xfrm") for frame in shape.iterfind(path)), Element("xfrm"))
    corner, size = frame.find(f"{A}off"), frame.find(f"{A}ext")
    if corner is None or size is None:
        return next((places[key] for key in _keys(shape) if key in places), _UNPLACED)
    top, left = float(corner.get("y", 0)), float(corner.get("x", 0))
    return Box(top, left, top + float(size.get("cy", 0)), left + float(size.get("cx", 0)))


def _keys(shape: Element) -> list[str]:
    placeholder = shape.find(f"*/{P}nvPr/{P}ph")
    return [] if placeholder is None else [placeholder.get("idx", "0"), placeholder.get("type", "body")]
