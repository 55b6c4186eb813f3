"""Plain text, kept as written."""

from splitter.document.model import Document
from splitter.readers.decoding import decode
from splitter.readers.file import File


def read(file: File) -> Document:
    text, encoding = decode(file)
    return Document(text, "text", encoding=encoding)
