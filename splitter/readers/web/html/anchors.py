"""Where text is in a page: under the nearest `id` at or before it.

Only the first text after each `id` is given an origin while the page is read, so the other blocks and cells stay plain
strings. Each origin is then stretched to the next.
"""

from splitter.document.model import Document, Origin, Place


class Anchors:
    def __init__(self, wanted: bool, prefix: str = "") -> None:
        self._wanted = wanted
        self._prefix = prefix
        self.waiting: Place | None = {"anchor": None} if wanted else None  # for the next visible text

    def meet(self, id: str | None) -> None:
        if id and self._wanted:
            self.waiting = {"anchor": self._prefix + id}

    def take(self) -> Place | None:
        place, self.waiting = self.waiting, None
        return place


def extend_origins(document: Document) -> None:
    text, origins = document.text, document.origins
    ends = [*(origin.start for origin in origins[1:]), len(text)]
    document.origins = [
        Origin(origin.start, origin.start + len(text[origin.start : end].rstrip()), origin.place)
        for origin, end in zip(origins, ends, strict=False)
    ]
