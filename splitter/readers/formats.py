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
}

# Kinds of file that are recognised only to be refused, unless a plug-in reads them.
REFUSED = {
    "doc": "a legacy Word document (DOC): save it as DOCX",
    "ppt": "a legacy PowerPoint presentation (PPT): save it as PPTX",
    "xlsb": "a binary Excel workbook (XLSB): save it as XLSX",
    "spreadsheetml": "an Excel 2003 XML spreadsheet: save it as XLSX",
    "rtf": "in Rich Text Format (RTF): save it as DOCX",
    "odt": "an OpenDocument text (ODT): save it as DOCX",
    "odp": "an OpenDocument presentation (ODP): save it as PPTX",
    "msg": "an Outlook message (MSG): save it as HTML or text, and send its attachments one by one",
    "ole": "in a legacy Office format: save it as DOCX, XLSX, PPTX or PDF",
    "archive": "an archive: unpack it, and send each document by itself",
}

_BY_LABEL = {label: name for name, entry in FORMATS.items() for label in (name, *entry.labels.split())}


def named(label: str) -> str | None:
    """The format with this name, extension or media type. Plug-ins are looked for only if none is built in."""
    return _BY_LABEL.get(label) or (label if label in plugins.installed() else None)


@cache
def reader(name: str) -> Callable[[File], Document]:
    if name in FORMATS:
        read: Callable[[File], Document] = importlib.import_module(f"splitter.readers.{FORMATS[name].module}").read
        return read
    if name in plugins.installed():
        return plugins.load(name)
    raise SplitError("unsupported_format", f"the file is {REFUSED[name]}")
