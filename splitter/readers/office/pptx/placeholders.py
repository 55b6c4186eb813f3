"""What a placeholder takes from the slide's layout, or from the master: its place, and how its lists are numbered."""

from xml.etree.ElementTree import Element

from splitter.readers.office.names import A, P
from splitter.readers.office.package import Part
from splitter.readers.office.pptx.geometry import frame_of

TITLES = ("title", "ctrTitle")
RUNNING = ("sldNum", "ftr", "hdr", "dt")


class Layout:
    """A layout, or a master, which has none above it."""

    def __init__(self, root: Element, master: "Layout | None") -> None:
        self._master = master
        self._body_style = root.findall(f"{P}txStyles/{P}bodyStyle")
        shapes = [(shape, mark) for shape in root.iter(f"{P}sp") if (mark := _placeholder(shape)) is not None]
        self._by_index = {mark.get("idx", "0"): shape for shape, mark in shapes}
        self._by_role = {role(shape): shape for shape, _ in reversed(shapes)}

    def frame(self, shape: Element) -> Element | None:
        return next((frame for one in [shape, *self._models(shape)] if (frame := frame_of(one)) is not None), None)

    def list_styles(self, shape: Element) -> list[Element]:
        """Those that the shape inherits, the nearest first."""
        styles = [style for model in self._models(shape) for style in model.iter(f"{A}lstStyle")]
        return styles + self._master._body_style if self._master and _master_role(shape) == "body" else styles

    def _models(self, shape: Element) -> list[Element]:
        if (mark := _placeholder(shape)) is None:
            return []
        index = mark.get("idx", "0" if role(shape) in TITLES else "")
        own = self._by_index.get(index, self._by_role.get(role(shape)))
        above = self._master._by_role.get(_master_role(shape if own is None else own)) if self._master else None
        return [model for model in (own, above) if model is not None]


class Layouts:
    """Reads each layout and master once."""

    def __init__(self) -> None:
        self._read: dict[str, Layout] = {}

    def of(self, slide: Part) -> Layout:
        part = slide.related("slideLayout")
        if part is None:
            return Layout(Element("none"), None)
        if part.name not in self._read:
            master = part.related("slideMaster")
            if master and master.name not in self._read:
                self._read[master.name] = Layout(master.parse(), None)
            self._read[part.name] = Layout(part.parse(), self._read[master.name] if master else None)
        return self._read[part.name]


def role(shape: Element) -> str | None:
    """The type of placeholder that the shape is: "title", "body", "sldNum", ..."""
    mark = _placeholder(shape)
    return None if mark is None else mark.get("type", "body")


def _master_role(shape: Element) -> str | None:
    """A master has one title and one body, which stands for every kind of content."""
    own = role(shape)
    return own if own is None or own in RUNNING else "title" if own in TITLES else "body"


def _placeholder(shape: Element) -> Element | None:
    return shape.find(f"*/{P}nvPr/{P}ph")
