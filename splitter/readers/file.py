"""What a reader is given."""

from collections.abc import Callable
from dataclasses import dataclass

from splitter.document.limits import Budget

MAX_SOURCE_BYTES = 256 * 2**20


@dataclass(frozen=True, slots=True)
class File:
    """A source's bytes, and what its sender said of them."""

    data: bytes
    filename: str | None = None
    format: str | None = None
    content_type: str | None = None
    encoding: str | None = None
    max_bytes: int = MAX_SOURCE_BYTES  # an archive may unpack to four times this
    progress: Callable[[float], None] = lambda _: None  # told the share read so far, from 0 to 1
    # The job's options that a reader has to know. The first two cost time, so they are read only on request.
    locations: bool = False
    annotations: bool = False
    tracked_changes: str = "accept"
    ocr: str = "auto"
    has_converter: bool = False  # one that this job may use
    # Only for a member of a mail or an archive.
    depth: int = 0  # how many of those are around it
    budget: Budget | None = None
