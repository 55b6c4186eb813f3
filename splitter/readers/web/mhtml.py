"""Single-file web pages, which browsers save and which wikis export under Word's extension."""

import email
from dataclasses import replace

from splitter.document.errors import SplitError
from splitter.document.model import Document
from splitter.readers.decoding import decode
from splitter.readers.file import File
from splitter.readers.web import html


def read(file: File) -> Document:
    first, *others = _pages(file)
    if b"<frameset" not in first.data.lower():
        return html.read(first)
    pages = html.Pages("html", file.locations)  # such as the sheets of a workbook that Excel saved
    for frame in others:
        pages.add(decode(frame)[0])
    return pages.build()


def page(file: File) -> File:
    """The first HTML part. The others are its frames and running headers."""
    return _pages(file)[0]


def _pages(file: File) -> list[File]:
    pages = [
        replace(file, data=data, content_type=str(part["Content-Type"]))
        for part in email.message_from_bytes(file.data).walk()
        if part.get_content_type() == "text/html" and isinstance(data := part.get_payload(decode=True), bytes)
    ]
    if not pages:
        raise SplitError("unreadable", "the web archive holds no HTML page: save the page again")
    return pages
