"""Warnings for what an Office file shows and its text lacks."""

import re
from collections import Counter
from xml.etree.ElementTree import Element

from splitter.document.model import Notice
from splitter.readers.office.names import CX, DGM, OLE, C, P, R, W
from splitter.readers.office.package import Part

_OBJECTS = "embedded objects, such as workbooks or old equations"
_CONTROLS = "ActiveX controls"
UNREAD = {
    f"{OLE}OLEObject": _OBJECTS,
    f"{W}objectEmbed": _OBJECTS,
    f"{W}objectLink": _OBJECTS,
    f"{P}oleObj": _OBJECTS,
    f"{W}control": _CONTROLS,
    f"{P}control": _CONTROLS,
    f"{W}subDoc": "linked subdocuments",
    f"{CX}chart": "charts of the newer kinds, such as waterfalls",
}
_LINKS = {f"{C}chart": f"{R}id", f"{DGM}relIds": f"{R}dm"}
_UNKNOWN_SYMBOL = re.compile("[\uf021-\uf0ff]")


class Omissions:
    def __init__(self) -> None:
        self._counts = Counter[str]()

    def add(self, kind: str) -> None:
        self._counts[kind] += 1

    def check(self, element: Element, part: Part) -> None:
        """Count an element if it shows something that is not read."""
        if element.tag in UNREAD:
            self.add(UNREAD[element.tag])
        elif element.tag in _LINKS and not part.linked(element.get(_LINKS[element.tag])):
            self.add("charts or SmartArt whose data is not in the file")

    def warnings(self, text: str) -> list[Notice]:
        found = [
            Notice(code="content_left_out", message=f"{kind} were left out ({count}): a PDF of the file may show them")
            for kind, count in self._counts.items()
        ]
        if symbol := _UNKNOWN_SYMBOL.search(text):
            message = f"characters of an unknown symbol font stand as private code points, such as U+{ord(symbol[0]):X}"
            found.append(Notice(code="garbled_text", message=message))
        return found
