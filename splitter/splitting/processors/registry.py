"""Processors rewrite a document before it is cut, or drop chunks afterwards. Plug-ins add to the built-in ones."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from operator import attrgetter
from typing import TYPE_CHECKING

from splitter.document import editing
from splitter.document.editing import Edit
from splitter.document.errors import SplitError
from splitter.document.model import Document
from splitter.splitting.processors import built_in
from splitter.splitting.result import Chunk
from splitter.splitting.rules.values import unknown

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

ENTRY_POINT_GROUP = "splitter.processors"

_GUARANTEED = ("id", "text", "context", "start", "end", "size", "parent")
_guaranteed = attrgetter(*_GUARANTEED)


@dataclass(frozen=True, slots=True, kw_only=True)
class Processor:
    """What an entry point in the group `splitter.processors` names. Give either function, or both."""

    edits: Callable[[str], Iterable[Edit]] | None = None
    """Takes the document's text, and yields `(start, end, replacement)` for each change, from left to right."""
    keep: Callable[[list[Chunk]], Iterable[Chunk]] | None = None
    """Takes the chunks, and yields those that stay. It may change `headings` or `extra`, but no `text` or `context`."""


_BUILT_IN = {
    "collapse_whitespace": Processor(edits=built_in.collapse_whitespace),
    "remove_urls": Processor(edits=built_in.remove_urls),
    "remove_emails": Processor(edits=built_in.remove_emails),
    "dedupe": Processor(keep=built_in.dedupe),
}


def exists(name: str) -> bool:
    return name in _BUILT_IN or name in _plug_ins()


def names() -> list[str]:
    return [*_BUILT_IN, *_plug_ins()]


def rewrite(document: Document, chain: Sequence[str]) -> Document:
    for name in chain:
        with _running(name) as processor:
            if processor.edits:
                document = editing.rewrite(document, processor.edits)
    return document


def select(chunks: list[Chunk], parents: list[Chunk], chain: Sequence[str]) -> tuple[list[Chunk], list[Chunk]]:
    """The chunks that every processor keeps and the parents that still have one, numbered afresh."""
    if not chain:
        return chunks, parents
    for name in chain:
        with _running(name) as processor:
            if processor.keep:
                chunks = _kept(chunks, processor.keep)

    moved: dict[int, int] = {}
    for index, chunk in enumerate(chunks):
        chunk.index = index
        if chunk.parent is not None:
            chunk.parent = moved.setdefault(chunk.parent, len(moved))
    for old, new in moved.items():
        parents[old].index = new
    return chunks, [parents[old] for old in moved]


def _kept(chunks: list[Chunk], keep: Callable[[list[Chunk]], Iterable[Chunk]]) -> list[Chunk]:
    """What `keep` yields, in document order. A change that would break a guarantee is refused."""
    before = {chunk.id: _guaranteed(chunk) for chunk in chunks}
    kept = {chunk.id: chunk for chunk in keep(chunks)}
    for id, chunk in kept.items():
        if before.get(id) != _guaranteed(chunk):
            names = ", ".join(_GUARANTEED)
            raise SplitError("internal", f"`keep` may not add a chunk, or change its {names}: rewrite text in `edits`")
    return [kept[id] for id in before if id in kept]


@contextmanager
def _running(name: str) -> Iterator[Processor]:
    """Gives the processor, and blames it for whatever goes wrong."""
    if not exists(name):  # the instance that took the job had a plug-in that this one lacks
        raise SplitError("invalid_request", unknown("processor", name, names()))
    try:
        processor = _BUILT_IN.get(name) or _plug_ins()[name].load()
        if not isinstance(processor, Processor):
            raise SplitError("internal", "its entry point does not name a splitter.Processor")
        yield processor
    except SplitError as error:
        raise SplitError(error.code, f"the processor `{name}` failed: {error.message}") from error
    except MemoryError:
        raise
    except Exception as error:  # its text may quote the document, so only its type is passed on
        raise SplitError("internal", f"the processor `{name}` failed with {type(error).__name__}") from error


@cache
def _plug_ins() -> dict[str, "EntryPoint"]:
    from importlib.metadata import entry_points

    return {entry.name: entry for entry in entry_points(group=ENTRY_POINT_GROUP)}
