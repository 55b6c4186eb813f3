"""Readers from other packages: entry points in the group `splitter.readers`, each named for a file extension."""

from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING

from splitter.document.cleaning import storable
from splitter.document.errors import SplitError
from splitter.document.model import Document
from splitter.readers.file import File

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

GROUP = "splitter.readers"


@cache
def installed() -> dict[str, "EntryPoint"]:
    from importlib.metadata import entry_points  # slow to import and to call, so built-in formats never come here

    return {point.name.lower(): point for point in entry_points(group=GROUP)}


def load(name: str) -> Callable[[File], Document]:
    point = installed()[name]
    try:
        plugin: Callable[[File], Document] = point.load()
    except Exception as error:
        message = f"the reader plug-in for {name} ({point.value}) does not load: {error}"
        raise SplitError("unsupported_format", message) from error

    def read(file: File) -> Document:
        document = plugin(file)
        document.text = storable(document.text)
        return document

    return read
