"""An open Word file: its body as a stream, and what must be known or remembered to read any paragraph of it."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from splitter.document import limits
from splitter.readers.file import File
from splitter.readers.office.docx.changes import WRAPPERS, Changes
from splitter.readers.office.docx.markup import ALTERNATIVES, BLOCKS, outermost
from splitter.readers.office.docx.notes import Notes
from splitter.readers.office.docx.numbering import Numbering
from splitter.readers.office.docx.places import Places
from splitter.readers.office.docx.styles import Styles
from splitter.readers.office.omissions import Omissions
from splitter.readers.office.package import Part


class Source:
    def __init__(self, main: Part, file: File) -> None:
        self.main = main
        self.wants_annotations = file.annotations
        self.wants_locations = file.locations
        self.omissions = Omissions()
        self.cells = limits.CellCount()
        self.changes = Changes(main, reject=file.tracked_changes == "reject")
        self.styles = Styles(self.changes.parse(main.related("styles")))
        self.lists = self.changes.parse(main.related("numbering"))
        self.notes = Notes(main, self.changes)
        self.places = Places(main, wanted=file.locations or self.notes.restart_on_pages)

    def numbering(self) -> Numbering:
        """Counts of its own, as the body and the notes have."""
        return Numbering(self.lists, self.styles)

    def elements(self) -> Iterator[Element]:
        """The body's paragraphs and tables. Each is forgotten when the next is taken."""
        for _, element in self.main.archive.stream(self.main.name, {*BLOCKS, *WRAPPERS, ALTERNATIVES}):
            tags = [inner.tag for inner in element.iter()]
            if len(tags) > limits.MAX_DEPTH:
                limits.check_nesting(element)
            self.places.count(element)
            self.changes.settle(element, tags)
            yield from outermost([element], BLOCKS)
