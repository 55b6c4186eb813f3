"""Which of a document's pictures the converter may get."""

import io
from collections.abc import Callable
from typing import TYPE_CHECKING

from splitter.document.errors import SplitError
from splitter.document.model import Document, Image, Notice
from splitter.readers.file import File

if TYPE_CHECKING:
    import PIL.Image

ICON_SIDE = 100  # pixels
LETTER_HEIGHT = 10  # the fewest pixels in which a letter can be read
_RASTER = ("PNG", "JPEG", "TIFF", "GIF", "BMP", "WEBP", "JPEG2000", "AVIF")


def load_images(document: Document, file: File, read: Callable[[str], bytes]) -> None:
    """Give the document its pictures' images, if the job asks for them or they are all that it has."""
    has_more = bool(document.scanned_pages or document.text.strip())
    if not document.pictures or (has_more and file.ocr != "pictures"):
        return
    if file.has_converter:
        names = dict.fromkeys(picture.name for picture in document.pictures)
        document.images |= {name: Image(data) for name in names if not is_icon(data := read(name))}
    elif file.ocr == "pictures":
        message = f"pictures were left out ({len(document.pictures)}), as only a converter can read them"
        if not has_more:
            raise SplitError("needs_ocr", f"{message}, and the file has no other text")
        document.warnings.append(Notice(code="needs_ocr", message=message))


def opened(data: bytes) -> "PIL.Image.Image | None":
    """None if it is no raster image. Only its header is read so far."""
    import PIL.Image

    PIL.Image.init()
    try:
        return PIL.Image.open(io.BytesIO(data), formats=[kind for kind in _RASTER if kind in PIL.Image.OPEN])
    except Exception:  # Pillow meets damage with errors of any type
        return None


def is_icon(data: bytes) -> bool:
    image = opened(data)
    return image is not None and (max(image.size) < ICON_SIDE or min(image.size) < LETTER_HEIGHT)
