"""Mail as it is sent, in MIME."""

import binascii
import codecs
import email
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from email import errors
from email.header import decode_header
from email.message import Message
from email.policy import Compat32
from email.utils import unquote

from splitter.document import limits
from splitter.document.builder import one_line
from splitter.document.errors import SplitError
from splitter.document.model import Document, Notice
from splitter.readers.archive import encrypted
from splitter.readers.decoding import decode
from splitter.readers.file import File
from splitter.readers.mail import layout, text
from splitter.readers.members import stored

_BODIES = ("text/plain", "text/html")
_SIGNATURE = re.compile(r"application/(?:x-)?(?:pkcs7|pgp)-signature|application/applefile")
_ENCODED_WORDS = re.compile(r"(=\?[^?\s]+\?[bq]\?[^?]*\?=(?:\s*=\?[^?\s]+\?[bq]\?[^?]*\?=)*)", re.IGNORECASE)
_SOFT_BREAK = re.compile(r"(?<!^--) \n(?!\n|>|\Z)", re.MULTILINE)
_UP_TO_CONTENT_HEADER = re.compile(rb"(?:[^\r\n].*\n){1,2000}(?=content-[\w-]+:)", re.IGNORECASE)
_UNFOLDED = re.compile(rb"^(?![ \t]|From |[!-9;-~]+:|\Z)", re.MULTILINE)
_UUENCODED = re.compile(r"^begin [0-7]{3,4} (.+)\n((?:[ -`]{0,62}\n)+)end$\n?", re.MULTILINE)
_ENVELOPED = bytes.fromhex("2a864886f70d010703")  # what S/MIME calls content that is encrypted
# The formats of attachments whose names, which are often subjects, say nothing of them.
_FORMATS = {"message/rfc822": "eml", "message/global": "eml", "text/rfc822-headers": "text"}
_CUT_OFF = (errors.CloseBoundaryNotFoundDefect, errors.InvalidBase64LengthDefect)


class _Part(Message):
    def get_content_type(self) -> str:
        """The parser would take the report in a returned mail for headers, with no text."""
        return "text/plain" if (kind := super().get_content_type()) == "message/delivery-status" else kind

    def get_content_maintype(self) -> str:
        """The parser then leaves an attached mail as bytes, which are read like any other attachment."""
        return "application" if (main := super().get_content_maintype()) == "message" else main


class _RawHeaders(Compat32):
    """The newer policy is several times slower, and replaces the GBK characters in a header labelled gb2312."""

    def header_fetch_parse(self, name: str, value: str) -> str:
        if name.lower() == "content-transfer-encoding":  # with so much as a space, the part would not be decoded
            return value.partition(";")[0].strip(' \t\r\n"').lower()
        return value


def read(file: File) -> Document:
    file = as_sent(file)
    return layout.document(parse(file.data, file.encoding), "eml", file)


def as_sent(file: File) -> File:
    """Undo what an editor does on saving: a byte-order mark, UTF-16, or an old Mac's line ends."""
    if file.data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return replace(file, data=decode(file)[0].encode(errors="replace"), encoding="utf-8")
    data = file.data.removeprefix(codecs.BOM_UTF8).lstrip()
    return replace(file, data=data if b"\n" in data else data.replace(b"\r", b"\n"))


def parse(data: bytes, encoding: str | None = None) -> layout.Mail:
    try:
        message = email.message_from_bytes(_folded(data), _Part, policy=_RawHeaders())
        mail = _Reader(message, encoding).mail
    except RecursionError:
        raise limits.too_deep() from None
    if any(isinstance(defect, _CUT_OFF) for part in message.walk() for defect in part.defects):
        warning = Notice(code="content_left_out", message="the mail is cut off before its end")
        mail.body.append(Document("", "text", warnings=[warning]))
    return mail


def is_encrypted(smime: bytes) -> bool:
    return _ENVELOPED in smime[:32]


def _folded(data: bytes) -> bytes:
    """Indent the lines that a header wraps onto. The parser would take one for the body, and give that in base64."""
    head = _UP_TO_CONTENT_HEADER.match(data)
    if not head or not _UNFOLDED.search(head[0]):
        return data
    return _UNFOLDED.sub(b" ", head[0]) + data[head.end() :]


