"""E-books: their chapters, in the order of the spine."""

import posixpath
import re
from functools import cache
from html import escape
from typing import NamedTuple
from urllib.parse import unquote

from splitter.document.model import Document
from splitter.readers.archive import Archive, damaged, encrypted, naming_damage
from splitter.readers.decoding import decode
from splitter.readers.file import File
from splitter.readers.web import html

_ENCRYPTION = "META-INF/encryption.xml"
# HTML takes XML's CDATA for a comment, and has none in scripts and styles. Those are matched only to be passed over.
_CDATA = re.compile(
    r"<!\[CDATA\[(.*?)(?:]]>|\Z)|<!--.*?(?:-->|\Z)|<(script|style)\b[^<>]*(?<!/)>.*?(?:</\2|\Z)", re.DOTALL
)
_STYLE_SHEET = re.compile(r"""<link\b[^<>]*?href=["']([^"'<>]+\.css)["']""", re.IGNORECASE)


class _Chapter(NamedTuple):
    link: str  # as the package file has it
    name: str  # in the archive


def read(file: File) -> Document:
    pages = html.Pages("epub", file.locations)
    with naming_damage():
        archive = Archive(file)
        chapters = _chapters(archive)
        if not _encrypted_parts(archive).isdisjoint(name for _, name in chapters):  # many free books encrypt only fonts
            raise encrypted()
        style_sheet = cache(lambda name: archive.read(name).decode(errors="replace") if name in archive else "")
        for done, (link, name) in enumerate(chapters, 1):
            markup, _ = decode(File(archive.read(name), encoding=file.encoding))
            sheets = dict.fromkeys(_resolved(name, target) for target in _STYLE_SHEET.findall(markup))
            pages.add(_without_cdata(markup), f"{link}#", "".join(map(style_sheet, sheets)))
            file.progress(done / len(chapters))
    return pages.build()


def _chapters(archive: Archive) -> list[_Chapter]:
    root = archive.parse("META-INF/container.xml").find(".//{*}rootfile")
    if root is None:
        raise damaged("it names no package file")
    path = root.get("full-path", "")
    package = archive.parse(path)
    items = {item.get("id"): item for item in package.iterfind("{*}manifest/{*}item")}
    spine = dict.fromkeys(items[entry.get("idref")] for entry in package.iterfind("{*}spine/{*}itemref"))
    texts = (item for item in spine if "ml" in item.get("media-type", "html"))  # HTML, XHTML or SVG, and no picture
    links = (item.get("href", "").partition("#")[0] for item in texts)
    return [_Chapter(unquote(link), _resolved(path, link)) for link in links]


def _resolved(base: str, link: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(base), unquote(link)))


def _without_cdata(markup: str) -> str:
    if "<![CDATA[" not in markup:
        return markup
    return _CDATA.sub(lambda found: found[0] if found[1] is None else escape(found[1]), markup)


def _encrypted_parts(archive: Archive) -> set[str]:
    references = archive.parse(_ENCRYPTION).iterfind(".//{*}CipherReference") if _ENCRYPTION in archive else ()
    return {unquote(reference.get("URI", "")) for reference in references}
