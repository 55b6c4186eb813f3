"""A batch: the jobs that its files become, and how they went."""

import hashlib
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import NamedTuple

import orjson

from splitter.jobs.messages import MAX_JOB_ID_LENGTH
from splitter.jobs.results import MAX_OUTPUT_BYTES

MAX_FILES = 100_000
MAX_FAILURES = 1000  # that a summary lists

# One statement starts a page's jobs, so a page is small enough to hold up nothing.
PAGE_FILES = 500
PAGE_BYTES = 2**20

_NOT_IN_AN_ID = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


class Entry(NamedTuple):
    """What one file's job does not share with its batch."""

    job_id: str
    fingerprint: bytes
    source: bytes


class FailedFile(NamedTuple):
    job_id: str
    code: str
    message: str


@dataclass(frozen=True, slots=True)
class Tally:
    total: int
    succeeded: int
    failed: int
    cancelled: int
    failures: list[FailedFile]

    @property
    def live(self) -> int:
        return self.total - self.succeeded - self.failed - self.cancelled

    @property
    def percent(self) -> int:
        return percent_ended(self.total, self.live)

    def encode(self) -> str:
        """As a batch's output, with as many of the failures as fit."""
        sizes = accumulate(len(_encode(failure)) + 1 for failure in self.failures)
        room = MAX_OUTPUT_BYTES - len(_encode(replace(self, failures=[])))
        return _encode(replace(self, failures=self.failures[: sum(size <= room for size in sizes)])).decode()


def _encode(value: Tally | FailedFile) -> bytes:
    return orjson.dumps(value, default=FailedFile._asdict)


def percent_ended(total: int, live: int) -> int:
    return max(total - live, 0) * 100 // total if total else 100


def job_id_of(batch_id: str, name: str) -> str:
    """If no id can hold the name, it is what fits of it and a hash of the whole: `may/a very lo~4f1c09d27be35a68`."""
    whole = f"{batch_id}/{name}"
    if len(whole) <= MAX_JOB_ID_LENGTH and not _NOT_IN_AN_ID.search(name):
        return whole
    mark = "~" + hashlib.sha256(whole.encode(errors="surrogatepass")).hexdigest()[:16]
    return _NOT_IN_AN_ID.sub("_", whole[: MAX_JOB_ID_LENGTH - len(mark)]) + mark


def encode_pages(entries: Iterable[Entry], shared_bytes: int) -> Iterator[bytes]:
    """A line an entry, with tabs between its fields. `shared_bytes` is what each job copies from the batch."""
    lines: list[bytes] = []
    size = 0
    for job_id, fingerprint, source in entries:
        lines.append(b"\t".join([job_id.encode(), fingerprint.hex().encode(), source]))
        size += len(source) + shared_bytes
        if len(lines) == PAGE_FILES or size >= PAGE_BYTES:
            yield b"\n".join(lines)
            lines, size = [], 0
    if lines:
        yield b"\n".join(lines)


def decode_page(page: bytes) -> list[Entry]:
    lines = (line.split(b"\t") for line in page.split(b"\n"))
    return [
        Entry(job_id.decode(), bytes.fromhex(fingerprint.decode()), source) for job_id, fingerprint, source in lines
    ]
