"""Which headings a position stands under."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from splitter.document.model import Heading
from splitter.splitting.boundaries.scanning import skip_blank


class Outline:
    def __init__(self, text: str, headings: Sequence[Heading]) -> None:
        self._text = text
        self._starts = [heading.start for heading in headings]
        self._paths: list[tuple[str, ...]] = []
        stack: list[Heading] = []
        for heading in headings:
            while stack and stack[-1].level >= heading.level:
                stack.pop()
            stack.append(heading)
            self._paths.append(tuple(entry.title for entry in stack if entry.title))

        # For each heading, where the text resumes after it and after any headings that directly follow it.
        self._bodies = [skip_blank(text, heading.end) for heading in headings]
        for index in reversed(range(len(headings) - 1)):
            if self._bodies[index] >= self._starts[index + 1]:
                self._bodies[index] = self._bodies[index + 1]

    def path(self, start: int, end: int) -> tuple[str, ...]:
        """The titles over the stretch's first character outside a heading, or down to its last heading if none is."""
        position = skip_blank(self._text, start)
        index = bisect_right(self._starts, position) - 1
        if index < 0:
            return ()
        if position < self._bodies[index]:
            index = bisect_left(self._starts, min(self._bodies[index], end)) - 1
        return self._paths[index]
