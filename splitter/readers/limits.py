"""The bounds on what a reader takes. Each is well above real files, and is checked before the work that it bounds."""

from splitter.splitting.errors import SplitError

UNPACK_FACTOR = 4  # times the limit on a source
MAX_MEMBERS = 100_000  # files in one archive; a deck of 1,000 slides has about 5,000
MAX_CELLS = 20_000_000  # in one document, with the blanks between values: 500,000 rows of 40
MAX_DEPTH = 200  # of JSON values and of Office markup, which are walked by recursion


def check_source(size: int, max_bytes: int) -> None:
    if size > max_bytes:
        raise too_large(f"the source has {size:,} bytes", max_bytes)


def check_cells(count: int) -> None:
    if count > MAX_CELLS:
        raise too_large("the document's tables have too many cells", MAX_CELLS)


def check_depth(depth: int) -> None:
    if depth > MAX_DEPTH:
        raise too_deep()


def too_deep(limit: int = MAX_DEPTH) -> SplitError:
    return SplitError("too_large", f"the document is nested more than {limit:,} levels deep: flatten it")


def too_large(cause: str, limit: int) -> SplitError:
    return SplitError("too_large", f"{cause}, and the limit is {limit:,}: divide it into smaller files")
