"""The paragraph and the page of each element. Word leaves a mark where each page began when it last saved the file."""

from xml.etree.ElementTree import Element

from splitter.document.model import Place
from splitter.readers.office.docx.markup import CELL, PARAGRAPH, ROW, TEXT_BOX, alternative, outermost
from splitter.readers.office.names import W
from splitter.readers.office.package import Part

_RECORDED = "lastRenderedPageBreak"
_PAGE_START, _BREAK = W + _RECORDED, f"{W}br"
_CONTENT = {f"{W}t", f"{W}drawing", f"{W}pict", f"{W}object"}


class Places:
    def __init__(self, main: Part, wanted: bool) -> None:
        self._wanted = wanted
        self._has_pages = wanted and main.archive.mentions(main.name, _RECORDED.encode())
        self._places: dict[Element, Place] = {}
        self._paragraph = 0
        self._page = 1
        self._just_turned = False  # a mark here would tell of a page that is counted already
        self._place: Place = {}
        self.of = self._places.get

    def count(self, element: Element) -> None:
        """Take the next element of the body, and forget the last."""
        if self._wanted:
            self._places.clear()
            self._walk(element)

    def pin(self, element: Element, place: Place | None) -> None:
        """A text box or a note has the place of its anchor."""
        if place is not None:
            self._places.update(dict.fromkeys(element.iter(), place))

    def _walk(self, element: Element) -> None:
        tag = element.tag
        if tag == PARAGRAPH:
            self._paragraph += 1
        elif tag == _PAGE_START:
            self._page += not self._just_turned
            self._just_turned = False
        elif tag == _BREAK and element.get(f"{W}type") == "page":
            self._page += 1
            self._just_turned = True
        elif tag in _CONTENT:
            self._just_turned = False
        place = {"paragraph": max(self._paragraph, 1), "page": self._page if self._has_pages else None}
        if place != self._place:
            self._place = place
        self._places[element] = self._place
        if tag == TEXT_BOX:
            self.pin(element, self._place)
        elif tag == ROW:
            self._row(list(outermost(element, {CELL})))
        else:
            for inner in alternative(element):
                self._walk(inner)

    def _row(self, cells: list[Element]) -> None:
        """Cells stand side by side, so several of them may tell of the same new page."""
        opens_page = any(map(_opens_page, cells))
        first = last = self._page + (opens_page and not self._just_turned)
        for cell in cells:
            self._page, self._just_turned = first, opens_page
            self._walk(cell)
            last = max(last, self._page)
        self._page, self._just_turned = last, False


def _opens_page(cell: Element) -> bool:
    return next((one.tag for one in cell.iter() if one.tag == _PAGE_START or one.tag in _CONTENT), None) == _PAGE_START
