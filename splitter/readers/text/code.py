"""Source code, kept as written. The engine finds its definitions from `language`."""

from splitter.document.model import Document
from splitter.readers import detection
from splitter.readers.decoding import decode
from splitter.readers.file import File


def read(file: File) -> Document:
    text, encoding = decode(file)
    language = detection.language(file.format, file.filename, file.content_type)
    return Document(text, "code", language=language, encoding=encoding)
