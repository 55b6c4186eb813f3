"""The parts of an Office file, found through their relationships: their names are only a habit."""

import posixpath
from functools import cached_property
from typing import NamedTuple
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from splitter.readers.archive import Archive, damaged


class _Link(NamedTuple):
    kind: str  # the last word of the relationship's type: "styles", "notesSlide", ...
    target: str


class Part:
    def __init__(self, archive: Archive, name: str) -> None:
        self.archive = archive
        self.name = name

    def parse(self) -> Element:
        return self.archive.parse(self.name)

    def linked(self, id: str | None) -> "Part | None":
        link = self._links.get(id or "")
        return Part(self.archive, link.target) if link else None

    def required(self, id: str | None) -> "Part":
        """For a sheet or a slide, which must not go missing in silence."""
        if part := self.linked(id):
            return part
        raise damaged(f"{self.name} names a part that is missing")

    def related(self, kind: str) -> "Part | None":
        """Some programs write the styles or the shared strings under the usual name, and no link to them."""
        usual = posixpath.join(posixpath.dirname(self.name), f"{kind}.xml")
        name = next((link.target for link in self._links.values() if link.kind == kind), usual)
        return Part(self.archive, name) if name in self.archive else None

    def all_related(self, *kinds: str) -> list["Part"]:
        names = {link.target for link in self._links.values() if link.kind in kinds}
        return [Part(self.archive, name) for name in sorted(names)]

    def parse_related(self, kind: str) -> Element:
        """An empty element if there is no such part."""
        part = self.related(kind)
        return part.parse() if part else Element(kind)

    @cached_property
    def _links(self) -> dict[str, _Link]:
        """Links to anything outside the file are dropped here, so nothing can follow them."""
        folder, base = posixpath.split(self.name)
        listing = posixpath.join(folder, "_rels", f"{base}.rels")
        links = {}
        for link in self.archive.parse(listing) if listing in self.archive else ():
            path = posixpath.normpath(posixpath.join("/", folder, link.get("Target", "").replace("\\", "/")))
            target = next((name for name in (path[1:], unquote(path[1:])) if name in self.archive), None)
            if target and link.get("TargetMode") != "External":
                links[link.get("Id", "")] = _Link(link.get("Type", "").rpartition("/")[2], target)
        return links


def main_part(archive: Archive) -> Part:
    if part := Part(archive, "").related("officeDocument"):
        return part
    raise damaged("its main part is missing")
