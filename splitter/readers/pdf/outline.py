"""Find the lines that a PDF's bookmarks name: its author's own word on what the headings are."""

import re

from splitter.document.labels import ANNEX_WORDS, CHINESE_LABEL, NUMERAL, PROVISION_WORDS
from splitter.readers.pdf.characters import letters
from splitter.readers.pdf.marks import LEADER
from splitter.readers.pdf.model import CONTINUED, Bookmark, Line

MAX_LINES = 3  # of one heading
MAX_NUMBER = 13  # letters and digits, as in "Appendix VIII"

# The number before a title, which the page often has and the bookmark not, as `letters` spells it.
_NUMBER = re.compile(rf"{CHINESE_LABEL}|(?i:{PROVISION_WORDS}|{ANNEX_WORDS}|附[录錄])?(?:{NUMERAL}|[ivx]+|[a-z]\d*)")


def mark(lines: list[Line], bookmarks: list[Bookmark]) -> None:
    """Set the level of the lines that spell each title. Of several, the most prominent is the heading."""
    if not bookmarks:
        return
    spellings = _spellings(lines)
    for title, level in bookmarks:
        free = [span for span in spellings.get(title, []) if not any(line.level for line in span)]
        if free:
            first, *rest = max(free, key=lambda span: span[0].style)
            first.level = level
            for line in rest:
                line.level = CONTINUED


def _spellings(lines: list[Line]) -> dict[str, list[list[Line]]]:
    """The spans of lines that could be a heading, by their text with and without its number."""
    texts = ["" if LEADER.search(line.text) else letters(line.text) for line in lines]
    found: dict[str, list[list[Line]]] = {}
    for start, line in enumerate(lines):
        text = ""
        for end in range(start, min(start + MAX_LINES, len(lines))):
            if not texts[end] or not lines[end].style.same_size(line.style):
                break
            text += texts[end]
            found.setdefault(text, []).append(lines[start : end + 1])
            for length in range(1, min(len(text), MAX_NUMBER)):
                if _NUMBER.fullmatch(text, 0, length):
                    found.setdefault(text[length:], []).append(lines[start : end + 1])
    return found
