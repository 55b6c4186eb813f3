"""The text of a mail's headers and bodies, whose labels are often wrong."""

import re
from dataclasses import replace

from splitter.document.cleaning import clean
from splitter.document.errors import SplitError
from splitter.document.model import Document, Notice
from splitter.readers.decoding import decode
from splitter.readers.file import File

_SEVEN_BIT = re.compile(r"2022|utf-?(?:7|16|32)|hz", re.IGNORECASE)  # in these, ASCII bytes are not ASCII text


def header(data: bytes, charset: str | None) -> str:
    return _decoded(data, charset).text


def body(data: bytes, charset: str | None, is_html: bool) -> Document:
    decoded = _decoded(data, charset)
    if not is_html:
        return replace(decoded, text=decoded.text.lstrip("\n"))
    from splitter.readers.web.html import Pages

    pages = Pages("html", locations=False)
    pages.add(decoded.text)
    page = pages.build()
    return replace(page, encoding=decoded.encoding, warnings=decoded.warnings + page.warnings)


def _decoded(data: bytes, charset: str | None) -> Document:
    """A few bad bytes must not cost the whole mail, so they give a warning."""
    if data.isascii() and b"\x1b" not in data and not _SEVEN_BIT.search(charset or ""):
        return Document(clean(data.decode()), "text", encoding="ascii")
    warnings: list[Notice] = []
    for file in File(data, content_type=charset and f"text/plain; charset={charset}"), File(data):
        try:
            text, encoding = decode(file)
            return Document(text, "text", encoding=encoding, warnings=warnings)
        except SplitError:
            warnings = [Notice(code="garbled_text", message="the body is not in the encoding that the mail declares")]
    return Document(clean(data.decode(errors="replace")), "text", encoding="utf-8", warnings=warnings)
