"""Footnotes, endnotes and comments: their marks in the text, and their annotations."""

from collections import deque
from collections.abc import Iterator
from operator import itemgetter
from typing import NamedTuple
from xml.etree.ElementTree import Element

from splitter.document import limits
from splitter.document.model import Annotation, Place
from splitter.readers.numerals import numeral
from splitter.readers.office.docx.changes import Changes
from splitter.readers.office.docx.markup import child, number, value
from splitter.readers.office.names import W
from splitter.readers.office.package import Part

_DEFAULT_FORMATS = {"footnote": "decimal", "endnote": "lowerRoman"}
_KINDS = (*_DEFAULT_FORMATS, "comment")

REFERENCES = {f"{W}{kind}Reference": kind for kind in _KINDS}


class Referred(NamedTuple):
    """A note that waits for the end of the paragraph or table that refers to it."""

    key: str
    label: str
    element: Element
    part: Part
    place: Place | None


class Notes:
    def __init__(self, main: Part, changes: Changes) -> None:
        self._parts = {kind: part for kind in _KINDS if (part := main.related(f"{kind}s"))}
        self._unused = {_key(kind, note): note for kind, part in self._parts.items() for note in changes.parse(part)}
        sections = _sections(main, changes) if self._parts.keys() & _DEFAULT_FORMATS.keys() else []
        settings = main.parse_related("settings")
        self._counters = {kind: _Counter(kind, settings, sections) for kind in _DEFAULT_FORMATS}
        self.restart_on_pages = any(counter.restarts_on_pages for counter in self._counters.values())
        self.section = 0  # the index of the one that is being read
        self._waiting = deque[Referred]()
        self._texts: dict[str, tuple[str, str | None]] = {}  # of those that were read, with their authors

    def refer(self, reference: Element, place: Place | None) -> str:
        """The mark that the text shows. A note whose mark was deleted is never referred to, and so stays out."""
        kind = REFERENCES[reference.tag]
        key = _key(kind, reference)
        if (note := self._unused.pop(key, None)) is None:
            return ""
        mark = label = ""
        if kind == "comment":
            label = f"[Comment by {author}]" if (author := note.get(f"{W}author")) else "[Comment]"
        elif not has_typed_mark(reference):
            mark = label = f"[{self._counters[kind].next(self.section, place['page'] if place else None)}]"
        self._waiting.append(Referred(key, label, note, self._parts[kind], place))
        return mark

    def waiting(self) -> Iterator[Referred]:
        """In the order of their marks, with any that they refer to themselves."""
        while self._waiting:
            yield self._waiting.popleft()

    def remember(self, note: Referred, text: str) -> None:
        self._texts[note.key] = text, note.element.get(f"{W}author") or None

    def resolved(self, annotations: list[Annotation], text: str) -> list[Annotation]:
        """The annotations, with one for each note in place of its anchors.

        A comment is about the stretch between its first two anchors: the edges of its range, or else its mark.
        """
        found = []
        anchors: dict[str, list[Annotation]] = {}
        for one in annotations:
            if one.kind in ("insertion", "deletion"):
                found.append(one._replace(text=one.text or text[one.start : one.end]))
            elif one.text in self._texts:
                anchors.setdefault(one.text, []).append(one)
        for key, (first, *others) in anchors.items():
            last = others[0] if others and first.kind == "comment" else first
            stretch = text[first.start : last.end]
            start = last.end - len(stretch.lstrip()) if stretch.strip() else first.start
            found.append(Annotation(start, start + len(stretch.strip()), first.kind, *self._texts[key]))
        return sorted((one for one in found if one.text or one.kind in ("comment", "footnote")), key=itemgetter(0))


def anchor(element: Element, start: int, end: int) -> Annotation:
    """Stands for a note's annotation until the note has been read. The element is its mark, or an edge of its range."""
    kind = REFERENCES.get(element.tag, "comment")
    return Annotation(start, end, "comment" if kind == "comment" else "footnote", _key(kind, element), None)


def has_typed_mark(reference: Element) -> bool:
    """A mark that the author typed follows in its run, and is also in the text of the note."""
    return reference.get(f"{W}customMarkFollows") in ("1", "true", "on")


def _key(kind: str, element: Element) -> str:
    return f"{kind} {element.get(f'{W}id')}"


def _sections(main: Part, changes: Changes) -> list[Element]:
    """A section's settings stand at its end, so they take a pass of their own, but only if any numbers its notes."""
    if not main.archive.mentions(main.name, b"numFmt", b"numStart", b"numRestart"):
        return []
    sections = [section for _, section in main.archive.stream(main.name, {f"{W}sectPr"})]
    for section in sections:
        limits.check_nesting(section)
        changes.choose_settings(section)
    return sections


class _Scheme(NamedTuple):
    format: str
    start: int = 1
    restart: str = "continuous"

    def with_settings(self, settings: Element | None) -> "_Scheme":
        return _Scheme(
            value(settings, "numFmt") or self.format,
            number(settings, "numStart") or self.start,
            value(settings, "numRestart") or self.restart,
        )


class _Counter:
    """Numbers the footnotes, or the endnotes."""

    def __init__(self, kind: str, settings: Element, sections: list[Element]) -> None:
        default = _Scheme(_DEFAULT_FORMATS[kind]).with_settings(child(settings, f"{kind}Pr"))
        self._default = default
        self._schemes = {index: default.with_settings(child(one, f"{kind}Pr")) for index, one in enumerate(sections)}
        self.restarts_on_pages = any(one.restart == "eachPage" for one in (default, *self._schemes.values()))
        self._number = 0
        self._section: int | None = None  # of the last note, as is the page
        self._page: int | None = None

    def next(self, section: int, page: int | None) -> str:
        scheme = self._schemes.get(section, self._default)
        self._number = scheme.start if self._restarts(scheme, section, page) else self._number + 1
        self._section, self._page = section, page
        return numeral(self._number, scheme.format)

    def _restarts(self, scheme: _Scheme, section: int, page: int | None) -> bool:
        if self._section is None or (scheme.restart == "eachPage" and page != self._page):
            return True
        has_own_start = scheme.start not in (1, self._schemes.get(self._section, self._default).start)
        return section != self._section and (scheme.restart == "eachSect" or has_own_start)
