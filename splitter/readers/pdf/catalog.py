"""What a PDF says of itself as a whole."""

import pypdfium2 as pdfium

from splitter.readers.pdf.characters import letters, plain
from splitter.readers.pdf.model import Bookmark


def bookmarks(pdf: pdfium.PdfDocument) -> list[list[Bookmark]]:
    """Those of each page."""
    pages: list[list[Bookmark]] = [[] for _ in range(len(pdf))]
    for entry in pdf.get_toc():
        destination = entry.get_dest()
        index = destination.get_index() if destination else None
        if index is not None and index < len(pages) and (title := letters(plain(entry.get_title()))):
            pages[index].append(Bookmark(title, entry.level + 1))
    return pages
