"""Score a reader's output against a document's entry in the manifest."""

import re
import unicodedata
from collections.abc import Iterator
from typing import Any

MOST_RUNNING = 2  # times that a running header may stay, as a title page has the same words
HEADING_NUMBER = 15  # characters that a heading may have beyond its title

_LINK = re.compile(r"\[([^\[\]]*)\]\((?:[^()]|\([^()]*\))*\)")
_MARKS = re.compile(r"[*`\u200b]|\\(?=[^\w\s]|_)")


def verdicts(expected: dict[str, Any], text: str, headings: list[str]) -> Iterator[bool]:
    """One for each expectation. Page numbers, error codes and the lack of Markdown marks are Splitter's own promises,
    so they are not scored."""
    if "error" in expected:
        yield not text.strip()
        return
    flat = _flatten(text)
    yield from _in_order(map(_flatten, expected["phrases"]), flat)
    for key, least, most in [
        ("extra", 1, len(flat)),
        ("numbers", 1, len(flat)),
        ("once", 1, 1),
        ("absent", 0, 0),
        ("running", 0, MOST_RUNNING),
    ]:
        yield from (bool(flat) and least <= flat.count(_flatten(phrase)) <= most for phrase in expected.get(key, []))
    rows = [_row(line.split("|")) for line in text.splitlines() if "|" in line]
    yield from (any(_row(cells) in row for row in rows) for cells in expected.get("rows", []))
    titles = [_flatten(heading) for heading in headings]
    for wanted in map(_flatten, expected.get("headings", [])):
        yield any(wanted in title and len(title) - len(wanted) <= HEADING_NUMBER for title in titles)


def _in_order(phrases: Iterator[str], text: str) -> Iterator[bool]:
    start = 0
    for phrase in phrases:
        found = text.find(phrase, start)
        start = max(start, found)
        yield found >= 0


def _row(cells: list[str]) -> str:
    return "|".join(cell for cell in map(_flatten, cells) if cell and cell != "NaN")


def _flatten(text: str) -> str:
    """Without Markdown's links, emphasis and escapes, so that a reader is not marked down for writing Markdown."""
    return " ".join(_MARKS.sub("", _LINK.sub(r"\1", unicodedata.normalize("NFKC", text))).split())
