"""Bytes to text."""

import codecs
import re

from splitter.document.cleaning import clean
from splitter.document.errors import SplitError
from splitter.readers.file import File

_CONTROL = re.compile("[\0-\x08\x0e-\x1a\x1c-\x1f]")  # not ESC, which colours logs
_SAMPLE = 8192
_BINARY_SHARE = 0.3  # of control characters; text with stray NULs or padded fields stays well below it


def decode(file: File) -> tuple[str, str]:
    """The file's text, with no byte-order mark and with `\\n` line ends, and the name of its encoding."""
    encoding = file.encoding or _detect(file.data)
    try:
        text = file.data.decode(encoding or "utf-8", "surrogatepass")
    except UnicodeError as error:
        if encoding is None:
            raise _binary() from None
        message = f"the file is not valid {encoding} ({error}): give its real `encoding`, or save it again as UTF-8"
        raise SplitError("unreadable", message) from None
    except (LookupError, ValueError):
        raise SplitError("invalid_request", f"`encoding` names no text encoding: {encoding!r}") from None
    if encoding is None and len(_CONTROL.findall(text, 0, _SAMPLE)) > _BINARY_SHARE * min(len(text), _SAMPLE):
        raise _binary()
    return clean(text), codecs.lookup(encoding or "utf-8").name


def _detect(data: bytes) -> str | None:
    """None for control characters, of which a short text needs only one."""
    import chardet  # a tenth of a second, which jobs given as strings never pay

    # It reads only the start unless told otherwise, and would call ASCII by the name of its superset.
    guess = chardet.detect(data, max_bytes=len(data) + 1, prefer_superset=not data.isascii(), compat_names=False)
    return guess["encoding"]


def _binary() -> SplitError:
    message = "the file is binary data in no format that Splitter reads: export it as a document or as text"
    return SplitError("unsupported_format", f"{message} (if it is text, give its `encoding`)")
