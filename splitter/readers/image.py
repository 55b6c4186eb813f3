"""An image is one scanned page: only a converter can read it."""

from splitter.document.model import Document, Image
from splitter.readers.file import File


def read(file: File) -> Document:
    return Document("", "image", page_starts=[0], scanned_pages=[1], images={"1": Image(file.data)})
