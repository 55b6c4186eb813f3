"""Tracked changes: which elements they touch, and which of those go when all are accepted or all rejected."""

from collections.abc import Iterable
from typing import Literal, NamedTuple
from xml.etree.ElementTree import Element

from splitter.document.model import Notice
from splitter.readers.office.docx.markup import CELL, PARAGRAPH, ROW, VAL
from splitter.readers.office.names import W
from splitter.readers.office.package import Part

Kind = Literal["insertion", "deletion"]

# A move is a deletion in one place and an insertion in another.
WRAPPERS: dict[str, Kind] = {
    f"{W}ins": "insertion",
    f"{W}moveTo": "insertion",
    f"{W}del": "deletion",
    f"{W}moveFrom": "deletion",
}
_KINDS: dict[str, Kind] = {**WRAPPERS, f"{W}cellIns": "insertion", f"{W}cellDel": "deletion"}
_MERGE = f"{W}cellMerge"
# A change of settings stands among the new ones, and holds the old ones.
_EARLIER = {f"{W}{name}PrChange" for name in ("p", "r", "sect", "tbl", "tr", "tc")}
_NOT_SETTINGS = {*_KINDS, _MERGE, f"{W}rPr", f"{W}sectPr"}  # these stay when the old settings come back
# Not `tblGridChange`, which Google Docs writes into every table.
_TRACKED = frozenset({*_KINDS, *_EARLIER, _MERGE})
_MARKS = {ROW: f"{W}trPr/*", CELL: f"{W}tcPr/*"}  # where a whole row or cell says that it was changed


class Change(NamedTuple):
    kind: Kind
    author: str | None
    gone: bool


class Changes:
    def __init__(self, main: Part, reject: bool) -> None:
        self._reject = reject
        self._touched: dict[Element, Change] = {}
        signs = [f":{name} ".encode() for name in ("ins", "del", "moveTo", "moveFrom")]
        self._found = any(main.archive.mentions(part.name, *signs) for part in main.all_related("header", "footer"))
        self.of = self._touched.get

    def is_gone(self, element: Element) -> bool:
        """Of a paragraph, this says that its end is gone, which joins what is left of it to the next one."""
        return element in self._touched and self._touched[element].gone

    def parse(self, part: Part | None) -> Element:
        """A whole part, with the settings that hold. An empty element if there is no such part."""
        root = part.parse() if part else Element("none")
        if self._has_any(element.tag for element in root.iter()):
            self.choose_settings(root)
        return root

    def settle(self, element: Element, tags: Iterable[str]) -> None:
        """Prepare the next element of the body, which holds these tags, and forget the last."""
        self._touched.clear()
        if self._has_any(tags):
            self.choose_settings(element)
            self.trace(element)

    def choose_settings(self, root: Element) -> None:
        for settings in list(root.iter()):
            if self._reject and (change := next((one for one in settings if one.tag in _EARLIER), None)) is not None:
                earlier = [one for one in change.iterfind("*/*") if one.tag not in _NOT_SETTINGS]
                settings[:] = earlier + [one for one in settings if one.tag in _NOT_SETTINGS]
        for settings in root.iter(f"{W}tcPr"):
            if (merge := settings.find(_MERGE)) is not None:
                state = merge.get(f"{W}vMergeOrig" if self._reject else f"{W}vMerge")
                settings[:] = [one for one in settings if one.tag != f"{W}vMerge"]
                if state:
                    settings.append(Element(f"{W}vMerge", {VAL: "restart" if state == "rest" else "continue"}))
        for settings in root.iter(f"{W}pPr") if self._reject else ():
            if settings.find(f"{W}numPr/{W}ins") is not None:  # the number itself was inserted
                settings[:] = [one for one in settings if one.tag != f"{W}numPr"]

    def trace(self, element: Element, change: Change | None = None) -> None:
        """Give each element the innermost change around it."""
        if element.tag in _KINDS:
            change = self._within(change, [element])
        elif element.tag in _MARKS:
            change = self._within(change, element.iterfind(_MARKS[element.tag]))
        own = self._within(change, element.iterfind(f"{W}pPr/{W}rPr/*")) if element.tag == PARAGRAPH else change
        if own:
            self._touched[element] = own
        for inner in element:
            self.trace(inner, change)

    def warnings(self) -> list[Notice]:
        outcome, other = ("rejected", "accept") if self._reject else ("accepted", "reject")
        message = (
            f"the file has tracked changes, and reads as if all were {outcome}: "
            f"`annotations` lists them, and `tracked_changes` set to `{other}` gives the other version"
        )
        return [Notice(code="tracked_changes", message=message)] if self._found else []

    def _has_any(self, tags: Iterable[str]) -> bool:
        found = not _TRACKED.isdisjoint(tags)
        self._found |= found
        return found

    def _within(self, outer: Change | None, marks: Iterable[Element]) -> Change | None:
        """What one author inserted and another deleted is gone either way."""
        for mark in marks:
            if kind := _KINDS.get(mark.tag):
                gone = (kind == "insertion") == self._reject or bool(outer and outer.gone)
                outer = Change(kind, mark.get(f"{W}author") or None, gone)
        return outer
