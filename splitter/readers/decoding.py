"""Bytes to text."""

import codecs

from splitter.document.cleaning import clean
from splitter.document.errors import SplitError
from splitter.readers.file import File


def decode(file: File) -> tuple[str, str]:
    """The file's text, with no byte-order mark and with `\\n` line ends, and the name of its encoding."""
    encoding = file.encoding or _detect(file.data)
    try:
        return clean(file.data.decode(encoding, "surrogatepass")), codecs.lookup(encoding).name
    except UnicodeError as error:
        if file.encoding:
            message = f"the file is not valid {encoding} ({error}): give its real `encoding`, or save it again as UTF-8"
            raise SplitError("unreadable", message) from None
        message = "the file is binary data in no format that Splitter reads: export it as a document or as text"
        raise SplitError("unsupported_format", f"{message} (if it is text, give its `encoding`)") from None
    except (LookupError, ValueError):
        raise SplitError("invalid_request", f"`encoding` names no text encoding: {encoding!r}") from None


def _detect(data: bytes) -> str:
    import chardet  # a tenth of a second, which jobs given as strings never pay

    # It reads only the start unless told otherwise, and would call ASCII by the name of its superset.
    guess = chardet.detect(data, max_bytes=len(data) + 1, prefer_superset=not data.isascii(), compat_names=False)
    return guess["encoding"] or "utf-8"  # it names none for a log in colour, or a text that opens with "BMW"
