"""Join the lines of a wrapped text again."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise

from splitter.document.blocks import Passage, Text, joined, plain
from splitter.document.model import respanned
from splitter.readers.pdf.characters import is_wide
from splitter.readers.pdf.model import Line

_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_TAIL = re.compile(r"(-?)([^\W\d_]+)-$")
_HEAD = re.compile(r"[^\W\d_]+")
_OPEN_URL = re.compile(r"://\S*[/_=&?-]$")
_LONGEST_WORD = 80


class Joiner:
    """A hyphen that ends a line may belong to its word or not. The rest of the document tells which."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._words: set[str] = set()
        broken = []
        tail = None
        for line in map(str.lower, lines):
            words = _WORD.findall(line)
            if tail and words:
                broken.append(tail[2] + words.pop(0))
            if (tail := _tail(line)) and words:
                words.pop()
            self._words.update(words)
        self._hyphenates = not self._words.isdisjoint(broken)

    def join(self, lines: Sequence[Line]) -> Text:
        texts = [line.located for line in lines]
        return joined([*(self.ended(text, plain(following)) for text, following in pairwise(texts)), *texts[-1:]])

    def ended(self, text: Text, following: str) -> Text:
        """As `ending`, with the origins. The last one shrinks if its word loses a hyphen."""
        if isinstance(text, str):
            return self.ending(text, following)
        ending = self.ending(text.text, following)
        *spans, last = text.spans
        return Passage(ending, [*spans, respanned(last, last.start, min(last.end, len(ending)))])

    def ending(self, line: str, following: str) -> str:
        """The line as it reads when the following one comes straight after it."""
        if line.endswith("\xad"):
            return line[:-1]
        if _OPEN_URL.search(line[-_LONGEST_WORD:]) or is_wide(line[-1]) or is_wide(following[0]):
            return line
        tail, head = _tail(line), _HEAD.match(following)
        if tail and head and not self._is_compound(tail, head[0]):
            return line[:-1]
        return line if line[-1] in "-–—" and line[-2:-1] != " " else f"{line} "

    def _is_compound(self, tail: re.Match[str], head: str) -> bool:
        first, second = tail[2].lower(), head.lower()
        if f"{first}-{second}" in self._words:
            return True
        if first + second in self._words:
            return False
        if tail[1] or len(first) == 1 or head[0].isupper() != tail[2][-1].isupper():  # out-of-date, e-mail, non-EU
            return True
        halves = (first in self._words) + (second in self._words)
        return halves == 2 or (halves == 1 and not self._hyphenates)


def _tail(line: str) -> re.Match[str] | None:
    """The start of a word that a hyphen breaks at the end of the line."""
    return _TAIL.search(line[-_LONGEST_WORD:]) if line.endswith("-") else None
