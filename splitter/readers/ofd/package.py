"""The parts of an OFD file: its documents, and each one's pages, templates, annotations and resources."""

import posixpath
from collections.abc import Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element

from splitter.document import limits
from splitter.document.model import Notice
from splitter.readers.archive import Archive, damaged, encrypted
from splitter.readers.file import File
from splitter.readers.pdf.catalog import attachments_left_out
from splitter.readers.pdf.characters import letters
from splitter.readers.pdf.model import Bookmark
from splitter.readers.pdf.source import MAX_PAGES

MAX_REUSED = 500_000  # elements, and tens of characters in them: groups that use groups can multiply without end


class Part(NamedTuple):
    name: str
    root: Element  # its tags have no namespace, on which producers disagree


class Leaf(NamedTuple):
    """A page that is not read yet."""

    body: "Body"
    id: str
    name: str
    bookmarks: list[Bookmark]


class Package:
    """Use it inside `naming_damage`. The documents of a file that has several follow one another."""

    def __init__(self, file: File) -> None:
        self.archive = Archive(file)
        self._reused = 0
        if "Encryptions.xml" in self.archive:
            raise encrypted()
        entry = self.part("OFD.xml")
        self._bodies = [Body(self, self.linked(entry, root.text)) for root in entry.root.findall("DocBody/DocRoot")]
        self.leaves = [leaf for body in self._bodies for leaf in body.leaves()]
        if not self.leaves:
            raise damaged("it has no pages")
        if len(self.leaves) > MAX_PAGES:
            raise limits.too_large(f"the file has {len(self.leaves):,} pages", MAX_PAGES)

    def part(self, name: str) -> Part:
        root = self.archive.parse(name)
        for element in root.iter():
            element.tag = element.tag.rpartition("}")[2]
        return Part(name, root)

    def linked(self, source: Part, link: str | None) -> Part:
        return self.part(self.find(source, link))

    def find(self, source: Part, link: str | None, base: str = "") -> str:
        """A link should count from `base`, in its part's folder. Producers also count from the folders above."""
        path = (link or "").strip().replace("\\", "/")
        folders = source.name.split("/")[:-1]
        starts = [posixpath.join(*folders, base), *("/".join(folders[:end]) for end in range(len(folders), -1, -1))]
        names = [posixpath.normpath(posixpath.join(start, path)).lstrip("/") for start in starts]
        return next((name for name in names if name in self.archive), names[0])

    def reuse(self, group: Element) -> None:
        self._reused += sum(1 + len(element.text or "") // 10 for element in group.iter())
        if self._reused > MAX_REUSED:
            raise limits.too_large("the file draws too many shapes by repeating groups of them", MAX_REUSED)

    def left_out(self) -> list[Notice]:
        names = [name for body in self._bodies for name in body.attachments]
        return attachments_left_out(names, len(names))


class Body:
    """One document. Whatever is only a resource may be missing, as no text is lost with it."""

    def __init__(self, package: Package, document: Part) -> None:
        self.package, self._document = package, document
        self.area = document.root.findtext("CommonData/PageArea/PhysicalBox")
        self.resources: dict[str | None, Element] = {}  # fonts and groups, by id
        self.media: dict[str | None, str] = {}  # the names of pictures' parts, by id
        self.add_resources(document, "CommonData/PublicRes")
        self.add_resources(document, "CommonData/DocumentRes")
        self._templates = {template.get("ID"): template for template in document.root.findall("*/TemplatePage")}
        self._annotations: dict[str | None, list[str]] = {}
        for index in self._parts(document, "Annotations"):
            for page in index.root.findall("Page"):
                names = [package.find(index, link.text) for link in page.findall("FileLoc")]
                self._annotations.setdefault(page.get("PageID"), []).extend(names)
        # An invisible attachment is for programs, as the copy of its own data that an invoice has.
        attached = (entry for index in self._parts(document, "Attachments") for entry in index.root)
        self.attachments = [entry.get("Name", "") for entry in attached if is_visible(entry)]

    def leaves(self) -> Iterator[Leaf]:
        bookmarks: dict[str | None, list[Bookmark]] = {}
        for target, bookmark in _bookmarks(self._document.root.findall("Outlines/OutlineElem"), 1):
            bookmarks.setdefault(target, []).append(bookmark)
        for page in self._document.root.findall("Pages/Page"):
            id = page.get("ID", "")
            yield Leaf(self, id, self.package.find(self._document, page.get("BaseLoc")), bookmarks.get(id, []))

    def add_resources(self, source: Part, path: str) -> None:
        for part in self._parts(source, path):
            self.resources |= {resource.get("ID"): resource for resource in part.root.findall("*/*")}
            for medium in part.root.iter("MultiMedia"):
                name = self.package.find(part, medium.findtext("MediaFile"), part.root.get("BaseLoc", ""))
                self.media[medium.get("ID")] = name

    def templates(self, page: Part) -> list[Part]:
        used = (self._templates.get(use.get("TemplateID")) for use in page.root.findall("Template"))
        return [self.package.linked(self._document, found.get("BaseLoc")) for found in used if found is not None]

    def annotations(self, page: str) -> list[Element]:
        """Those that are seen, but for watermarks."""
        names = [name for name in self._annotations.get(page, []) if name in self.package.archive]
        found = (annotation for name in names for annotation in self.package.part(name).root)
        return [annotation for annotation in found if is_visible(annotation) and annotation.get("Type") != "Watermark"]

    def _parts(self, source: Part, path: str) -> list[Part]:
        names = (self.package.find(source, link.text) for link in source.root.findall(path))
        return [self.package.part(name) for name in names if name in self.package.archive]


def is_visible(element: Element) -> bool:
    return element.get("Visible", "true").lower() not in ("false", "0")


def _bookmarks(entries: list[Element], level: int) -> Iterator[tuple[str | None, Bookmark]]:
    """Each with the id of its page."""
    for entry in entries:
        destination = entry.find("Actions//Dest")
        if destination is not None and (title := letters(entry.get("Title", ""))):
            yield destination.get("PageID"), Bookmark(title, level)
        yield from _bookmarks(entry.findall("OutlineElem"), level + 1)
