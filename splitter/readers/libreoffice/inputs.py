"""Check a file before LibreOffice sees it, which names no cause for a failure and reads half a file in silence."""

import io
import posixpath
import xml.sax
import zipfile
from typing import IO
from xml.sax.saxutils import XMLGenerator
from xml.sax.xmlreader import AttributesImpl

from olefile import OleFileIO

from splitter.readers.archive import Archive, damaged, encrypted, naming_damage
from splitter.readers.file import File

_DOC_IS_ENCRYPTED = 0x0100  # in the flags at byte 10 of its main stream
_PPT_IS_ENCRYPTED = b"\xdf\xc4\xd1\xf3"  # at byte 12 of the stream "Current User"
_MANIFEST = "META-INF/manifest.xml"


def prepared(file: File, format: str) -> bytes:
    with naming_damage():
        if format in ("odt", "odp"):
            return _without_links(Archive(file))
        if format == "rtf":  # after a byte-order mark or a blank line, it would be taken for plain text
            return file.data[file.data.index(b"{") :]
        if format == "xlsb":
            Archive(file)  # which checks its size
        elif format in ("doc", "ppt"):
            _check_ole(file.data)
    return file.data


def _check_ole(data: bytes) -> None:
    ole = OleFileIO(io.BytesIO(data))
    heads = {}
    for name in ("WordDocument", "0Table", "1Table", "PowerPoint Document", "Current User"):
        if ole.exists(name):
            content = ole.openstream(name).read()
            if len(content) < ole.get_size(name):
                raise damaged(f"its stream {name} ends early")
            heads[name] = content[:16]
    flags = int.from_bytes(heads.get("WordDocument", b"")[10:12], "little")
    if flags & _DOC_IS_ENCRYPTED or heads.get("Current User", b"")[12:] == _PPT_IS_ENCRYPTED:
        raise encrypted()


def _without_links(archive: Archive) -> bytes:
    """A copy of an OpenDocument file. LibreOffice would put the files that it links to into the result."""
    if _MANIFEST in archive and archive.mentions(_MANIFEST, b"encryption-data"):
        raise encrypted()
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as copy:
        for name in archive:
            with copy.open(name, "w") as member:
                if name.lower().endswith(("content.xml", "styles.xml")) and archive.size(name):
                    _Unlinker(member, archive).copy(name)
                else:
                    member.write(archive.read(name))
    return buffer.getvalue()


class _Unlinker(XMLGenerator):
    """Writes an XML part again, with only those links that lead to other parts."""

    def __init__(self, output: IO[bytes], archive: Archive) -> None:
        super().__init__(output, "utf-8")
        self._archive = archive
        self._inside = {path for name in archive for path in (name, posixpath.dirname(name)) if ".." not in path}

    def copy(self, name: str) -> None:
        try:
            xml.sax.parseString(self._archive.read(name), self)
        except xml.sax.SAXParseException as error:
            raise damaged(error.getMessage()) from error

    def startElement(self, name: str, attrs: AttributesImpl) -> None:
        kept = {key: value for key, value in attrs.items() if not key.endswith("href") or self._is_inside(value)}
        super().startElement(name, AttributesImpl(kept))

    def _is_inside(self, link: str) -> bool:
        return ":" not in link and link.removeprefix("./").rstrip("/") in self._inside
