"""What a file's own bytes say that it is."""

import re

_HEAD = 1024  # PDF viewers take a header anywhere in this many bytes
_TAIL = 2048
_MAIL_HEAD = 2**16  # servers put their own headers before the sender's

# Each is long enough that no text starts with it by chance: "BM" alone also starts a CSV of "BMI,height".
_SIGNATURES = {
    "pdf": rb"(?:\xef\xbb\xbf)?[\s\0]*%PDF-\d",
    "zip": rb"PK(?:\x03\x04|\x05\x06|\x07\x08)",
    "ole": rb"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1",
    "xls": rb"\x09[\0\x02\x04\x08][\x04\x06\x08\x10]\0..(?:[\x05\x10\x40]\0|\0\x01)",  # bare, as up to Excel 4
    "image": rb"\x89PNG\r\n|\xff\xd8\xff|GIF8[79]a.{0,7}[\0-\x08]|II[*+]\0|MM\0[*+]|BM.{4}\0{4}.{4}.\0\0\0|RIFF.{4}WEBP"
    rb"|\0\0\0.ftyp(?:hei[cx]|mif1|avif)|\0\0\0\x0cjP  ",
    "archive": rb"\x1f\x8b\x08|7z\xbc\xaf\x27\x1c|Rar!\x1a\x07|BZh\d1AY&SY|\xfd7zXZ\0|\x28\xb5\x2f\xfd"
    rb"|.{257}ustar[\0 ][0 ]",
    "rtf": rb"(?:\xef\xbb\xbf)?\s*\{\\rtf",
    "mhtml": rb"(?i:(?:[\w-]+:[^\n]*\n(?:[ \t][^\n]*\n)*)*?content-type: *multipart/related)",
    "spreadsheetml": rb"(?:\xef\xbb\xbf)?\s*<\?xml.*<Workbook[^>]+urn:schemas-microsoft-com:office:spreadsheet",
}
_SIGNATURE = re.compile(b"|".join(b"(?P<%b>%b)" % (name.encode(), rule) for name, rule in _SIGNATURES.items()), re.S)
_LATE_PDF = re.compile(rb"%PDF-\d\.\d")
_PDF_END = re.compile(rb"startxref\s+\d+\s+%%EOF[\s\0]*\Z")
_HTML = re.compile(
    rb"[\xef\xbb\xbf\xff\xfe\s]*(?:(?><\?xml[^>]*>|<!--.*?-->)\s*)*<(?:!doctype\s+html|html)[\s>]", re.I | re.S
)
# A patch from git opens like a mailbox, but always with the same date.
_HEADERS = re.compile(
    rb"(?:\xef\xbb\xbf)?(?P<mailbox>From (?!\w+ Mon Sep 17 00:00:00 2001)\S+ .*\d\d:\d\d.*\n)?"
    rb"(?:[\w.-]++:.*\n(?:[ \t].*\n)*+)++"
)
_SENT = re.compile(rb"^(?:from:.*@|to:|received:)", re.I | re.M)  # unlike a saved web page
_BY_A_PROGRAM = re.compile(rb"^(?:mime-version|message-id|received|content-transfer-encoding):", re.I | re.M)


def identify(data: bytes) -> str | None:
    """The name of a format or of a refused kind; None if the content has no signature."""
    if mail := _identify_mail(data[:_MAIL_HEAD]):
        return mail
    head = data[:_HEAD]
    if match := _SIGNATURE.match(head):
        if match.lastgroup in ("zip", "ole"):
            from splitter.readers import containers  # its libraries are of no use to text

            return containers.identify_zip(data) if match.lastgroup == "zip" else containers.identify_ole(data)
        return match.lastgroup
    if _LATE_PDF.search(head) and _PDF_END.search(data[-_TAIL:]):
        return "pdf"
    return "html" if _HTML.match(head.replace(b"\0", b"")) else None  # without its NULs, UTF-16 markup is ASCII


def _identify_mail(head: bytes) -> str | None:
    """A letter that someone typed, with only such lines as `From:` and `Subject:`, is text."""
    headers = _HEADERS.match(head)
    if not headers or not _SENT.search(headers[0]):
        return None
    if headers["mailbox"]:
        return "mbox"
    return "eml" if _BY_A_PROGRAM.search(headers[0]) else None
