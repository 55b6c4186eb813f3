"""Make a PDF of images and of other PDFs' pages."""

import io
import math
from collections.abc import Iterable
from contextlib import closing
from itertools import groupby, islice
from operator import attrgetter

import PIL.Image
import pypdfium2 as pdfium
from PIL import ImageOps, ImageSequence

from splitter.document import limits
from splitter.document.model import Image
from splitter.readers import pictures
from splitter.readers.pdf.source import MAX_PAGES, PDFIUM

_MAX_PIXELS = 40_000_000  # above A4 at 600 dpi
_SCREEN_SIDE = 2000  # OCR renders at about 300 dpi, and needs a screenshot's small letters enlarged
_SCAN_DPI, _SCREEN_DPI = 300, 150
_QUALITY = 90


def bind(images: Iterable[Image]) -> tuple[bytes, dict[Image, list[int]]]:
    """The PDF, and each image's pages in it, from 1: several for a fax, and none if it is damaged."""
    pages: dict[Image, list[int]] = {}
    with PDFIUM, closing(pdfium.PdfDocument.new()) as pdf:
        for data, group in groupby(dict.fromkeys(images), attrgetter("data")):
            run, first = list(group), len(pdf) + 1
            if indexes := [image.index_in_pdf for image in run if image.index_in_pdf is not None]:
                _copy(data, indexes, pdf)  # together, so that they go on sharing their fonts
                pages |= {image: [number] for number, image in enumerate(run, first)}
            else:
                for frame in _frames(data):
                    _copy(frame, [0], pdf)
                pages[run[0]] = list(range(first, len(pdf) + 1))
        pdf.save(buffer := io.BytesIO())
    return buffer.getvalue(), pages


def _copy(data: bytes, indexes: list[int], pdf: pdfium.PdfDocument) -> None:
    if len(pdf) + len(indexes) > MAX_PAGES:
        raise limits.too_large("the file has too many scans and pictures", MAX_PAGES)
    with closing(pdfium.PdfDocument(data)) as source:
        pdf.import_pages(source, indexes)


def _frames(data: bytes) -> list[bytes]:
    """Each as a PDF of its own. Only a TIFF's frames are pages: others are an animation's."""
    if (image := pictures.opened(data)) is None:
        return []
    try:
        frames = ImageSequence.Iterator(image) if image.format == "TIFF" else [image]
        return [_as_pdf(frame) for frame in islice(frames, MAX_PAGES + 1)]
    except MemoryError:
        raise
    except Exception:  # Pillow meets damage with errors of any type
        return []


def _as_pdf(frame: PIL.Image.Image) -> bytes:
    image = ImageOps.exif_transpose(frame)
    if image.has_transparency_data:
        image = PIL.Image.alpha_composite(PIL.Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    if image.mode.startswith("I"):  # 16 bits of grey, which converting would only clip
        image = image.convert("I").point(lambda value: value / 256)
    if image.mode not in ("1", "L"):
        image = image.convert("RGB")
    if (excess := image.width * image.height // _MAX_PIXELS) and image.mode != "1":
        image = image.reduce(math.isqrt(excess) + 1)
    options = {} if image.mode == "1" else {"quality": _QUALITY}
    dpi = _SCAN_DPI if min(image.size) > _SCREEN_SIDE else _SCREEN_DPI
    image.save(buffer := io.BytesIO(), "PDF", resolution=dpi, **options)
    return buffer.getvalue()
