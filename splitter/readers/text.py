"""Plain text, kept as written."""

from splitter.readers.decoding import decode
from splitter.readers.file import File
from splitter.splitting.document import Document


def read(file: File) -> Document:
    text, encoding = decode(file)
    return Document(text, "text", encoding=encoding)
