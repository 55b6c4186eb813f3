"""What a document's text may hold."""

import re

_SURROGATE = re.compile("[\ud800-\udfff]")


def clean(text: str) -> str:
    """Text as a file's reader gives it."""
    return storable(text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n"))


def storable(text: str) -> str:
    """A space for each NUL and lone surrogate, which neither UTF-8 nor PostgreSQL can hold. Offsets stay."""
    text = text.replace("\0", " ")
    try:
        text.encode("utf-16-le")  # several times quicker than searching
    except UnicodeEncodeError:
        return _SURROGATE.sub(" ", text)
    return text
