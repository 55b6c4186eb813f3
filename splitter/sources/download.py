"""What a fetch gives, and the size limit that every kind of source is read under."""

import io
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from splitter.document.errors import SplitError

BLOCK_BYTES = 256 * 1024


class Download(NamedTuple):
    data: bytes
    filename: str | None
    content_type: str | None


@dataclass(frozen=True, slots=True)
class Meter:
    max_bytes: int
    progress: Callable[[float], None]

    def read_all(self, read: Callable[[int], bytes], expected: int | None) -> bytes:
        """Reads to the end. An `expected` size allows an early refusal and gives progress, but is not trusted."""
        self.check(expected or 0)
        data = io.BytesIO()  # hands over its buffer with no copy
        while block := read(BLOCK_BYTES):
            data.write(block)
            self.check(data.tell())
            if expected:
                self.progress(min(data.tell() / expected, 1.0))
        return data.getvalue()

    def check(self, size: int) -> None:
        if size > self.max_bytes:
            raise SplitError("too_large", f"the source is over {self.max_bytes:,} bytes (SPLITTER_MAX_SOURCE_BYTES)")
