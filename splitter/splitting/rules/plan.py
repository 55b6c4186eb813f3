"""A rule with its options settled. Jobs store it as JSON, so a key may be added but never renamed."""

import os
from collections.abc import Callable
from typing import Any, NotRequired, TypedDict

Tokenizer = str | os.PathLike[str] | Callable[[str], int]  # only the library passes more than a name


class HeadingPattern(TypedDict):
    """One `[[headings]]` table of a rule file."""

    level: int
    pattern: str
    not_under: NotRequired[list[int]]
    fallback: NotRequired[bool]


class Plan(TypedDict):
    rule: str
    method: str

    # Options, which a job may set
    max_size: int
    overlap: int
    min_size: int
    pack: bool
    heading_context: bool
    processors: list[str]
    tokenizer: NotRequired[Tokenizer]
    parent_size: NotRequired[int]
    delimiter: NotRequired[str | list[str]]
    pattern: NotRequired[str]

    # What only a rule file may set
    headings: NotRequired[list[HeadingPattern]]
    unfinished_line: NotRequired[str]
    question: NotRequired[str]
    answer: NotRequired[str]
    question_column: NotRequired[str]
    answer_column: NotRequired[str]
    formats: NotRequired[dict[str, dict[str, Any]]]  # by a document's format, the keys that replace those above
