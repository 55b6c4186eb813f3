"""Parse a page, unless that would take far longer than its size explains."""

import re

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser

from splitter.document import limits
from splitter.document.errors import SplitError
from splitter.readers.web.html.open_tags import PASSED_OVER, is_costly, without_colours

# HTML ignores the slash in XHTML's `<title/>` or `<script/>`, which then swallows the page.
_SELF_CLOSED = re.compile(rf"<(?!(?:br|body|html)\b)(?P<name>[a-z][\w:-]*+)(?:\s[^<>]*)?/>|{PASSED_OVER}", re.I | re.S)
_LONG_TAG = re.compile(rf"{PASSED_OVER}|<([a-z][^<>]{{1000,}}+)", re.I | re.S)
_VALUE = re.compile(r""""[^"]*"?|'[^']*'?""")
_MOST_ATTRIBUTES = 5000  # of one tag: each is compared with all before it


def parsed(markup: str) -> LexborHTMLParser:
    markup = _SELF_CLOSED.sub(lambda tag: f"{tag[0][:-2]}></{tag['name']}>" if tag["name"] else tag[0], markup)
    long_tags = list(filter(None, _LONG_TAG.findall(markup)))
    if any(len(_VALUE.sub(" ", tag).split()) > _MOST_ATTRIBUTES for tag in long_tags):
        raise limits.too_large("a tag has too many attributes", _MOST_ATTRIBUTES)
    if is_costly(markup, bool(long_tags)):
        markup = without_colours(markup)
        if is_costly(markup, bool(long_tags)):
            raise too_many_open()
    return LexborHTMLParser(markup, options=LexborDocumentOptions.WO_EVENTS)


def too_many_open() -> SplitError:
    return SplitError("too_large", "the page has too many tags open at once: close them, or flatten it")
