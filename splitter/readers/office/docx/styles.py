"""What a style says of structure: heading level, list and visibility."""

import re
from typing import NamedTuple
from xml.etree.ElementTree import Element

from splitter.document import limits
from splitter.readers.office.docx.markup import child, flag, number, value
from splitter.readers.office.names import W

BODY_TEXT = 9  # the outline level of what is no heading

# Built-in styles are stored under their English names in every language of Word.
_HEADING_NAME = re.compile(r"(?:heading|标题) ?([1-9])|title", re.IGNORECASE)
_CODE_NAMES = ("html preformatted", "source code", "code", "preformatted text")


class Style(NamedTuple):
    outline: int = BODY_TEXT  # from 0
    list_id: int = 0  # 0 is no list
    list_level: int | None = None
    list_style: str | None = None  # the style that joined the list; a level of the list may name it
    code: bool = False
    hidden: bool = False

    def with_settings(self, settings: Element | None, style_id: str | None = None) -> "Style":
        """This style, overridden by the `pPr` of a paragraph or of a style that is based on it."""
        style = self
        if (outline := number(settings, "outlineLvl")) is not None:
            style = style._replace(outline=outline)
        if (membership := child(settings, "numPr")) is not None:
            if (list_id := number(membership, "numId")) is not None:
                style = style._replace(list_id=list_id, list_level=None, list_style=style_id or style.list_style)
            if (level := number(membership, "ilvl")) is not None:
                style = style._replace(list_level=level)
        return style


class Styles:
    def __init__(self, root: Element) -> None:
        self._elements = {style.get(f"{W}styleId"): style for style in root.findall(f"{W}style")}
        self._resolved: dict[str | None, Style] = {None: Style()}

    def get(self, id: str | None, depth: int = 0) -> Style:
        if id not in self._resolved:
            limits.check_depth(depth)
            self._resolved[id] = Style()  # ends a circle of styles that are based on each other
            self._resolved[id] = self._resolve(id, depth)
        return self._resolved[id]

    def _resolve(self, id: str | None, depth: int) -> Style:
        element = self._elements.get(id)
        style = self.get(value(element, "basedOn"), depth + 1)
        name = value(element, "name") or id or ""
        if heading := _HEADING_NAME.fullmatch(name):
            style = style._replace(outline=int(heading[1] or 1) - 1)
        elif name.lower() == "subtitle":  # often based on the title
            style = style._replace(outline=BODY_TEXT)
        if name.lower() in _CODE_NAMES:
            style = style._replace(code=True)
        if (hidden := flag(child(element, "rPr"), "vanish")) is not None:
            style = style._replace(hidden=hidden)
        return style.with_settings(child(element, "pPr"), id)
