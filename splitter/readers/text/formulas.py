"""TeX formulas in Markdown, of which CommonMark knows nothing."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from operator import attrgetter

from splitter.document.model import Span, Unbreakable

_LONGEST = 10_000  # characters; a mark that is closed only further away was never opened
_OPENING = re.compile(r"\\[\\$]|\$\$?|\\\(|\\\[(?=\s)|\\begin\{[a-zA-Z]+\*?\}")
# Unlike two prices, a formula has no blank inside its dollar signs, and no digit after them.
_INLINE = re.compile(r"\$(?=\S)(?:[^$\\\n`]|\\.)++(?<![\s(（])\$(?!\d)")
_CLOSING = {"$$": "$$", "\\(": "\\)", "\\[": "\\]"}
_LINE_START = re.compile(r"(?:^|\n)[ \t>]*(?:(?:[-*+]|\d+[.)]) +)?\Z")
_BLANK_LINE = re.compile(r"\n[ \t>\r]*\n")
_NO_TEX = re.compile(r"\n\r?\n#{1,6} [^\n]*\n\r?\n|\n *(?:```|~~~)")
_LOOK_BACK = 40
_MOST_STRAYS = 1000  # marks that open nothing, each of which costs a search


def formulas(text: str, code: Sequence[Span]) -> Iterator[Unbreakable]:
    """None starts in code, but an indented line of a formula may look like code."""
    position = strays = 0
    while opening := _OPENING.search(text, position):
        start, position = opening.span()
        index = bisect_right(code, start, key=attrgetter("start")) - 1
        if index >= 0 and start < code[index].end:
            position = code[index].end
        elif opening[0] == "$":
            if inline := _INLINE.match(text, start):
                yield Unbreakable(start, position := inline.end())
        elif opening[0] not in ("\\\\", "\\$") and strays < _MOST_STRAYS:
            if end := _end(text, opening):
                yield Unbreakable(start, position := end)
            strays += not end


def _end(text: str, opening: re.Match[str]) -> int | None:
    """A stray `$$`, as in a restaurant's price class, must not swallow the headings up to the next one."""
    closing = _CLOSING.get(opening[0]) or opening[0].replace("begin", "end", 1)
    found = text.find(closing, opening.end(), opening.end() + _LONGEST)
    body = text[opening.end() : max(found, 0)]
    if not body.strip() or _NO_TEX.search(body):
        return None
    is_set_apart = _starts_line(text, opening.start()) or (_starts_line(text, found) and not _BLANK_LINE.search(body))
    return found + len(closing) if is_set_apart or "\n" not in body else None


def _starts_line(text: str, position: int) -> bool:
    return bool(_LINE_START.search(text, max(position - _LOOK_BACK, 0), position))
