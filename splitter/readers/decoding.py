"""Bytes to text."""

import codecs
from email.message import Message

from splitter.document.cleaning import clean
from splitter.document.errors import SplitError
from splitter.readers.file import File

# Labels that Python does not know, and what servers and mails mean by some that it does, as browsers read them.
_ALIASES = {"windows-874": "cp874", "windows-31j": "cp932", "iso-8859-8-i": "iso8859-8", "gb_2312-80": "gbk"}
_MEANT = {"gb2312": "gb18030", "gbk": "gb18030", "big5": "cp950", "shift_jis": "cp932", "euc_kr": "cp949"}
_MEANT |= {"iso8859-9": "cp1254", "iso8859-11": "cp874", "tis-620": "cp874"}
_SERVER_DEFAULTS = ("iso8859-1", "ascii")  # sent whatever the file is, so only a hint
_HINT_WEIGHT = 0.11  # chardet is no surer than this of a few Western words, and surer of a few in another script
_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)


def decode(file: File) -> tuple[str, str]:
    """The file's text, with no byte-order mark and with `\\n` line ends, and the name of its encoding."""
    label = _label(file)
    is_hint = label in _SERVER_DEFAULTS
    given = file.encoding or (None if is_hint else label)
    encoding = given or _detect(file.data, is_hint)
    try:
        return clean(file.data.decode(encoding, "surrogatepass")), codecs.lookup(encoding).name
    except UnicodeError as error:
        if given:
            problem = f"the file is not valid {encoding}{'' if file.encoding else ', as it is labelled'} ({error})"
            raise SplitError("unreadable", f"{problem}: give its real `encoding`, or save it again as UTF-8") from None
        message = "the file is binary data in no format that Splitter reads: export it as a document or as text"
        raise SplitError("unsupported_format", f"{message} (if it is text, give its `encoding`)") from None
    except (LookupError, ValueError):
        raise SplitError("invalid_request", f"`encoding` names no text encoding: {encoding!r}") from None


def _label(file: File) -> str | None:
    """The charset of the content type, unless it names no encoding or a byte-order mark says better."""
    if not file.content_type or file.data.startswith(_MARKS):
        return None
    header = Message()
    header["Content-Type"] = file.content_type
    charset = header.get_content_charset("").removeprefix("x-")
    try:
        name = codecs.lookup(_ALIASES.get(charset, charset)).name
    except (LookupError, ValueError):
        return None
    return _MEANT.get(name, name)


def _detect(data: bytes, western: bool) -> str:
    import chardet  # a tenth of a second, which jobs given as strings never pay

    # It reads only the start unless told otherwise, and would call ASCII by the name of its superset.
    guesses = chardet.detect_all(
        data, ignore_threshold=True, max_bytes=len(data) + 1, prefer_superset=not data.isascii(), compat_names=False
    )
    best = max(
        guesses, key=lambda guess: guess["confidence"] + _HINT_WEIGHT * (western and guess["encoding"] == "cp1252")
    )
    return best["encoding"] or "utf-8"  # it names none for a log in colour, or a text that opens with "BMW"