class _Reader:
    def __init__(self, message: Message, encoding: str | None) -> None:
        self._encoding = encoding
        # Headers in raw bytes have no label, and are in the body's encoding.
        self._charset = encoding or next(filter(None, message.get_charsets()), None)
        headers = {name: self._header(", ".join(message.get_all(name, []))) for name in layout.HEADERS}
        self.mail = layout.Mail(self._header(message.get("Subject", "")), headers)
        self.mail.body += self._walk(message)

    def _walk(self, part: Message, is_related: bool = False) -> Iterator[Document]:
        """The bodies in a part. What else it holds is added to the mail."""
        kind = part.get_content_type()
        if _is_sealed(part):
            raise encrypted()
        if part.is_multipart():
            children = [child for child in part.get_payload() if isinstance(child, Message)]
            if kind == "multipart/alternative":
                children = [child for child in children if not _is_rare_body(child)] or children
            bodies = [[*self._walk(child, kind == "multipart/related")] for child in children]
            if kind == "multipart/alternative":  # the last is the richest
                bodies = [body for body in bodies if any(each.text.strip() for each in body)][-1:]
            yield from (each for body in bodies for each in body)
        elif kind.startswith("multipart/"):
            raise SplitError("unreadable", "the mail is cut off, or its parts have no boundary: export it again")
        elif kind in _BODIES and not self._name(part) and part.get_content_disposition() != "attachment":
            yield self._body(part)
        elif not _SIGNATURE.fullmatch(kind):
            self._attach(part, is_related)

    def _body(self, part: Message) -> Document:
        is_encoded = part.get("Content-Transfer-Encoding", "") in ("base64", "quoted-printable")
        label = part.get_content_charset()
        charset = (label or self._encoding) if is_encoded else (self._encoding or label)
        body = text.body(_content(part), charset, is_html=part.get_content_subtype() == "html")
        if part.get_content_subtype() == "html":
            return body
        if body.text.startswith("-----BEGIN PGP MESSAGE-----"):
            raise encrypted()
        body.text = _UUENCODED.sub(self._detach, body.text)
        if str(part.get_param("format")).lower() == "flowed":
            body.text = _SOFT_BREAK.sub("" if str(part.get_param("delsp")).lower() == "yes" else " ", body.text)
        return body

    def _detach(self, uuencoded: re.Match[str]) -> str:
        """Programs that know no MIME put their attachments into the body."""
        name, lines = uuencoded.groups()
        try:
            data = b"".join(map(binascii.a2b_uu, filter(None, lines.split("\n"))))
        except binascii.Error:
            return uuencoded[0]
        self.mail.attachments.append(stored(name, data))
        return ""

    def _attach(self, part: Message, is_related: bool) -> None:
        name = self._name(part) or f"attachment {len(self.mail.attachments) + 1}"
        is_shown = is_related or ("Content-ID" in part and part.get_content_disposition() != "attachment")
        if is_shown and part.get_content_maintype() == "image":
            self.mail.pictures.append(_content(part))
        else:
            kind = part.get_content_type()
            self.mail.attachments.append(stored(name, _content(part), part.get("Content-Type"), _FORMATS.get(kind)))

    def _name(self, part: Message) -> str:
        name = part.get_param("filename", header="Content-Disposition") or part.get_param("name") or ""
        if isinstance(name, str):
            return one_line(self._header(name))
        charset, _, value = name
        return one_line(text.header(unquote(value).encode("latin-1", "surrogateescape"), charset or self._charset))

    def _header(self, value: str) -> str:
        pieces = _ENCODED_WORDS.split(re.sub(r"\r?\n[ \t]*", " ", value))
        return "".join(self._words(piece) if index % 2 else self._raw(piece) for index, piece in enumerate(pieces))

    def _words(self, encoded: str) -> str:
        """A character may be divided between two words, so those of one charset are decoded together."""
        with suppress(errors.HeaderParseError, UnicodeError):
            return "".join(text.header(data, charset) for data, charset in decode_header(encoded))
        return self._raw(encoded)

    def _raw(self, value: str) -> str:
        data = value.encode("ascii", "surrogateescape")
        try:
            return text.header(data, self._charset) if b"\x1b" in data else data.decode()
        except UnicodeError:
            return text.header(data, self._charset)


def _is_sealed(part: Message) -> bool:
    kind = part.get_content_type()
    if kind.endswith("pkcs7-mime"):
        return part.get_param("smime-type") == "enveloped-data" or is_encrypted(_content(part))
    return kind == "multipart/encrypted"


def _is_rare_body(part: Message) -> bool:
    """The body once more, as enriched text or for a watch. An invitation is not: it alone may have the time."""
    return part.get_content_maintype() == "text" and part.get_content_type() not in (*_BODIES, "text/calendar")


def _content(part: Message) -> bytes:
    content = part.get_payload(decode=True)
    return content if isinstance(content, bytes) else b""
