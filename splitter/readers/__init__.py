"""Turn a source into a `Document`. Each format has a module, which is imported when it is first needed."""

import hashlib
from typing import Any

from splitter.document import limits
from splitter.document.builder import Builder
from splitter.document.cleaning import storable
from splitter.document.errors import SplitError
from splitter.document.model import Document
from splitter.readers import detection, formats
from splitter.readers.decoding import decode
from splitter.readers.file import MAX_SOURCE_BYTES, File
from splitter.readers.text.lines import line_origins

# `Builder`, `Document` and `decode` are here for plug-ins.
__all__ = ["Builder", "Document", "File", "decode", "read", "read_string"]


def read(file: File) -> Document:
    """Read a file of any format. A scan or an image is no error: it comes back with `scanned_pages`."""
    if not file.depth:  # a member is bounded by the budget
        limits.check_source(len(file.data), file.max_bytes)
    if not file.data:
        raise SplitError("empty", "the file has no bytes: check that it was saved or uploaded in full")
    document = formats.reader(detection.detect(file))(file)
    return _finished(document, file.data, file.locations)


def read_string(
    text: str,
    format: str | None = None,
    filename: str | None = None,
    max_bytes: int = MAX_SOURCE_BYTES,
    *,
    locations: bool = False,
    **options: Any,
) -> Document:
    """Read a string, as plain text unless `format` or `filename` says otherwise.

    Text, Markdown and code keep every offset, so that a caller can index its own string with them. `options` are
    further fields of a `File`.
    """
    try:
        data, text = text.encode(), text.replace("\0", " ")
    except UnicodeEncodeError:  # only now is it worth looking for lone surrogates
        data, text = text.encode("utf-8", "surrogatepass"), storable(text)
    limits.check_source(len(data), max_bytes)
    name = detection.detect_string(format, filename)
    if name == "text":
        document = Document(text, "text")
    elif name == "markdown":
        from splitter.readers.text import markdown

        document = markdown.parse(text)
    elif name == "code":
        document = Document(text, "code", language=detection.language(format, filename))
    else:
        file = File(data, filename, format, encoding="utf-8", max_bytes=max_bytes, locations=locations, **options)
        document = formats.reader(name)(file)
        document.encoding = None
    return _finished(document, data, locations)


def _finished(document: Document, source: bytes, locations: bool) -> Document:
    document.sha256 = hashlib.sha256(source).hexdigest()
    if locations and document.format in ("text", "markdown", "code") and not document.origins:
        document.origins = line_origins(document.text)
    return document
