"""Runs the patterns of jobs and rule files, which may be wrong or may never finish."""

import re
import time
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, NamedTuple

from splitter.document.errors import SplitError

if TYPE_CHECKING:
    import regex

# Processor time for all the patterns of one split. A sound pattern needs a small share of it.
BASE_SECONDS = 4.0
SECONDS_PER_MILLION_CHARACTERS = 2.0

# The compiler writes out every repeat that must match, at up to 2 kB a step, and no timeout covers that.
MOST_STEPS = 200_000
_GROUP_STEPS = 40  # a capture is slow to compile many times over
_FOLDING_STEPS = 100  # full case folding makes a set into that many branches

_PART = re.compile(
    r"""(?P<comment>\(\?\#[^)]*+\)) | (?P<open>\((?:\?[:>=!|]|\?<[=!])?) | (?P<close>\))
      | (?:(?P<plus>\+) | \{\s*+(?P<least>\d[\d\s]*+)(?:,[\d\s]*+)?\} | [*?]) [+?]?
      | (?P<set>\[\^?+\]?+(?:\\.|\[:\^?\w+:\]|[^\]])*+\]) | \\[pPN]\{[^}]*+\} | \\?.""",
    re.VERBOSE | re.DOTALL,
)
_IGNORED_IF_VERBOSE = re.compile(r"(?s)(\\.|\[\^?+\]?+(?:\\.|[^\]])*+\]|\(\?#)|\s++|#[^\n]*+")
_FLAGS = re.compile(r"\(\?(\w+)[-:)]")


class Match(NamedTuple):
    start: int
    end: int
    label: str | None  # what the group named `label` took


def compile(pattern: str, key: str) -> "regex.Pattern[str]":
    """`key` is the option or key that the pattern came from."""
    import regex

    check_steps([pattern], key)
    try:
        return regex.compile(pattern, regex.MULTILINE)
    except (regex.error, ValueError, KeyError, RecursionError, OverflowError) as error:
        raise SplitError("invalid_request", f"`{key}` is not a valid pattern: {error}") from error


def check_steps(patterns: Iterable[str], key: str) -> None:
    """Refuse patterns that would take too long, or too much memory, to compile."""
    if sum(map(_steps, patterns)) > MOST_STEPS:
        message = f"`{key}` has repeats that multiply to over {MOST_STEPS:,} steps: lower its counts, or nest fewer"
        raise SplitError("invalid_request", message)


@lru_cache(maxsize=256)
def _steps(pattern: str) -> int:
    """About how long the pattern is once written out. A repeat is its least count and one more: `(?:ab){2,}` is 6."""
    flags = "".join(_FLAGS.findall(pattern))
    if "x" in flags:
        pattern = _IGNORED_IF_VERBOSE.sub(r"\1", pattern)
    folds = "i" in flags and ("f" in flags or "V1" in flags)
    groups = [[0]]  # for each open group, the steps of its items
    for part in _PART.finditer(pattern):
        items = groups[-1]
        if part["open"]:
            groups.append([_GROUP_STEPS if part["open"] == "(" else 0, 0])
        elif part["close"] and len(groups) > 1:
            groups.pop()
            groups[-1].append(max(sum(items), 1))
        elif part["plus"] or part["least"]:
            least = int("".join((part["least"] or "1").split()).lstrip("0")[:9] or 0)
            items[-1] = min(items[-1] * (least + 1), MOST_STEPS + 1)
        elif part["set"]:
            items.append(len(part["set"]) // 4 + (_FOLDING_STEPS if folds else 1))
        elif not part["comment"] and part[0][0] not in "*?":
            items.append(1)
    return sum(map(sum, groups))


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
        except MemoryError:  # the `regex` package bounds its own stack
            raise SplitError("invalid_request", f"`{key}` recurses or backtracks too deeply: simplify it") from None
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
