"""The ZIP archives of XML that DOCX, PPTX, XLSX, ODS, EPUB and OFD files are."""

import io
import lzma
import re
import struct
import zipfile
import zlib
from collections.abc import Container, Iterator
from contextlib import contextmanager, suppress
from xml.etree.ElementTree import Element, ParseError, TreeBuilder, XMLParser

from splitter.document import limits
from splitter.document.errors import SplitError
from splitter.readers.file import File

Ancestors = tuple[Element, ...]

_BLOCK = 2**13  # small enough that the elements of one block die young, which spares the garbage collector
ENCRYPTED, UTF_8_NAME = 0x1, 0x800  # a member's flag bits
_STRICT_NAMESPACE = re.compile(rb"http://purl\.oclc\.org/ooxml/(\w+)/")
# What the ZIP and XML libraries raise, and what a missing part or a malformed attribute does.
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    struct.error,
    EOFError,
    OSError,
    NotImplementedError,
    ParseError,
    ValueError,
    LookupError,
    ArithmeticError,
)


def damaged(cause: object) -> SplitError:
    message = f"the file is damaged or cut short ({str(cause)[:200]}): upload it again, or open it and save a new copy"
    return SplitError("unreadable", message)


def encrypted() -> SplitError:
    return SplitError("encrypted", "the file is protected by a password or by DRM: send a copy without the protection")


@contextmanager
def naming_damage() -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise damaged(error) from error


class Archive:
    """Use it inside `naming_damage`. Members' names match in any case, as they do in Office."""

    def __init__(self, file: File) -> None:
        self._zip = zipfile.ZipFile(io.BytesIO(file.data))
        self._budget = file.budget or limits.Budget(file.max_bytes)
        self._unpacked = 0
        self._progress = file.progress
        members = self._zip.infolist()
        self._members = {_name(member).replace("\\", "/").lstrip("/").lower(): member for member in members}
        # The declared sizes can be trusted: `zipfile` gives no byte beyond them.
        self._size = sum(member.file_size for member in members)
        if len(members) > limits.MAX_MEMBERS:
            raise limits.too_large(f"the file holds {len(members):,} parts", limits.MAX_MEMBERS)
        if self._size > limits.UNPACK_FACTOR * file.max_bytes:
            self._budget.spend(self._size)  # which fails, for any mail or archive around it too
        if any(member.flag_bits & ENCRYPTED for member in members):
            raise encrypted()
        self._strict = "_rels/.rels" in self and bool(_STRICT_NAMESPACE.search(self.read("_rels/.rels")))

    def __contains__(self, name: str) -> bool:
        return name.lower() in self._members

    def __iter__(self) -> Iterator[str]:
        """The members' names, in their own case."""
        return map(_name, self._members.values())

    def size(self, name: str) -> int:
        return self._member(name).file_size

    def read(self, name: str) -> bytes:
        self._charge(name)
        return b"".join(self.blocks(name))

    def blocks(self, name: str) -> Iterator[bytes]:
        """A member's bytes, a block at a time. They are not counted as unpacked."""
        with self._zip.open(self._member(name)) as member:
            while block := member.read(_BLOCK):
                yield block

    def mentions(self, name: str, *words: bytes) -> bool:
        """Whether a member's bytes hold any of these, which is far quicker to learn than by parsing it."""
        tail = b""
        for block in self.blocks(name):
            block = tail + block
            if any(word in block for word in words):
                return True
            tail = block[-max(map(len, words)) :]
        return False

    def parse(self, name: str) -> Element:
        """A whole XML part, which is safe to walk by recursion."""
        parser = XMLParser()
        parser.feed(b"".join(self._xml_blocks(name)))
        root: Element = parser.close()
        limits.check_nesting(root)
        return root

    def stream(self, name: str, tags: Container[str]) -> Iterator[tuple[Ancestors, Element]]:
        """The outermost elements with these tags, each forgotten once it is handed over.

        Unlike `iterparse`, this runs no Python for the elements inside them, which halves the time of a long sheet.
        """
        builder = TreeBuilder()
        holder = builder.start("holder", {})
        parser = XMLParser(target=builder)
        for block in _paced(self._xml_blocks(name), holder):
            parser.feed(block)
            yield from _take((holder,), tags, closed=False)
        parser.close()
        yield from _take((holder,), tags, closed=True)

    def _xml_blocks(self, name: str) -> Iterator[bytes]:
        if self._strict:  # Strict Open XML is the usual kind under other namespaces
            yield _STRICT_NAMESPACE.sub(rb"http://schemas.openxmlformats.org/\1/2006/", self.read(name))
            return
        done = self._unpacked
        self._charge(name)
        for block in self.blocks(name):
            yield block
            done += len(block)
            self._progress(min(done / self._size, 1))

    def _charge(self, name: str) -> None:
        """Count a member as unpacked once more: a small file can name one large part many times."""
        self._unpacked += self.size(name)
        self._budget.spend(self.size(name))

    def _member(self, name: str) -> zipfile.ZipInfo:
        if name not in self:
            raise damaged(f"its part {name} is missing")
        return self._members[name.lower()]


def _name(member: zipfile.ZipInfo) -> str:
    """Info-ZIP and macOS write names in UTF-8 without saying so, and `zipfile` then reads them as code page 437."""
    if not member.flag_bits & UTF_8_NAME:
        with suppress(UnicodeError):
            return member.filename.encode("cp437").decode()
    return member.filename


def _paced(blocks: Iterator[bytes], tree: Element) -> Iterator[bytes]:
    """The blocks, joined into ever larger ones while the tree that they feed gains no element.

    Expat before 2.6 starts an unfinished tag or comment afresh with each block, which takes quadratic time.
    """
    held = bytearray()
    stalled, newest = 0, tree  # `stalled` counts the bytes fed since the newest element began
    for block in blocks:
        held += block
        if len(held) >= stalled // 4:
            yield bytes(held)
            before, newest = newest, _newest(tree)
            stalled = stalled + len(held) if newest is before else 0
            held.clear()
    yield bytes(held)


def _newest(element: Element) -> Element:
    for _ in range(2 * limits.MAX_DEPTH):  # the limit holds above a streamed element, and again inside it
        if not len(element):
            return element
        element = element[-1]
    raise limits.too_deep()


def _take(ancestors: Ancestors, tags: Container[str], closed: bool) -> Iterator[tuple[Ancestors, Element]]:
    """Remove the finished children of the last ancestor. Until it is closed, its last child may still grow."""
    limits.check_depth(len(ancestors))
    parent = ancestors[-1]
    finished = len(parent) if closed else max(len(parent) - 1, 0)
    for index, child in enumerate(parent):
        if child.tag not in tags:
            yield from _take((*ancestors, child), tags, closed=index < finished)
        elif index < finished:
            yield ancestors, child
    del parent[:finished]
