"""Outlook's messages: an OLE file with a stream for each long property, and a folder for each recipient and file."""

import io
import struct
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from functools import partial
from typing import Any

import compressed_rtf
from olefile import OleFileIO

from splitter import readers
from splitter.document.errors import SplitError
from splitter.document.model import Document, Notice
from splitter.readers import pictures
from splitter.readers.archive import damaged, encrypted, naming_damage
from splitter.readers.file import File
from splitter.readers.mail import eml, layout, text
from splitter.readers.members import Member, stored

# The ids of properties, from [MS-OXPROPS].
_SUBJECT, _SENT, _DELIVERED = 0x0037, 0x0039, 0x0E06
_SENDER_NAME, _SENDER_ADDRESSES = 0x0C1A, (0x5D01, 0x0C1F)
_NAME, _ADDRESSES, _RECIPIENT_KIND = 0x3001, (0x39FE, 0x3003), 0x0C15
_PLAIN, _RTF, _HTML = 0x1000, 0x1009, 0x1013
_CODE_PAGE, _INTERNET_CODE_PAGE, _LOCALE = 0x3FFD, 0x3FDE, 0x3FF1
_DATA, _FILE_NAMES, _MEDIA_TYPE, _FLAGS = 0x3701, (0x3707, 0x3704, _NAME), 0x370E, 0x3714

_SHOWN_IN_BODY = 4  # one of an attachment's flags
_RECIPIENTS = {"To": (1, 0x0E04), "Cc": (2, 0x0E03), "Bcc": (3, 0x0E02)}  # a kind, and the property that lists names
_PROPERTIES = "__properties_version1.0"  # the stream of the short ones
_TOP_HEADER, _ATTACHED_HEADER, _ITEM_HEADER = 32, 24, 8  # bytes that it opens with
_EPOCH = datetime(1601, 1, 1, tzinfo=UTC)
_CHARSETS = {20127: "ascii", 20866: "koi8-r", 20936: "gbk", 28591: "latin-1", 51932: "euc-jp", 51949: "euc-kr"}
_CHARSETS |= {50220: "iso-2022-jp", 54936: "gb18030", 65001: "utf-8", 28592: "iso-8859-2", 28605: "iso-8859-15"}
_LOCALES = {0x804: 936, 0x1004: 936, 0x404: 950, 0xC04: 950, 0x1404: 950, 0x411: 932, 0x412: 949, 0x419: 1251}


