"""One document from the files in a mail or an archive, each under its name as a heading."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from splitter import readers
from splitter.document.blocks import marked
from splitter.document.builder import Builder, one_line
from splitter.document.errors import SplitError
from splitter.document.limits import Budget
from splitter.document.model import Document, Image, Name, Notice, Origin, Place
from splitter.readers import converted, pictures
from splitter.readers.file import File

MAX_WARNINGS = 100  # every part of a result repeats them
_MAX_NAME = 200  # characters, in a warning


class Member(NamedTuple):
    name: str
    read: Callable[[File], Document]  # is given a file with this name and the job's options, and no bytes yet
    size: int = 0


def stored(name: str, data: bytes, content_type: str | None = None, format: str | None = None) -> Member:
    """An attachment, whose encoding is its own."""

    def read(file: File) -> Document:
        return readers.read(replace(file, data=data, format=format, content_type=content_type, encoding=None))

    return Member(name, read, len(data))


class Bundle:
    """Each level of a nested file has one, and they share a budget."""

    def __init__(self, format: str, file: File) -> None:
        self._budget = file.budget or Budget(file.max_bytes)
        self._budget.reach(file.depth + 1)
        self._file = file
        self._builder = Builder(format)
        self._images: dict[str, Image] = {}
        self._warnings: list[Notice] = []
        self._count = 0  # of the documents that were added
        self._first_error: SplitError | None = None

    def add(self, document: Document, name: str = "", level: int = 0, place: Place | None = None) -> None:
        """Its headings go this many levels down, its warnings get the name, and its locations the keys of `place`."""
        self._count += 1
        inner = _namespaced(document, f"{self._count}/")
        inner.headings = [heading._replace(level=heading.level + level) for heading in inner.headings]
        inner.scans = [scan._replace(level=scan.level + level) for scan in inner.scans]
        if place:
            _locate(inner, place, self._file.locations)
        self._builder.append(inner)
        self._images |= inner.images
        for warning in inner.warnings:
            self.warn(warning["code"], warning["message"], name)

    def add_members(self, members: Sequence[Member], level: int) -> None:
        """Their names are headings of this level. One that cannot be read gives a warning instead."""
        self._budget.spend(sum(member.size for member in members), len(members))
        for index, member in enumerate(members):
            name = one_line(member.name) or "(no name)"
            progress = partial(self._report, index, len(members))
            if document := self.attempt(member._replace(name=name), progress):
                self._builder.heading(marked(name, Name(0, len(name), document.format)), level)
                self.add(document, name, level, {"file": name})

    def attempt(self, member: Member, progress: Callable[[float], None] = lambda _: None) -> Document | None:
        """The member's document, or else a warning."""
        file = replace(
            self._file,
            data=b"",
            filename=member.name.rpartition("/")[2],
            format=None,
            content_type=None,
            progress=progress,
            depth=self._file.depth + 1,
            budget=self._budget,
        )
        try:
            return _settled(member.read(file), file)
        except SplitError as error:
            self._budget.check()  # that error is the whole file's
            if error.retry:
                raise
            self._first_error = self._first_error or SplitError(error.code, _named(member.name, error.message))
            self.warn("content_left_out", f"left out, because {error.message}", member.name)
            if error.code == "needs_ocr":
                self.warn("needs_ocr", "all its pages were left out, as only OCR can read them", member.name)
            return None
        finally:
            progress(1)

    def warn(self, code: str, message: str, name: str = "") -> None:
        self._warnings.append(Notice(code=code, message=_named(name, message)))

    def build(self) -> Document:
        if self._first_error and not self._count:
            raise self._first_error
        document = self._builder.build()
        document.images = self._images
        document.warnings = self._warnings if self._file.depth else [*_fewer(self._warnings)]
        return document

    def _report(self, done: int, count: int, share: float) -> None:
        self._file.progress((done + share) / count)


def _settled(document: Document, file: File) -> Document:
    """A member has no pages in the whole, so its scanned ones become spans, or are given up."""
    if file.has_converter:
        if document.format == "image":
            _check_image(document.images["1"].data)
        document = converted.without_scans(converted.with_scans(document))
    else:
        document = replace(converted.without_scans(document), images={})
    if not (document.images or document.text.strip()):
        raise SplitError("empty", "the document has no text")
    return document


def _check_image(data: bytes) -> None:
    if not pictures.opened(data):
        raise SplitError("unreadable", "the image is damaged, or of a rare kind: save it as PNG or JPEG")
    if pictures.is_icon(data):
        raise SplitError("empty", "the image is too small to hold text")


def _namespaced(document: Document, prefix: str) -> Document:
    """Two members may use the same names for their lists and images."""
    return replace(
        document,
        list_items=[item._replace(series=prefix + item.series) for item in document.list_items],
        pictures=[picture._replace(name=prefix + picture.name) for picture in document.pictures],
        scans=[scan._replace(name=prefix + scan.name) for scan in document.scans],
        images={prefix + name: image for name, image in document.images.items()},
    )


def _locate(document: Document, outer: Place, wants_origins: bool) -> None:
    made: dict[int, Place] = {}  # the words of a page share one place, and should go on doing so

    def inside(place: Place | None) -> Place:
        if id(place) not in made:
            own = place or {}
            made[id(place)] = {**own, **outer, "file": "/".join(filter(None, [outer["file"], own.get("file")])) or None}
        return made[id(place)]

    origins = document.origins if wants_origins else []
    if wants_origins and not (origins or document.scans):  # its format has no places, but it has a name
        origins = [Origin(0, len(document.text.rstrip()), {})]
    document.origins, document.pictures, document.scans = (
        [Origin(start, end, inside(place), box) for start, end, place, box in origins],
        [picture._replace(place=inside(picture.place)) for picture in document.pictures],
        [scan._replace(place=inside(scan.place)) for scan in document.scans],
    )


def _named(name: str, message: str) -> str:
    return f"{name if len(name) <= _MAX_NAME else '...' + name[-_MAX_NAME:]}: {message}" if name else message


def _fewer(warnings: list[Notice]) -> Iterator[Notice]:
    yield from warnings[:MAX_WARNINGS]
    codes = [warning["code"] for warning in warnings[MAX_WARNINGS:]]
    for code in dict.fromkeys(codes):
        yield Notice(code=code, message=f"and {codes.count(code):,} more of this kind")
