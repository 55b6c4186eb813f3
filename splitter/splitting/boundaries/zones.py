"""Stretches of a text that can be looked up by position."""

from bisect import bisect_left
from collections.abc import Iterable

from splitter.document.model import Span


class Zones:
    """Spans that overlap become one."""

    def __init__(self, spans: Iterable[tuple[int, int]]) -> None:
        self._starts: list[int] = []
        self._ends: list[int] = []
        for start, end in sorted(spans):
            if self._ends and start < self._ends[-1]:
                self._ends[-1] = max(self._ends[-1], end)
            else:
                self._starts.append(start)
                self._ends.append(end)

    def __bool__(self) -> bool:
        return bool(self._starts)

    def around(self, position: int) -> Span | None:
        """The zone that a cut here would divide."""
        index = bisect_left(self._starts, position) - 1
        if index >= 0 and position < self._ends[index]:
            return Span(self._starts[index], self._ends[index])
        return None

    def before(self, position: int) -> Span | None:
        """The last zone that starts before this position."""
        index = bisect_left(self._starts, position) - 1
        return Span(self._starts[index], self._ends[index]) if index >= 0 else None
