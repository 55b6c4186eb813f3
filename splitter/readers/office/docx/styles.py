"""What a style says of structure, such as heading level and list, and of how its text is set."""

import re
from collections.abc import Hashable
from types import MappingProxyType
from typing import NamedTuple
from xml.etree.ElementTree import Element

from splitter.document import limits
from splitter.readers.office.docx.looks import TAGS, TOGGLES, Look, Settings, look_of, run_settings
from splitter.readers.office.docx.markup import child, number, value
from splitter.readers.office.names import W

BODY_TEXT = 9  # the outline level of what is no heading

# Built-in styles are stored under their English names in every language of Word.
_HEADING_NAME = re.compile(r"(?:heading|标题) ?([1-9])|title", re.IGNORECASE)
_ROLE_NAMES = re.compile(
    r"(?P<code>html preformatted|source code|code|preformatted text)|(?P<caption>(?:table ?)?caption|题注)"
    r"|(?P<aside>toc.*|table of figures|subtitle|(?:intense )?quote)",
    re.IGNORECASE,
)


class Style(NamedTuple):
    id: str | None = None
    outline: int = BODY_TEXT  # from 0
    list_id: int = 0  # 0 is no list
    list_level: int | None = None
    list_style: str | None = None  # the style that joined the list; a level of the list may name it
    role: str | None = None  # "code", "caption", or "aside" for other text that may look like a heading
    runs: Settings = MappingProxyType({})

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
        self._run_defaults = run_settings(root.find(f"{W}docDefaults/{W}rPrDefault/{W}rPr"))
        self._default = next((id for id, style in self._elements.items() if _is_default(style)), None)
        self._looks: dict[Hashable, Look] = {}

    def get(self, id: str | None, depth: int = 0) -> Style:
        if id not in self._resolved:
            limits.check_depth(depth)
            self._resolved[id] = Style()  # ends a circle of styles that are based on each other
            self._resolved[id] = self._resolve(id, depth)
        return self._resolved[id]

    def of_paragraph(self, settings: Element | None) -> Style:
        return self.get(value(settings, "pStyle") or self._default).with_settings(settings)

    def look(self, paragraph: Style, own: Element | None) -> Look:
        """That of a run with this `rPr`. A document has many runs, and few looks."""
        key = paragraph.id if own is None else (paragraph.id, *[(s.tag, *s.items()) for s in own if s.tag in TAGS])
        if key not in self._looks:
            named = self.get(value(own, "rStyle")).runs
            toggled = {name: named[name] != paragraph.runs.get(name, False) for name in TOGGLES if name in named}
            self._looks[key] = look_of(
                {**self._run_defaults, **paragraph.runs, **named, **toggled, **run_settings(own)}
            )
        return self._looks[key]

    def _resolve(self, id: str | None, depth: int) -> Style:
        element = self._elements.get(id)
        style = self.get(value(element, "basedOn"), depth + 1)
        name = value(element, "name") or id or ""
        if heading := _HEADING_NAME.fullmatch(name):
            style = style._replace(outline=int(heading[1] or 1) - 1)
        elif name.lower() == "subtitle":  # often based on the title
            style = style._replace(outline=BODY_TEXT)
        if role := _ROLE_NAMES.fullmatch(name):
            style = style._replace(role=role.lastgroup)
        style = style._replace(id=id, runs={**style.runs, **run_settings(child(element, "rPr"))})
        return style.with_settings(child(element, "pPr"), id)


def _is_default(style: Element) -> bool:
    return style.get(f"{W}type") == "paragraph" and style.get(f"{W}default") in ("1", "true", "on")
