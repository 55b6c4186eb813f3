"""Choose a format: by the content's signature, else by `format`, the file name and the Content-Type, in that order."""

import re

from splitter.document.errors import SplitError
from splitter.readers import formats, signatures
from splitter.readers.file import File
from splitter.readers.formats import FORMATS
from splitter.readers.text.languages import LANGUAGES

_MARKUP = re.compile(rb"(?:\xef\xbb\xbf)?\s*<")


def detect(file: File) -> str:
    """The name of a format, a plug-in, or a kind of file that is refused."""
    found = signatures.identify(file.data)
    if found in FORMATS and FORMATS[found].binary:
        return found
    if found in formats.REFUSED:
        # A plug-in's format may be built on ZIP or on another container that is refused by itself.
        labelled = map(formats.named, _labels(file.format, file.filename, file.content_type))
        return next((name for name in labelled if name and name not in FORMATS), found)
    name = _labelled(file.format, file.filename, file.content_type)
    if found == "html" and not _outranks_markup(name, file.format):
        return "html"
    if name == "xls":
        # Web applications export tables as HTML or delimited text under Excel's extension and media type.
        return "html" if _MARKUP.match(file.data) else "csv"
    if _is_binary(name):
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


def _outranks_markup(name: str | None, format: str | None) -> bool:
    """A page's opening tag is a weak signature: source files have it too, and a sender may want the tags kept."""
    if name is None or _is_binary(name):
        return False
    return bool(format) or name in ("code", "markdown") or name not in FORMATS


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
    return name in FORMATS and FORMATS[name].binary
