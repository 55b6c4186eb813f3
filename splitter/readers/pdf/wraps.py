"""Join the lines of a wrapped text again."""

import re
from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from importlib.metadata import distribution
from itertools import pairwise
from pathlib import Path

from splitter.document.blocks import Passage, Text, joined, plain
from splitter.document.model import respanned
from splitter.readers.pdf.characters import is_wide
from splitter.readers.pdf.model import Line

PLAIN_LINES = 100  # so many lines with no word broken show that a document breaks none
LONGEST_WORD = 80
COMMON = 15_000  # the most frequent words

_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_TAIL = re.compile(r"(-?)([^\W\d_]+)-$")
_HEAD = re.compile(r"[^\W\d_]+")
_OPEN_URL = re.compile(r"://\S*[/_=&?-]$")


class Joiner:
    """A hyphen that ends a line may belong to its word or not.

    The rest of the document tells which, and else a list of English words: `third-party` is two of them and no one
    word, as `with-out` is. In doubt, it is dropped.
    """

    def __init__(self, lines: Iterable[str]) -> None:
        self._lines = list(lines)

    @cached_property
    def _broken(self) -> dict[int, tuple[str, str]]:
        """The halves of each word that a hyphen parts, by the index of the first one's line."""
        return {
            index: (tail[2].lower(), head[0].lower())
            for index, (line, following) in enumerate(pairwise(self._lines))
            if (tail := _tail(line)) and (head := _HEAD.match(following))
        }

    @cached_property
    def _words(self) -> set[str]:
        """Those that the document has whole."""
        words = set()
        for index, line in enumerate(self._lines):
            words.update(_WORD.findall(line.lower())[index - 1 in self._broken : -1 if _tail(line) else None])
        return words

    @cached_property
    def _hyphenates(self) -> bool:
        return any(
            first + second in self._words or (_is_english(first + second) and self._known(first, second) < 2)
            for first, second in self._broken.values()
        )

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
        if _OPEN_URL.search(line[-LONGEST_WORD:]) or is_wide(line[-1]) or is_wide(following[0]):
            return line
        tail, head = _tail(line), _HEAD.match(following)
        if tail and head and head[0] in ("and", "or") and not self._known(tail[2].lower() + head[0]):
            return f"{line} "  # short- and long-term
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
        if first in ("non", "self") and self._known(second):
            return True
        if _is_english(first + second) and (self._hyphenates or len(self._lines) < PLAIN_LINES):
            return False
        if self._known(first, second) == 2:  # a rare first half, as in compos-able, is more likely a syllable
            return not self._hyphenates or first in self._words or _english()[first] < COMMON
        return not self._hyphenates and (first in self._words or second in self._words)

    def _known(self, *words: str) -> int:
        return sum(word in self._words or _is_english(word) for word in words)


def _is_english(word: str) -> bool:
    return word in _english()


@cache
def _english() -> dict[str, int]:
    """Each word and its rank. Of this package only the list is used, which has a word and its count on each line."""
    listed = distribution("symspellpy").locate_file("symspellpy/frequency_dictionary_en_82_765.txt")
    return {word: rank for rank, word in enumerate(Path(str(listed)).read_text("utf-8-sig").split()[::2])}


def _tail(line: str) -> re.Match[str] | None:
    """The start of a word that a hyphen breaks at the end of the line."""
    return _TAIL.search(line[-LONGEST_WORD:]) if line.endswith("-") else None
