"""OFD (GB/T 33190), China's format of fixed pages. Its XML places each character, and the layout is read as PDF's."""

from splitter.document.model import Document, Image
from splitter.readers.archive import naming_damage
from splitter.readers.file import File
from splitter.readers.ofd import drawing, forms, text
from splitter.readers.ofd.copying import as_pdf
from splitter.readers.ofd.package import Leaf, Package
from splitter.readers.ofd.surface import Surface
from splitter.readers.pdf import layout, scans
from splitter.readers.pdf.model import Page

__all__ = ["as_pdf", "read"]

PLACEHOLDER = "¤"  # stands for a glyph whose character the file does not know


def read(file: File) -> Document:
    seen: set[str] = set()
    with naming_damage():
        package = Package(file)
        pages = [_page(leaf, number, file.locations, seen) for number, leaf in enumerate(package.leaves, 1)]
    document = layout.document(pages, "ofd", lambda _: None)
    document.warnings += package.left_out()
    if document.scanned_pages and file.has_converter:
        pdf = as_pdf(file, document.scanned_pages)
        document.images = {str(page): Image(pdf, page - 1) for page in document.scanned_pages}
    return document


def _page(leaf: Leaf, number: int, locations: bool, seen: set[str]) -> Page:
    """`seen` gathers the lines of templates. Each is read once at least, as it may be a form's title and no header."""
    drawn = Surface(leaf, number)
    frames = drawn.frames
    form, own = (text.read(texts, leaf.body.resources, frames, locations) for texts in (drawn.preprinted, drawn.texts))
    for line in form:
        line.kept = line.text not in seen
        seen.add(line.text)
    lines = forms.filled(form, own)
    page = Page(frames.width, frames.height, lines, bookmarks=leaf.bookmarks)
    page.garbled = any(PLACEHOLDER in line.text for line in lines)
    page.rules, page.shading = drawing.read(drawn)
    page.scanned = scans.is_scan(drawn, page)
    return page