class _Item:
    """The properties of a message, a recipient or an attachment."""

    def __init__(self, ole: "OleFileIO[str]", folder: Any, path: list[str], header: int, charset: str | None):
        self._ole, self._path, self._entries = ole, path, {entry.name.lower(): entry for entry in folder.kids}
        self.has_properties = _PROPERTIES in self._entries
        table = self._stream(_PROPERTIES)[header:]
        rows = struct.iter_unpack("<HH4xQ", table[: len(table) // 16 * 16])
        self.numbers: dict[int, int] = {id: value if kind == 0x40 else value % 2**32 for kind, id, value in rows}
        self.charset = _charset(_code_page(self.numbers)) or charset

    def binary(self, id: int, kind: int = 0x102) -> bytes:
        return self._stream(f"__substg1.0_{id:04x}{kind:04x}")

    def string(self, *ids: int) -> str:
        """The first of these that has a value."""
        for id in ids:
            if wide := self.binary(id, 0x1F):
                return wide.decode("utf-16-le", "replace").rstrip("\0")
            if narrow := self.binary(id, 0x1E).rstrip(b"\0"):
                return text.header(narrow, self.charset or "latin-1")
        return ""

    def children(self, prefix: str, header: int = _ITEM_HEADER) -> Iterator["_Item"]:
        for name, entry in sorted(self._entries.items()):
            if name.startswith(prefix):
                yield _Item(self._ole, entry, [*self._path, name], header, self.charset)

    def _stream(self, name: str) -> bytes:
        if name not in self._entries:
            return b""
        data: bytes = self._ole.openstream([*self._path, name]).read()
        if len(data) < self._entries[name].size:
            raise damaged("a stream ends early")
        return data


def read(file: File) -> Document:
    with naming_damage():
        ole = OleFileIO(io.BytesIO(file.data))
        message = _Item(ole, ole.root, [], _TOP_HEADER, None)
    return _read_message(message, file)


def _read_message(message: _Item, file: File) -> Document:
    with naming_damage():
        mail = layout.Mail(message.string(_SUBJECT), _headers(message), [_body(message, file)])
        for number, item in enumerate(message.children("__attach_"), 1):
            _attach(mail, item, item.string(*_FILE_NAMES) or f"attachment {number}")
    return layout.document(mail, "msg", file)


def _headers(message: _Item) -> dict[str, str]:
    headers = {"From": _person(message, _SENDER_NAME, _SENDER_ADDRESSES)}
    recipients = list(message.children("__recip_"))
    for name, (kind, names) in _RECIPIENTS.items():
        chosen = (each for each in recipients if each.numbers.get(_RECIPIENT_KIND, 1) & 3 == kind)
        headers[name] = ", ".join(_person(each, _NAME, _ADDRESSES) for each in chosen) or message.string(names)
    if ticks := message.numbers.get(_SENT) or message.numbers.get(_DELIVERED):
        with suppress(OverflowError):
            headers["Date"] = format_datetime(_EPOCH + timedelta(microseconds=ticks // 10))
    return headers


def _person(item: _Item, name_id: int, address_ids: tuple[int, ...]) -> str:
    """Exchange's own addresses, such as `/O=FIRM/CN=ANN`, mean nothing to a reader."""
    name = item.string(name_id)
    address = next((address for address in map(item.string, address_ids) if "@" in address), "")
    return f"{name} <{address}>" if name and address and address not in name else name or address


def _body(message: _Item, file: File) -> Document:
    """HTML keeps its tables. RTF comes last, as it needs LibreOffice."""
    html, charset = message.binary(_HTML), _charset(message.numbers.get(_INTERNET_CODE_PAGE))
    if not html:
        html, charset = message.string(_HTML).encode(), "utf-8"
    if html and (page := text.body(html.rstrip(b"\0"), charset, is_html=True)).text:
        return page
    if (plain := message.string(_PLAIN)).strip() or not (packed := message.binary(_RTF)):
        return replace(text.body(plain.encode(), "utf-8", is_html=False), encoding=None)
    try:
        return readers.read(replace(file, data=_unpacked(packed), filename=None, format=None, locations=False))
    except SplitError as error:
        warning = Notice(code="content_left_out", message=f"the body was left out, because {error.message}")
        return Document("", "rtf", warnings=[warning])


def _unpacked(rtf: bytes) -> bytes:
    try:
        return bytes(compressed_rtf.decompress(rtf))
    except Exception as error:  # it raises nothing more specific
        raise damaged(error) from error


def _attach(mail: layout.Mail, item: _Item, name: str) -> None:
    inner = next(item.children(f"__substg1.0_{_DATA:04x}000d", _ATTACHED_HEADER), None)
    if inner and inner.has_properties:
        mail.attachments.append(Member(name, partial(_read_message, inner)))
    elif inner:
        mail.attachments.append(Member(name, _refuse_object))
    elif item.numbers.get(_FLAGS, 0) & _SHOWN_IN_BODY and pictures.opened(item.binary(_DATA)):
        mail.pictures.append(item.binary(_DATA))
    elif item.string(_MEDIA_TYPE) == "multipart/signed":  # the whole of a signed mail, as it was sent
        signed = eml.parse(item.binary(_DATA))
        mail.body, mail.attachments, mail.pictures = signed.body, signed.attachments, signed.pictures
    elif name.endswith(".rpmsg") or (name == "smime.p7m" and eml.is_encrypted(item.binary(_DATA))):
        raise encrypted()
    else:
        mail.attachments.append(stored(name, item.binary(_DATA), item.string(_MEDIA_TYPE) or None))


def _refuse_object(file: File) -> Document:
    raise SplitError("unsupported_format", "the attachment is an embedded object: attach it as a file")


def _code_page(numbers: dict[int, int]) -> int | None:
    """That of the 8-bit strings. The one that the mail was sent in is the same only if it is one of Windows's own."""
    sent_in = numbers.get(_INTERNET_CODE_PAGE, 0)
    return numbers.get(_CODE_PAGE) or _LOCALES.get(numbers.get(_LOCALE, 0)) or (sent_in if sent_in < 2000 else None)


def _charset(code_page: int | None) -> str | None:
    return _CHARSETS.get(code_page, f"cp{code_page}") if code_page else None
