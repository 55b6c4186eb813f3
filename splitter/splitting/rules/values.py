"""The kinds of value that options take: how each is checked, described, published and typed on a command line."""

import json
import os
import re
from collections.abc import Callable, Collection, Set
from difflib import get_close_matches
from typing import Any, NamedTuple

LARGEST_SIZE = 100_000
LONGEST_STRING = 10_000
LONGEST_LIST = 100
MOST_IDS = 100_000
LONGEST_ID = 200

_TRUE, _FALSE = {"true", "yes", "y", "on", "1"}, {"false", "no", "n", "off", "0"}
_NONE = {"", "none", "null"}
_LONGEST_NAME = 80  # more is no typing slip, and comparing it would be slow
_ELSEWHERE = {"chunk_size": "max_size", "separator": "delimiter", "separators": "delimiter"}  # other splitters' names


class Kind(NamedTuple):
    description: str  # follows "must be"
    accepts: Callable[[Any], bool]
    schema: dict[str, Any]  # JSON Schema
    parse: Callable[[list[str]], object]  # from each `-o` of its key; what makes no sense is left for `accepts`


def unknown(noun: str, name: str, known: Collection[str]) -> str:
    """Say that `name` is not one of `known`, and which of them is nearest."""
    name = name[:_LONGEST_NAME]
    nearest = get_close_matches(_ELSEWHERE.get(name.lower(), name.lower()), known, n=1, cutoff=0.5)
    advice = f"did you mean `{nearest[0]}`?" if nearest else f"choose from {', '.join(sorted(known))}"
    return f"unknown {noun} {name!r}: {advice}"


def number(least: int) -> Kind:
    return Kind(
        f"a whole number from {least} to {LARGEST_SIZE:,}",
        lambda value: type(value) is int and least <= value <= LARGEST_SIZE,
        {"type": "integer", "minimum": least, "maximum": LARGEST_SIZE},
        _parse_number,
    )


def one_of(*words: str) -> Kind:
    return Kind(
        f"{', '.join(words[:-1])} or {words[-1]}",
        lambda value: value in words,
        {"enum": list(words)},
        lambda typed: _parse_name([typed[-1].lower()]),
    )


def list_of(item: Kind, description: str, parse: Callable[[list[str]], object]) -> Kind:
    return Kind(
        description,
        lambda value: isinstance(value, list | tuple) and len(value) <= LONGEST_LIST and all(map(item.accepts, value)),
        {"type": "array", "items": item.schema, "maxItems": LONGEST_LIST},
        parse,
    )


def _parse_name(typed: list[str]) -> str | None:
    name = typed[-1].strip()
    return None if name.lower() in _NONE else name


def _parse_number(typed: list[str]) -> int | str | None:
    digits = _parse_name(typed)
    if digits and re.fullmatch(r"[+-]?(\d{1,12}|\d{1,3}([,_ ]\d{3}){1,3})", digits):
        return int(re.sub("[,_ ]", "", digits))
    return digits


def _parse_switch(typed: list[str]) -> bool | str:
    word = typed[-1].strip().lower()
    return word in _TRUE if word in _TRUE | _FALSE else word


def _parse_names(typed: list[str]) -> list[str]:
    """A list as JSON, Python or plain commas would have it, whichever quotes the shell has left."""
    return [name for value in typed if _parse_name([value]) for name in re.findall(r"""[^\s,，;\[\]"']+""", value)]


def _parse_delimiters(typed: list[str]) -> list[object]:
    """Each is a JSON list of strings, or else one delimiter as it stands."""
    delimiters: list[object] = []
    for value in typed:
        items = _json_items(value)
        delimiters += items if items and all(isinstance(item, str) for item in items) else [value]
    return delimiters


def _parse_json_items(typed: list[str]) -> list[object]:
    return [item for value in typed for item in _json_items(value)]


def _json_items(value: str) -> list[object]:
    """The items of a JSON list, or one JSON object. Anything else stands for itself."""
    try:
        parsed = json.loads(value)
    except (ValueError, RecursionError):
        return [value]
    return parsed if isinstance(parsed, list) else [parsed if isinstance(parsed, dict) else value]


def _is_heading(value: object) -> bool:
    """Whether it has the keys that it needs, and only known ones with the right kinds of value."""
    return (
        isinstance(value, dict)
        and value.keys() >= {*NEEDED_HEADING_KEYS}
        and all(key in HEADING_KEYS and HEADING_KEYS[key].accepts(item) for key, item in value.items())
    )


def _are_ids(value: object) -> bool:
    return (
        isinstance(value, list | tuple | Set)
        and len(value) <= MOST_IDS
        and all(isinstance(item, str) and len(item) <= LONGEST_ID and item.isprintable() for item in value)
    )


SWITCH = Kind("true or false", lambda value: isinstance(value, bool), {"type": "boolean"}, _parse_switch)
STRING = Kind(
    f"a string of 1 to {LONGEST_STRING:,} characters",
    lambda value: isinstance(value, str) and 0 < len(value) <= LONGEST_STRING,
    {"type": "string", "minLength": 1, "maxLength": LONGEST_STRING},
    lambda typed: typed[-1],
)
PATTERN = Kind(*STRING)  # a kind of its own, so that whatever holds a pattern can be compiled ahead
NAMES = list_of(STRING, f"a list of at most {LONGEST_LIST} names", _parse_names)
TOKENIZER = Kind(
    "the name of a tokenizer",
    lambda value: STRING.accepts(value) or isinstance(value, os.PathLike) or callable(value),
    STRING.schema,
    _parse_name,
)
DELIMITERS = Kind(
    f"{STRING.description}, or a list of 1 to {LONGEST_LIST} of them",
    lambda value: STRING.accepts(value) or (NAMES.accepts(value) and bool(value)),
    {"anyOf": [STRING.schema, NAMES.schema | {"minItems": 1}]},
    _parse_delimiters,
)
IDS = Kind(
    f"a list of at most {MOST_IDS:,} chunk ids",
    _are_ids,
    {"type": "array", "items": {"type": "string", "maxLength": LONGEST_ID}, "maxItems": MOST_IDS},
    _parse_names,
)
RULE_BY_FORMAT = Kind(
    "a table of rule names",
    lambda value: isinstance(value, dict) and all(map(STRING.accepts, value.values())),
    {"type": "object", "additionalProperties": STRING.schema},
    _parse_json_items,
)
LABEL_LEVELS = {"annex": 0, "part": 1, "subpart": 2, "chapter": 3, "subchapter": 4, "article": 6, "section": 7}
LABELS = Kind(
    f"a table with lists of words under {', '.join(LABEL_LEVELS)}",
    lambda value: (
        isinstance(value, dict) and value.keys() <= {*LABEL_LEVELS} and all(map(NAMES.accepts, value.values()))
    ),
    {"type": "object", "additionalProperties": NAMES.schema},
    _parse_json_items,
)

HEADING_KEYS = {
    "level": number(1),
    "pattern": PATTERN,
    "not_under": list_of(number(1), "a list of levels", _parse_json_items),
    "fallback": SWITCH,
}
NEEDED_HEADING_KEYS = ("level", "pattern")
_HEADING = Kind(
    "a heading",
    _is_heading,
    {
        "type": "object",
        "properties": {key: kind.schema for key, kind in HEADING_KEYS.items()},
        "required": list(NEEDED_HEADING_KEYS),
        "additionalProperties": False,
    },
    _parse_json_items,
)
HEADINGS = list_of(_HEADING, 'a list of headings like {"level": 1, "pattern": "Part [A-Z]"}', _parse_json_items)
