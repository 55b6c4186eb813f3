"""The built-in processors."""

import re
from collections.abc import Iterator

from splitter.document.editing import Edit
from splitter.splitting.result import Chunk

_UNTIDY_BLANKS = re.compile(r"\s{2,}|[^\S \n]")

# An address ends at Chinese text, at a table's bar, and at a bracket that it did not open.
_URL_CHARACTER = r"[-A-Za-z0-9À-ɏА-я._~:/?#@!$&'*+,;=%]"
_URL = re.compile(
    rf"(?:(?i:https?|ftp)://|(?<![A-Za-z0-9@./-])(?i:www)\.(?=[A-Za-z0-9]))"
    rf"(?:{_URL_CHARACTER}++|\({_URL_CHARACTER}*+\)|\[{_URL_CHARACTER}*+\](?!\())++"
)
_SENTENCE_PUNCTUATION = ".,;:!?'*"
_EMAIL = re.compile(
    r"(?<![A-Za-z0-9À-ɏ])(?:mailto:)?[A-Za-z0-9À-ɏ][A-Za-z0-9À-ɏ._%+'-]{0,63}+@(?:[A-Za-z0-9À-ɏ-]{1,63}+\.){1,8}[A-Za-z]{2,}"
)


def collapse_whitespace(text: str) -> Iterator[Edit]:
    """A run of blanks becomes a space, a line break or a blank line: the strongest that it held."""
    for match in _UNTIDY_BLANKS.finditer(text):
        tidy = "\n" * min(match[0].count("\n"), 2) or " "
        if tidy != match[0]:
            yield match.start(), match.end(), tidy


def remove_urls(text: str) -> Iterator[Edit]:
    for match in _URL.finditer(text):
        yield match.start(), match.start() + len(match[0].rstrip(_SENTENCE_PUNCTUATION)), ""


def remove_emails(text: str) -> Iterator[Edit]:
    for match in _EMAIL.finditer(text):
        yield match.start(), match.end(), ""


def dedupe(chunks: list[Chunk]) -> Iterator[Chunk]:
    """The same text under another context says something else, so it stays."""
    seen: set[tuple[str, str]] = set()
    for chunk in chunks:
        if (content := (chunk.context, chunk.text)) not in seen:
            seen.add(content)
            yield chunk
