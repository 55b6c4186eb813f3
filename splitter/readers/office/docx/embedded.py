"""Whole files that a program put into a Word document's body. Word converts them only when it opens the document."""

from collections.abc import Iterable

from splitter.document.blocks import Block
from splitter.readers import signatures
from splitter.readers.decoding import decode
from splitter.readers.file import File
from splitter.readers.office.omissions import Omissions
from splitter.readers.office.package import Part


def embedded_blocks(part: Part, omissions: Omissions) -> Iterable[Block]:
    from splitter.readers.web import html, mhtml  # few documents need the HTML parser

    file = File(part.archive.read(part.name))
    kind = signatures.identify(file.data)
    if kind == "mhtml":
        file = mhtml.page(file)
    elif kind not in (None, "html"):
        omissions.add(f"documents that Word merges in when it saves the file again ({part.name})")
        return []
    text, _ = decode(file)
    return text.splitlines() if part.name.lower().endswith(".txt") else html.parse(text)
