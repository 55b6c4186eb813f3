"""The bounds on what a reader takes. Each is well above real files, and is checked before the work that it bounds."""

from collections.abc import Iterable
from typing import Any

from splitter.document.errors import SplitError

UNPACK_FACTOR = 4  # times the limit on a source
MAX_MEMBERS = 100_000  # files in one archive; a deck of 1,000 slides has about 5,000
MAX_LEVELS = 5  # of mails and archives inside one another
MAX_CELLS = 20_000_000  # in one document, with the blanks between values: 500,000 rows of 40
MAX_DEPTH = 200  # of JSON values and of Office markup, which are walked by recursion
MAX_HTML_DEPTH = 10_000  # old pages leave many tags open, but the parser's time grows with the square of this
MAX_CHARACTERS = 2**29  # of a document's tables, whose cells can all point to one long string


def check_source(size: int, max_bytes: int) -> None:
    if size > max_bytes:
        raise too_large(f"the source has {size:,} bytes", max_bytes)


class Budget:
    """What a mail or an archive, and all that is inside it, may unpack to."""

    def __init__(self, max_source_bytes: int) -> None:
        self._max_bytes = UNPACK_FACTOR * max_source_bytes
        self._bytes = self._members = self._levels = 0

    def spend(self, size: int = 0, members: int = 0) -> None:
        self._bytes += size
        self._members += members
        self.check()

    def reach(self, level: int) -> None:
        self._levels = max(self._levels, level)
        self.check()

    def check(self) -> None:
        """Once this fails, it always does."""
        if self._bytes > self._max_bytes:
            raise too_large(f"the file unpacks to at least {self._bytes:,} bytes", self._max_bytes)
        if self._members > MAX_MEMBERS:
            raise too_large(f"the file holds at least {self._members:,} mails and files", MAX_MEMBERS)
        check_depth(self._levels, MAX_LEVELS)


class CellCount:
    """The cells of one document. Add them before making them: a few bytes can ask for millions."""

    def __init__(self) -> None:
        self._count = 0

    def add(self, count: int) -> None:
        self._count += count
        check_cells(self._count)


def check_cells(count: int) -> None:
    if count > MAX_CELLS:
        raise too_large("the document's tables have too many cells", MAX_CELLS)


def check_characters(count: int) -> None:
    if count > MAX_CHARACTERS:
        raise too_large("the document's tables have too many characters", MAX_CHARACTERS)


def check_depth(depth: int, limit: int = MAX_DEPTH) -> None:
    if depth > limit:
        raise too_deep(limit)


def check_nesting(root: Iterable[Any]) -> None:
    """For an XML element, or any tree whose nodes iterate over their children."""
    level = [root]
    for _ in range(MAX_DEPTH):
        if not (level := [child for parent in level for child in parent]):
            return
    raise too_deep()


def too_deep(limit: int = MAX_DEPTH) -> SplitError:
    return SplitError("too_large", f"the document is nested more than {limit:,} levels deep: flatten it")


def too_large(cause: str, limit: int) -> SplitError:
    return SplitError("too_large", f"{cause}, and the limit is {limit:,}: divide it into smaller files")
