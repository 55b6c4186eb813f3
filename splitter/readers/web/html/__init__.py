"""Web pages, as a browser shows them without their style sheets and scripts."""

import re
from itertools import accumulate

from selectolax.lexbor import LexborHTMLParser

from splitter.document import limits
from splitter.document.blocks import Block
from splitter.document.builder import Builder
from splitter.document.model import Document
from splitter.readers.decoding import decode
from splitter.readers.file import File
from splitter.readers.web.html.flow import Flow

# HTML ignores the slash in XHTML's `<title/>` or `<script/>`, which then swallows the page.
# Scripts and comments are matched only to be passed over.
_SELF_CLOSED = re.compile(
    r"<(?!(?:br|body|html)\b)(?P<name>[a-z][\w:-]*+)(?:\s[^<>]*)?/>|<script\b.*?(?:</script|\Z)|<!--.*?(?:-->|\Z)",
    re.IGNORECASE | re.DOTALL,
)
_CONTAINER = re.compile(r"<(/?)(?:div|section|article|blockquote|center|fieldset|figure|table|[uod]l)\b", re.IGNORECASE)


def read(file: File) -> Document:
    markup, encoding = decode(file)
    builder = Builder("html")
    builder.extend(parse(markup))
    document = builder.build()
    document.encoding = encoding
    return document


def parse(markup: str) -> list[Block]:
    markup = _SELF_CLOSED.sub(lambda tag: f"{tag[0][:-2]}></{tag['name']}>" if tag["name"] else tag[0], markup)
    # Measured before parsing, since it is the parser that deep nesting stalls.
    depths = accumulate(-1 if closes else 1 for closes in _CONTAINER.findall(markup))
    limits.check_depth(max(depths, default=0), limits.MAX_HTML_DEPTH)
    body = LexborHTMLParser(markup).body
    return [] if body is None else Flow().read(body)
