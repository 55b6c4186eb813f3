"""An image is one scanned page: only a converter can read it."""

from splitter.readers.file import File
from splitter.splitting.document import Document


def read(file: File) -> Document:
    return Document("", "image", page_starts=[0], scanned_pages=[1])
