"""Choose a format: by the content's signature, else by `format`, the file name and the Content-Type, in that order."""

import re

from splitter.document.errors import SplitError
from splitter.readers import formats, signatures
from splitter.readers.decoding import decode
from splitter.readers.file import File
from splitter.readers.formats import FORMATS
from splitter.readers.text.languages import LANGUAGES

_MARKUP = re.compile(rb"(?:\xef\xbb\xbf)?\s*<")
_WORD_XML = re.compile(rb"<(?:w:wordDocument|pkg:package)\s")
_WORD_XML_HEAD = 1024
_WRITTEN = ("html", "eml", "mbox")  # formats of text that have a signature


def detect(file: File) -> str:
    """The name of a format, a plug-in, or a kind of file that is refused."""
    found = signatures.identify(file.data)
    if found and found not in _WRITTEN:
        return _signed(found, file)
    name = _labelled(file.format, file.filename, file.content_type)
    if found and not _outranks(name, found, file.format):
        return found
    if name == "xls":
        # Web applications export tables as HTML or delimited text under Excel's extension and media type.
        return "html" if _MARKUP.match(file.data) else "csv"
    if _is_binary(name):
        if name in formats.REPLACEABLE and not file.format and _is_text(file):
            return _in_disguise(file.data)
        message = f"the file is labelled {name} but does not start as one: it is damaged, or its name is wrong"
        raise SplitError("unreadable", f"{message}. Save or upload it again, or give its real `format`")
    return name or "text"


def detect_string(format: str | None, filename: str | None) -> str:
    """A string named `contract.pdf` is text that was taken from that file."""
    name = _labelled(format, filename)
    if format and _is_binary(name):
        raise SplitError("invalid_request", f"a string cannot be in the binary format {name}: send the file's bytes")
    return "text" if name is None or _is_binary(name) else name


def language(format: str | None, filename: str | None, content_type: str | None = None) -> str | None:
    return next((LANGUAGES[label] for label in _labels(format, filename, content_type) if label in LANGUAGES), None)


def _signed(found: str, file: File) -> str:
    labels = _labels(file.format, file.filename, file.content_type)
    if found == "mhtml":  # a mail with no recipient looks the same
        return "eml" if "eml" in map(formats.named, labels) else found
    if found in formats.REFUSED or found in formats.REPLACEABLE:  # a plug-in's format may be built on ZIP or OLE
        return next(filter(formats.is_plugin, labels), found)
    return found


def _outranks(name: str | None, found: str, format: str | None) -> bool:
    """Tags and headers are weak signatures: source files have them too, and a sender may want them kept."""
    if (name, found) == ("mhtml", "eml"):  # a mail that was saved as a web page
        return True
    if name is None or _is_binary(name):
        return False
    return bool(format) or name in ("code", "markdown") or formats.is_plugin(name)


def _in_disguise(data: bytes) -> str:
    """Programs save text, HTML and XML as `.doc`, `.rtf` or `.msg`, and Word opens them."""
    if _WORD_XML.search(data, 0, _WORD_XML_HEAD):
        return "wordml"
    return "html" if _MARKUP.match(data) else "text"


def _is_text(file: File) -> bool:
    try:
        return bool(decode(file)[0].strip())
    except SplitError:
        return False


def _labelled(format: str | None, filename: str | None, content_type: str | None = None) -> str | None:
    if format and not formats.named(_label(format)):
        raise SplitError("unsupported_format", f"no reader has the format {format!r}: use one of {', '.join(FORMATS)}")
    for label in _labels(format, filename, content_type):
        if name := formats.named(label):
            return name
    return None


def _labels(format: str | None, filename: str | None, content_type: str | None) -> list[str]:
    extension = filename.rpartition(".")[2] if filename and "." in filename else None
    return [_label(text) for text in (format, extension, content_type) if text]


def _label(text: str) -> str:
    return text.partition(";")[0].strip().lstrip(".").lower()


def _is_binary(name: str | None) -> bool:
    return name in FORMATS and FORMATS[name].binary and not formats.is_plugin(name)
