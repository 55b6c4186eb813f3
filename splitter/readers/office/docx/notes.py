"""Footnotes, endnotes and comments: their marks in the text, and the order in which they follow it."""

from collections import Counter
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from splitter.readers.numerals import numeral
from splitter.readers.office.docx.markup import child, number, value
from splitter.readers.office.names import W
from splitter.readers.office.package import Part

_DEFAULT_FORMATS = {"footnote": "decimal", "endnote": "lowerRoman"}
_KINDS = (*_DEFAULT_FORMATS, "comment")

REFERENCES = {f"{W}{kind}Reference": kind for kind in _KINDS}


class Notes:
    def __init__(self, main: Part) -> None:
        self._settings = main.parse_related("settings")
        self._parts = {kind: part for kind in _KINDS if (part := main.related(f"{kind}s"))}
        self._unused = {(kind, note.get(f"{W}id")): note for kind, part in self._parts.items() for note in part.parse()}
        self._used: dict[str, list[tuple[str, Element]]] = {kind: [] for kind in self._parts}
        self._counts = Counter[str]()

    def refer(self, reference: Element) -> str:
        """The mark that the text shows. A note whose mark was deleted is never referred to, and so stays out."""
        kind = REFERENCES[reference.tag]
        note = self._unused.pop((kind, reference.get(f"{W}id")), None)
        if note is None:
            return ""
        if kind == "comment":
            author = note.get(f"{W}author")
            self._used[kind].append((f"[Comment by {author}]" if author else "[Comment]", note))
            return ""
        # A mark that the author typed is in the text of both the body and the note.
        mark = "" if reference.get(f"{W}customMarkFollows") in ("1", "true", "on") else self._next_mark(kind)
        self._used[kind].append((mark, note))
        return mark

    def referred(self) -> Iterator[tuple[str, Element, Part]]:
        for kind, notes in self._used.items():
            for mark, note in notes:
                yield mark, note, self._parts[kind]

    def _next_mark(self, kind: str) -> str:
        settings = child(self._settings, f"{kind}Pr")
        count = (number(settings, "numStart") or 1) + self._counts[kind]
        self._counts[kind] += 1
        return f"[{numeral(count, value(settings, 'numFmt') or _DEFAULT_FORMATS[kind])}]"
