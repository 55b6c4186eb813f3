"""The registry: the names that each format goes by, and the function that reads it."""

import importlib
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from splitter.document.errors import SplitError
from splitter.document.model import Document
from splitter.readers import plugins
from splitter.readers.file import File
from splitter.readers.text.languages import LANGUAGES

_OFFICE = "application/vnd.openxmlformats-officedocument"


class Format(NamedTuple):
    module: str  # under `splitter.readers`; its `read` takes a `File`
    labels: str  # file extensions and media types, besides the format's own name
    binary: bool = False  # its files have a signature, so one without it is damaged


FORMATS = {
    "text": Format("text.plain", "txt plain log rst adoc tex srt vtt text/plain application/octet-stream"),
    "markdown": Format("text.markdown", "md mdx mkd mdown text/markdown text/x-markdown"),
    "code": Format("text.code", " ".join(LANGUAGES)),
    "json": Format("text.json", "jsonl ndjson application/json text/json application/jsonl application/x-ndjson"),
    "csv": Format("sheets.csv", "tsv tab psv text/csv application/csv text/tab-separated-values"),
    "html": Format("web.html", "htm xhtml shtml text/html application/xhtml+xml"),
    "mhtml": Format("web.mhtml", "mht multipart/related", binary=True),
    "pdf": Format("pdf", "application/pdf", binary=True),
    "ofd": Format("ofd", "application/ofd", binary=True),
    "docx": Format("office.docx", f"docm dotx dotm {_OFFICE}.wordprocessingml.document", binary=True),
    "pptx": Format("office.pptx", f"pptm ppsx potx {_OFFICE}.presentationml.presentation", binary=True),
    "xlsx": Format("sheets.xlsx", f"xlsm xltx xltm {_OFFICE}.spreadsheetml.sheet", binary=True),
    "xls": Format("sheets.xls", "xlt application/vnd.ms-excel", binary=True),
    "ods": Format("sheets.ods", "ots application/vnd.oasis.opendocument.spreadsheet", binary=True),
    "epub": Format("web.epub", "application/epub+zip", binary=True),
    "image": Format("image", "png jpg jpeg gif tif tiff bmp webp heic avif image/png image/jpeg", binary=True),
    "doc": Format("libreoffice", "dot application/msword", binary=True),
    "rtf": Format("libreoffice", "application/rtf text/rtf", binary=True),
    "odt": Format("libreoffice", "ott application/vnd.oasis.opendocument.text", binary=True),
    "ppt": Format("libreoffice", "pps application/vnd.ms-powerpoint", binary=True),
    "odp": Format("libreoffice", "otp application/vnd.oasis.opendocument.presentation", binary=True),
    "xlsb": Format("libreoffice", "", binary=True),
    "eml": Format("mail.eml", "message/rfc822 message/global"),
    "mbox": Format("mail.mbox", "application/mbox"),
    "msg": Format("mail.msg", "application/vnd.ms-outlook", binary=True),
    "zip": Format("zip", "application/zip application/x-zip-compressed", binary=True),
}

# The first release left these to plug-ins, which therefore still come first.
REPLACEABLE = {"doc", "rtf", "odt", "ppt", "odp", "xlsb", "ofd", "eml", "mbox", "msg", "zip"}

# Kinds of file that are recognised only to be refused, unless a plug-in reads them.
REFUSED = {
    "spreadsheetml": "an Excel 2003 XML spreadsheet: save it as XLSX",
    "wordml": "a Word XML document: open it in Word, and save it as DOCX",
    "ole": "in a legacy Office format: save it as DOCX, XLSX, PPTX or PDF",
    "package": "a document of a kind that Splitter does not read, such as a drawing: save it as PDF",
    "archive": "an archive of another kind than ZIP: unpack it, and send its documents singly or as a ZIP",
}

_BY_LABEL = {label: name for name, entry in FORMATS.items() for label in (name, *entry.labels.split())}


def named(label: str) -> str | None:
    """The format or plug-in with this name, extension or media type."""
    return label if is_plugin(label) else _BY_LABEL.get(label)


def is_plugin(label: str) -> bool:
    """Plug-ins are looked for only if one could have the label."""
    return (label not in _BY_LABEL or _BY_LABEL[label] in REPLACEABLE) and label in plugins.installed()


@cache
def reader(name: str) -> Callable[[File], Document]:
    if is_plugin(name):
        return plugins.load(name)
    if name in REFUSED:
        raise SplitError("unsupported_format", f"the file is {REFUSED[name]}")
    read: Callable[[File], Document] = importlib.import_module(f"splitter.readers.{FORMATS[name].module}").read
    return read
