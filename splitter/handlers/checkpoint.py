"""What a job carries from one run to the next.

The checkpoint is a little JSON on the job's row, written in the commit that ends a run. Whatever is large stands in
pages, which go to and from the database one at a time, and which the checkpoint lists by name:

    {"revision": 1, "output": "{\\"ok\\":true}", "state": null, "pages": {"split": [4294967296, 4294967297]}}

A page is never changed, only replaced by one with a new number. So a run that dies leaves the last checkpoint whole.
"""

from collections.abc import Iterable, Iterator
from itertools import chain, count

import orjson

from splitter.handlers.assignment import Assignment, Link
from splitter.jobs.payload import FIRST_RELEASE_PAGE

PAGE_BYTES = 2**20


class Checkpoint:
    def __init__(self, assignment: Assignment, link: Link) -> None:
        self._link = link
        self._revision = assignment.envelope.revision
        stored = orjson.loads(assignment.payload.checkpoint or b"{}")
        if stored.get("revision") != self._revision:  # the first release begins a revision without clearing it
            stored = {}
        self.output: str | None = stored.get("output")  # these two are JSON
        self.state: str | None = stored.get("state")
        self._pages: dict[str, list[int]] = stored.get("pages", {})
        self._numbers = count(assignment.run << 32)
        # Earlier runs may have left pages that nothing lists. Saving this again deletes them.
        self._untidy = (self.encode(), self._listed()) if assignment.run > 1 else None

    def __contains__(self, name: str) -> bool:
        return name in self._pages

    def write(self, name: str, *pages: Iterable[bytes]) -> None:
        """Later runs see it once the checkpoint is saved, or has ended this run."""
        if self._untidy:
            self._link.save_checkpoint(*self._untidy)
            self._untidy = None
        numbers = []
        for body, number in zip(chain(*pages), self._numbers, strict=False):
            self._link.put_page(number, body)
            numbers.append(number)
        self._pages[name] = numbers

    def read(self, name: str) -> Iterator[bytes]:
        """Its pages, or none if nothing has this name."""
        for number in self._pages.get(name, ()):
            if (body := self._link.get_page(number)) is None:
                raise LookupError(f"a page of the job's {name} is gone")
            yield body

    def read_first_release_document(self) -> bytes | None:
        return self._link.get_page(FIRST_RELEASE_PAGE)

    def remove(self, *names: str) -> None:
        for name in names:
            self._pages.pop(name, None)

    def save(self) -> None:
        """In the middle of a run."""
        self._link.save_checkpoint(self.encode(), self._listed())
        self._untidy = None

    def encode(self) -> bytes:
        return orjson.dumps(
            {"revision": self._revision, "output": self.output, "state": self.state, "pages": self._pages}
        )

    def _listed(self) -> list[int]:
        return list(chain(*self._pages.values()))


def in_pages(data: bytes) -> Iterator[bytes]:
    return (data[start : start + PAGE_BYTES] for start in range(0, len(data), PAGE_BYTES))
