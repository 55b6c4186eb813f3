"""ZIP archives of documents. Nothing is unpacked to disk."""

import io
import re
import stat
import struct
import zipfile
import zlib
from contextlib import suppress
from dataclasses import replace
from functools import partial

from splitter import readers
from splitter.document.errors import SplitError
from splitter.document.limits import Budget
from splitter.document.model import Document
from splitter.readers.archive import ENCRYPTED, UTF_8_NAME, encrypted, naming_damage
from splitter.readers.file import File
from splitter.readers.members import Bundle, Member

Entries = list[tuple[str, zipfile.ZipInfo]]  # each after its path

_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA)
_CODE_PAGES = ["gb18030", "big5hkscs", "cp932", "cp949", "cp850", "cp866"]  # in which Windows writes names
_HIDDEN = ("__macosx", "thumbs.db", "desktop.ini")
_RARE = re.compile("[\x80-\x9f\xbc-\xbe\u0180-\u02ff\u03cf-\u03ff\u0500-\u058f]")  # controls, fractions, rare letters
_UNSURE = 0.05  # below this, chardet takes a short Chinese name for Korean or Big5
_UNICODE_PATH = b"up"  # the tag of an extra field


def read(file: File) -> Document:
    bundle = Bundle("zip", file)
    archive, entries = _open(file.data)
    _weigh(archive, entries, Budget(file.max_bytes), level=1)
    members = [Member(name, partial(_read_member, archive, entry), entry.file_size) for name, entry in entries]
    bundle.add_members(members, level=1)
    return bundle.build()


def _open(data: bytes) -> tuple[zipfile.ZipFile, Entries]:
    with naming_damage():
        archive = zipfile.ZipFile(io.BytesIO(data))
    return archive, [
        (name, entry)
        for name, entry in zip(_names(archive.infolist()), archive.infolist(), strict=True)
        if not (name.endswith("/") or stat.S_ISLNK(entry.external_attr >> 16) or _is_hidden(name))
    ]


def _weigh(archive: zipfile.ZipFile, entries: Entries, budget: Budget, level: int) -> None:
    """Refuse archives in archives by their listings, before any time is spent on their documents."""
    budget.reach(level)
    budget.spend(sum(entry.file_size for _, entry in entries), len(entries))
    for name, entry in entries:
        if name.lower().endswith(".zip"):
            with suppress(SplitError):  # a member's own fault is told when it is read
                _weigh(*_open(_unpack(archive, entry)), budget, level + 1)
            budget.check()


def _read_member(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, file: File) -> Document:
    return readers.read(replace(file, data=_unpack(archive, entry)))


def _unpack(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    if entry.flag_bits & ENCRYPTED:
        raise encrypted()
    if entry.compress_type not in _METHODS:
        raise SplitError("unsupported_format", "the file is packed by a rare method: pack it again with Deflate")
    with naming_damage(), archive.open(entry) as member:
        return member.read(entry.file_size)  # with no size, a false one would not bound what is unpacked


def _is_hidden(path: str) -> bool:
    names = [name for name in path.lower().split("/") if name not in (".", "..")]
    return any(name.startswith((".", "~$")) or name in _HIDDEN for name in names)


def _names(entries: list[zipfile.ZipInfo]) -> list[str]:
    """An archive does not say which code page its names have. One name is too short to show it, so all are asked."""
    names = [_unicode_name(entry) or entry.filename.encode("cp437") for entry in entries]
    encoding = _code_page(b"\n".join(name for name in names if isinstance(name, bytes)))
    decoded = (name if isinstance(name, str) else name.decode(encoding, "replace") for name in names)
    return [name.replace("\\", "/").removeprefix("./").lstrip("/") for name in decoded]


def _unicode_name(entry: zipfile.ZipInfo) -> str | None:
    """WinRAR and 7-Zip add one to a name in a code page, after a checksum of that name."""
    if entry.flag_bits & UTF_8_NAME or entry.filename.isascii():
        return entry.filename
    checksum = struct.pack("<BI", 1, zlib.crc32(entry.filename.encode("cp437")))
    before, _, after = entry.extra.partition(checksum)
    if before[-4:-2] != _UNICODE_PATH:
        return None
    return after[: int.from_bytes(before[-2:], "little") - len(checksum)].decode(errors="replace")


def _code_page(names: bytes) -> str:
    """Short GBK names can be valid UTF-8, but then give rare characters, all of two bytes: 目录 reads as Ŀ¼."""
    with suppress(UnicodeError):
        if not _RARE.search(text := names.decode()) or max(text) >= "\u0800":
            return "utf-8"
    import chardet

    guesses = chardet.detect_all(names, ignore_threshold=True, include_encodings=_CODE_PAGES, no_match_encoding="cp850")
    if guesses[0]["confidence"] < _UNSURE and "\ufffd" not in names.decode("gb2312", "replace"):
        return "gb18030"
    return guesses[0]["encoding"] or "cp850"
