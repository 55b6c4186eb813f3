"""The pixels of a PDF's pictures."""

import hashlib
import io
from contextlib import closing
from functools import lru_cache

import pypdfium2 as pdfium
import pypdfium2.raw as raw


class Images:
    def __init__(self, pdf: pdfium.PdfDocument) -> None:
        self._pdf = pdf
        self._page = lru_cache(maxsize=1)(pdf.get_page)
        self._decoded: dict[bytes, bytes] = {}  # a logo is decoded once, and its copies are one object

    def read(self, name: str) -> bytes:
        """As a PNG, or no bytes if it is damaged. The name is one that `pictures.figures` gave."""
        number, index, *inner = map(int, name.split("/"))
        page = self._page(number - 1)
        drawn = raw.FPDFPage_GetObject(page, index)
        for index in inner:
            drawn = raw.FPDFFormObj_GetObject(drawn, index)
        image = pdfium.PdfObject(drawn, page=page, pdf=self._pdf)
        key = hashlib.sha256(image.get_data()).digest()
        if key not in self._decoded:
            self._decoded[key] = _png(image)
        return self._decoded[key]


def _png(image: pdfium.PdfImage) -> bytes:
    """Rendered, so that its mask is applied and it is the way up that the page has it."""
    try:
        with closing(image.get_bitmap(render=True)) as bitmap:
            bitmap.to_pil().save(buffer := io.BytesIO(), "PNG", compress_level=1)
    except pdfium.PdfiumError:
        return b""
    return buffer.getvalue()
