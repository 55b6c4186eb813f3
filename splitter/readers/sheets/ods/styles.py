"""What the styles of cells and of stretches of their text do to it."""

from xml.etree.ElementTree import Element

from splitter.readers.looks import PLAIN, Look
from splitter.readers.sheets.layout import Emphasis
from splitter.readers.sheets.ods.names import FO, STYLE
from splitter.readers.symbols import is_symbol_font

_MOST_PARENTS = 20
_STRIKES = (f"{STYLE}text-line-through-style", f"{STYLE}text-line-through-type")  # LibreOffice may write either alone
_POSITION = f"{STYLE}text-position"
_FONT, _FAMILY, _WEIGHT, _FILL = f"{STYLE}font-name", f"{FO}font-family", f"{FO}font-weight", f"{FO}background-color"


class Styles:
    def __init__(self) -> None:
        self.are_plain = True
        self._styles: dict[str | None, tuple[str | None, dict[str, str]]] = {}  # by name: its parent and properties
        self._fonts: dict[str | None, str] = {}
        self._looks: dict[tuple[str | None, Look], Look] = {}

    def add(self, element: Element) -> None:
        """A font face or a style."""
        name = element.get(f"{STYLE}name")
        if element.tag == f"{STYLE}font-face":
            self._fonts[name] = next((value for key, value in element.items() if key.endswith("font-family")), "")
        elif name and element.get(f"{STYLE}family") in ("table-cell", "text"):
            properties = {key: value for group in element for key, value in group.items()}
            self._styles[name] = element.get(f"{STYLE}parent-style-name"), properties
            self.are_plain &= self._restyled(PLAIN, properties) == PLAIN

    def look(self, name: str | None, outer: Look = PLAIN) -> Look:
        if (name, outer) not in self._looks:
            self._looks[name, outer] = self._restyled(outer, self._properties(name))
        return self._looks[name, outer]

    def emphasis(self, name: str | None) -> Emphasis:
        properties = self._properties(name)
        fill = properties.get(_FILL)
        return Emphasis(properties.get(_WEIGHT) in ("bold", "700"), None if fill == "transparent" else fill)

    def _properties(self, name: str | None) -> dict[str, str]:
        properties: dict[str, str] = {}
        for _ in range(_MOST_PARENTS):
            if name not in self._styles:
                break
            name, inherited = self._styles[name]
            if any(key in properties for key in _STRIKES):
                inherited = {key: value for key, value in inherited.items() if key not in _STRIKES}
            properties = inherited | properties
        return properties

    def _restyled(self, outer: Look, properties: dict[str, str]) -> Look:
        struck, height, font = outer
        if lines := [properties[name] for name in _STRIKES if name in properties]:
            struck = "none" not in lines
        if position := properties.get(_POSITION):  # as in "super 58%" and "-33% 58%"
            height = -1 if position.startswith(("sub", "-")) else int(not position.startswith("0%"))
        if name := properties.get(_FONT) or properties.get(_FAMILY):
            family = self._fonts.get(name, name).strip("'\"")
            font = family if is_symbol_font(family) else ""
        return Look(struck, height, font)
