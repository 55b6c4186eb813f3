"""Web pages, as a browser shows them before their scripts have run."""

from splitter.document.blocks import Block
from splitter.document.builder import Builder
from splitter.document.model import Document, Notice
from splitter.readers.decoding import decode
from splitter.readers.file import File
from splitter.readers.web.html.anchors import Anchors, extend_origins
from splitter.readers.web.html.flow import Flow
from splitter.readers.web.html.parsing import parsed
from splitter.readers.web.html.styles import Styles


def read(file: File) -> Document:
    markup, encoding = decode(file)
    pages = Pages("html", file.locations)
    pages.add(markup)
    document = pages.build()
    document.encoding = encoding
    return document


def parse(markup: str) -> list[Block]:
    """For a page that stands inside a document of another format."""
    tree = parsed(markup)
    return [] if tree.body is None else Flow(Styles(tree), Anchors(wanted=False)).read(tree.body)


class Pages:
    """Makes one document of one page, or of several in a row."""

    def __init__(self, format: str, locations: bool) -> None:
        self._builder = Builder(format)
        self._locations = locations
        self._lost_formulas = self._lost_pages = 0

    def add(self, markup: str, prefix: str = "", css: str = "") -> None:
        """`prefix` goes before the page's anchors, and `css` holds for it besides its own."""
        tree = parsed(markup)
        if tree.body is not None:
            flow = Flow(Styles(tree, css), Anchors(self._locations, prefix))
            self._builder.extend(flow.read(tree.body))
            self._lost_formulas += flow.lost_formulas
            self._lost_pages += flow.lost_pages

    def build(self) -> Document:
        document = self._builder.build()
        extend_origins(document)
        if self._lost_formulas:
            message = f"formulas that are only drawn were left out ({self._lost_formulas}): save them with their MathML"
            document.warnings.append(Notice(code="content_left_out", message=message))
        if self._lost_pages:
            message = f"text in <noscript> or a frame was left out ({self._lost_pages}): print the page to PDF"
            document.warnings.append(Notice(code="content_left_out", message=message))
        return document
