"""Runs the patterns of jobs and rule files, which may be wrong or may never finish."""

import re
import time
from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from splitter.document.errors import SplitError

if TYPE_CHECKING:
    import regex

# Processor time for all the patterns of one split. A sound pattern needs a small share of it.
BASE_SECONDS = 5.0
SECONDS_PER_MILLION_CHARACTERS = 2.0


class Match(NamedTuple):
    start: int
    end: int
    label: str | None  # what the group named `label` took


def compile(pattern: str, key: str) -> "regex.Pattern[str]":
    """`key` is the option or key that the pattern came from."""
    import regex

    try:
        return regex.compile(pattern, regex.MULTILINE)
    except (regex.error, ValueError, KeyError, RecursionError, OverflowError) as error:
        raise SplitError("invalid_request", f"`{key}` is not a valid pattern: {error}") from error


class Searcher:
    """Searches one text against one clock. Patterns see CRLF as a plain line feed, unless they name `\\r`."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._seconds = BASE_SECONDS + SECONDS_PER_MILLION_CHARACTERS * len(text) / 1e6
        self._spent = 0.0

    def find(self, pattern: str, key: str) -> list[Match]:
        """Every match in the text."""
        if "\r" in pattern or r"\r" in pattern or not self._crlfs:
            return self.find_in(self._text, pattern, key)
        return [
            Match(start + bisect_left(self._crlfs, start), end + bisect_left(self._crlfs, end), label)
            for start, end, label in self.find_in(self._text.replace("\r\n", "\n"), pattern, key)
        ]

    def find_in(self, string: str, pattern: str, key: str) -> list[Match]:
        """Every match in a string taken from the text."""
        compiled = compile(pattern, key)
        started = time.thread_time()
        try:
            return list(_matches(compiled, string, max(self._seconds - self._spent, 0.0)))
        except TimeoutError:
            raise SplitError("timeout", f"`{key}` ran for over {self._seconds:.0f} s: simplify the pattern") from None
        finally:
            self._spent += time.thread_time() - started

    @cached_property
    def _crlfs(self) -> list[int]:
        """Where the CRLFs stand once each is one character."""
        return [match.start() - index for index, match in enumerate(re.finditer("\r\n", self._text))]


def _matches(pattern: "regex.Pattern[str]", string: str, seconds: float) -> Iterator[Match]:
    has_label = "label" in pattern.groupindex
    for match in pattern.finditer(string, timeout=seconds):
        yield Match(match.start(), match.end(), match["label"] if has_label else None)
