"""Tell which pages only OCR can read."""

import re
from typing import Protocol

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from splitter.readers.pdf.model import Page

FEW_CHARACTERS = 10  # no more than a page number or a stray mark
STAMP_MARGIN = 0.1  # of the page's height: where scanners and signing services add their own line of text
SCAN_COVER = 0.5  # of the page's area
OUTLINED_GLYPHS = 200  # path segments: about ten letters that were converted to curves
SAMPLES = 50
GARBLED_WORDS = 10  # fewer may be the signs of a formula

_GLYPH_NUMBERS = re.compile(r"[\x00-\x08\x0e-\x1f]{3,}")
_UNLIKE_TEXT = re.compile(r"[^\t-\r -~]")


class Drawn(Protocol):
    """What a page has besides text."""

    def image_area(self) -> float: ...

    def segments(self) -> int: ...


def is_scan(drawn: Drawn, loaded: Page) -> bool:
    lines = loaded.lines + loaded.fields
    characters = sum(len(line.text) for line in lines)
    if characters < FEW_CHARACTERS:
        return drawn.image_area() > 0 or (not characters and drawn.segments() > OUTLINED_GLYPHS)
    top, bottom = STAMP_MARGIN * loaded.height, (1 - STAMP_MARGIN) * loaded.height
    upright = (line for line in lines if line.angle % 90 == 0)  # not a watermark
    inside = sum(len(line.text) for line in upright if line.angle or top < line.bottom < bottom)
    return inside < FEW_CHARACTERS and is_covered(drawn, loaded)


def is_covered(drawn: Drawn, loaded: Page) -> bool:
    return drawn.image_area() > SCAN_COVER * loaded.width * loaded.height


def is_garbled(textpage: pdfium.PdfTextPage, text: str) -> bool:
    """Whether the page's fonts do not say what their glyphs mean, so that its text is only glyph numbers."""
    if len(text) < FEW_CHARACTERS:
        return False
    indexes = range(0, len(text), len(text) // SAMPLES + 1)
    unmapped = sum(raw.FPDFText_HasUnicodeMapError(textpage, index) == 1 for index in indexes)
    # Old TeX fonts have no map either, but number their glyphs as ASCII does.
    return unmapped > len(indexes) / 2 and len(_UNLIKE_TEXT.findall(text)) > len(text) / 10


def is_partly_garbled(text: str) -> bool:
    """The lowest glyph numbers read as control characters, which text never has in a row."""
    return len(_GLYPH_NUMBERS.findall(text)) >= GARBLED_WORDS
