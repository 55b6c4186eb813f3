"""What a PDF says of itself as a whole."""

import logging

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from splitter.document.model import Notice
from splitter.readers.pdf.characters import letters, plain
from splitter.readers.pdf.model import Bookmark

NAMED = 20  # attachments in a warning

# It would log advice on how to build PDFium for each XFA form, and a line for each odd bookmark.
logging.getLogger("pypdfium2").setLevel(logging.ERROR)


def bookmarks(pdf: pdfium.PdfDocument) -> list[list[Bookmark]]:
    """Those of each page."""
    pages: list[list[Bookmark]] = [[] for _ in range(len(pdf))]
    for entry in pdf.get_toc():
        destination = entry.get_dest()
        index = destination.get_index() if destination else None
        if index is not None and index < len(pages) and (title := letters(plain(entry.get_title()))):
            pages[index].append(Bookmark(title, entry.level + 1))
    return pages


def left_out(pdf: pdfium.PdfDocument) -> list[Notice]:
    """The pages of a portfolio or of an XFA form may be no more than a cover."""
    count = pdf.count_attachments()
    found = attachments_left_out([pdf.get_attachment(index).get_name() for index in range(min(count, NAMED))], count)
    if pdf.get_formtype() in (raw.FORMTYPE_XFA_FULL, raw.FORMTYPE_XFA_FOREGROUND):
        message = "the PDF has an XFA form, whose own text and values were not read: print it to a new PDF"
        found.append(Notice(code="content_left_out", message=message))
    return found


def attachments_left_out(names: list[str], count: int) -> list[Notice]:
    listed = ", ".join(map(repr, names[:NAMED])) + (f" and {count - NAMED:,} more" if count > NAMED else "")
    message = f"attached files were not read: {listed}. Send each by itself"
    return [Notice(code="content_left_out", message=message)] if count else []
