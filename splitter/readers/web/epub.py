"""E-books: their chapters, in the order of the spine."""

import posixpath
from urllib.parse import unquote

from splitter.document.builder import Builder
from splitter.document.model import Document
from splitter.readers.archive import Archive, damaged, encrypted, naming_damage
from splitter.readers.decoding import decode
from splitter.readers.file import File
from splitter.readers.web import html

_ENCRYPTION = "META-INF/encryption.xml"


def read(file: File) -> Document:
    builder = Builder("epub")
    with naming_damage():
        archive = Archive(file)
        chapters = _chapters(archive)
        if not _encrypted_parts(archive).isdisjoint(chapters):  # many free books encrypt only their fonts
            raise encrypted()
        for done, name in enumerate(chapters, 1):
            markup, _ = decode(File(archive.read(name), encoding=file.encoding))
            builder.extend(html.parse(markup))
            file.progress(done / len(chapters))
    return builder.build()


def _chapters(archive: Archive) -> list[str]:
    root = archive.parse("META-INF/container.xml").find(".//{*}rootfile")
    if root is None:
        raise damaged("it names no package file")
    path = root.get("full-path", "")
    package = archive.parse(path)
    items = {item.get("id"): item for item in package.iterfind("{*}manifest/{*}item")}
    spine = dict.fromkeys(items[entry.get("idref")] for entry in package.iterfind("{*}spine/{*}itemref"))
    return [
        posixpath.normpath(posixpath.join(posixpath.dirname(path), unquote(item.get("href", "").partition("#")[0])))
        for item in spine
        if "ml" in item.get("media-type", "html")  # HTML, XHTML or SVG, and no picture
    ]


def _encrypted_parts(archive: Archive) -> set[str]:
    references = archive.parse(_ENCRYPTION).iterfind(".//{*}CipherReference") if _ENCRYPTION in archive else ()
    return {unquote(reference.get("URI", "")) for reference in references}
