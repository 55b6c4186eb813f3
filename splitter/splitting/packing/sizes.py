"""Measuring stretches of a text, in characters or in tokens."""

from collections.abc import Callable

_FIRST_RATE = 4.0  # characters a token, until the text has shown its own
_MEMORY = 0.5  # the weight that earlier counts keep in the rate
_AIM = 0.98  # a little short of the limit, as a miss costs a second count
_ROUNDING = 2  # tokens; under a small limit, the rate is too coarse to aim short
_SLACK = 8  # a word cut short can take a few more tokens than the whole word


class Characters:
    """Sizes that are known without looking at the text."""

    exact = True

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self.count: Callable[[str], int] = len

    def size(self, context: str, start: int, end: int) -> int:
        """The size of the context and the stretch. Past the limit it may be too low, but is still past it."""
        return len(context) + end - start

    def length(self, size: int) -> int:
        """About how many characters make this size."""
        return size

    def longest(self, size: int | None = None) -> int:
        """More characters than this size, or else the limit, is likely to take."""
        return (size or self.limit) + 1

    def reach(self, context: str, start: int) -> int:
        """About where a chunk from `start` is full."""
        return start + self.limit - len(context)

    def horizon(self, start: int, end: int) -> int:
        """A position, up to `end`, that no chunk from `start` can pass."""
        return min(start + self.limit, end)


class Tokens:
    """Sizes that have to be counted. Tokens do not add up, so a chunk is always counted as one final string."""

    exact = False

    def __init__(self, limit: int, text: str, count: Callable[[str], int]) -> None:
        self.limit = limit
        self.count = count
        self._text = text
        self._characters, self._tokens = _FIRST_RATE, 1.0

    def size(self, context: str, start: int, end: int) -> int:
        if end - start > 2 * self.length(self.limit) and self.horizon(start, end) < end:
            return self.limit + _SLACK
        return self._learn(context + self._text[start:end])

    def length(self, size: int) -> int:
        return int(size * self._characters / self._tokens)

    def longest(self, size: int | None = None) -> int:
        return 2 * self.length((size or self.limit) + _SLACK)

    def reach(self, context: str, start: int) -> int:
        return start + self.length(int(self.limit * _AIM) + _ROUNDING) - len(context)

    def horizon(self, start: int, end: int) -> int:
        span = self.length(self.limit + _SLACK) * 5 // 4 + 1
        while start + span < end and self._learn(self._text[start : start + span]) <= self.limit + _SLACK:
            span *= 2
        return min(start + span, end)

    def _learn(self, string: str) -> int:
        size = self.count(string)
        self._characters = self._characters * _MEMORY + len(string)
        self._tokens = self._tokens * _MEMORY + max(size, 1)
        return size


Sizer = Characters | Tokens
