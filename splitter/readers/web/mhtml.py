"""Single-file web pages, which browsers save and which wikis export under Word's extension."""

import email
from dataclasses import replace

from splitter.document.errors import SplitError
from splitter.document.model import Document
from splitter.readers.file import File
from splitter.readers.web import html


def read(file: File) -> Document:
    return html.read(page(file))


def page(file: File) -> File:
    """The first HTML part. The others are its pictures, frames and running headers."""
    for part in email.message_from_bytes(file.data).walk():
        if part.get_content_type() == "text/html" and isinstance(data := part.get_payload(decode=True), bytes):
            return replace(file, data=data)
    raise SplitError("unreadable", "the web archive holds no HTML page: save the page again")
