"""The table of options. Their checks, defaults, help, command-line forms and published schema all come from here."""

import json
import os
from collections.abc import Callable, Collection, Mapping
from typing import Annotated, Any, NamedTuple, NotRequired, TypedDict

from splitter.splitting.rules.values import (
    DELIMITERS,
    HEADINGS,
    IDS,
    NAMES,
    PATTERN,
    SWITCH,
    TOKENIZER,
    Kind,
    number,
    one_of,
)

Tokenizer = str | os.PathLike[str] | Callable[[str], int]  # only the library passes more than a name


class HeadingPattern(TypedDict):
    """One of a rule file's `headings`, or of `add_headings`."""

    level: int
    pattern: str
    not_under: NotRequired[list[int]]
    fallback: NotRequired[bool]


class Option(NamedTuple):
    kind: Kind
    effect: str
    default: object = None  # with None, the key is absent until it is set
    always_stored: bool = False  # even at its default, because the first release reads it from every stored plan

    @property
    def help(self) -> str:
        return self.effect if self.default is None else f"{self.effect} Default: {json.dumps(self.default)}."


class Options(TypedDict, total=False):
    """What a job, a library call or a rule file may set."""

    max_size: Annotated[int, Option(number(1), "The largest chunk, in characters or tokens.", 1000, always_stored=True)]
    overlap: Annotated[int, Option(number(0), "The most that a chunk repeats of the last.", 0, always_stored=True)]
    min_size: Annotated[int, Option(number(0), "Join a smaller chunk to a neighbour.", 0, always_stored=True)]
    pack: Annotated[bool, Option(SWITCH, "Join whole units while they fit.", False, always_stored=True)]
    heading_context: Annotated[bool, Option(SWITCH, "Put the headings in `context`.", False, always_stored=True)]
    processors: Annotated[list[str], Option(NAMES, "Rewrite the text or drop chunks.", [], always_stored=True)]
    tokenizer: Annotated[Tokenizer, Option(TOKENIZER, "Count its tokens instead of characters.")]
    parent_size: Annotated[int, Option(number(2), "Also group the chunks into parents of up to this size.")]
    delimiter: Annotated[str | list[str], Option(DELIMITERS, "What the rule `delimiter` cuts at.")]
    pattern: Annotated[str, Option(PATTERN, "What opens a chunk under the rule `regex`.")]
    add_headings: Annotated[list[HeadingPattern], Option(HEADINGS, "Heading patterns to try before the rule's.", [])]
    previous: Annotated[Collection[str], Option(IDS, "The ids of an earlier version's chunks, to keep where possible.")]
    outline: Annotated[bool, Option(SWITCH, "Give the tree of headings and provisions.", False)]
    locations: Annotated[bool, Option(SWITCH, "Say where in the source each chunk stands.", False)]
    annotations: Annotated[bool, Option(SWITCH, "List a Word file's changes, comments and notes.", False)]
    tracked_changes: Annotated[str, Option(one_of("accept", "reject"), "`accept` or `reject` Word's.", "accept")]
    ocr: Annotated[
        str,
        Option(
            one_of("auto", "all", "pictures", "off"),
            "Send the converter scanned pages (`auto`), `all` pages, `pictures` too, or nothing (`off`).",
            "auto",
        ),
    ]


OPTIONS: dict[str, Option] = {name: hint.__metadata__[0] for name, hint in Options.__annotations__.items()}
DEFAULTS = {name: option.default for name, option in OPTIONS.items() if option.default is not None}
_IMPLIED = {name: default for name, default in DEFAULTS.items() if not OPTIONS[name].always_stored}


def without_unused(settings: Mapping[str, Any]) -> dict[str, Any]:
    """The settings as a job stores them. One that uses nothing new is then just what an older release would store."""
    return {name: value for name, value in settings.items() if name not in _IMPLIED or value != _IMPLIED[name]}
