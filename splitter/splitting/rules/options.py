"""The keys that jobs and rule files may set, and the checks on their values."""

import os
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from splitter.document.errors import SplitError
from splitter.splitting.methods import METHODS
from splitter.splitting.processors import registry as processors
from splitter.splitting.rules.spelling import unknown

LARGEST_SIZE = 100_000
LONGEST_STRING = 10_000
LONGEST_LIST = 100

DEFAULTS: Mapping[str, object] = {
    "max_size": 1000,
    "overlap": 0,
    "min_size": 0,
    "pack": False,
    "heading_context": False,
    "processors": [],
}


class Kind(NamedTuple):
    description: str
    accepts: Callable[[Any], bool]


def _number(least: int) -> Kind:
    return Kind(
        f"a whole number from {least} to {LARGEST_SIZE:,}",
        lambda value: type(value) is int and least <= value <= LARGEST_SIZE,
    )


def _is_string(value: object) -> bool:
    return isinstance(value, str) and 0 < len(value) <= LONGEST_STRING


def _is_list(value: object, accepts: Callable[[Any], bool]) -> bool:
    return isinstance(value, list | tuple) and len(value) <= LONGEST_LIST and all(map(accepts, value))


_SWITCH = Kind("true or false", lambda value: isinstance(value, bool))
_STRING = Kind(f"a string of 1 to {LONGEST_STRING:,} characters", _is_string)

OPTIONS = {
    "max_size": _number(1),
    "overlap": _number(0),
    "min_size": _number(0),
    "parent_size": _number(2),
    "pack": _SWITCH,
    "heading_context": _SWITCH,
    "pattern": _STRING,
    "delimiter": Kind(
        f"{_STRING.description}, or a list of 1 to {LONGEST_LIST} of them",
        lambda value: _is_string(value) or (_is_list(value, _is_string) and bool(value)),
    ),
    "tokenizer": Kind(
        "the name of a tokenizer", lambda value: _is_string(value) or isinstance(value, os.PathLike) or callable(value)
    ),
    "processors": Kind(f"a list of at most {LONGEST_LIST} names", lambda value: _is_list(value, _is_string)),
}

_RULE_KEYS = OPTIONS | {
    "description": _STRING,
    "extends": _STRING,
    "method": _STRING,
    "headings": Kind("a list of [[headings]] tables", lambda value: _is_list(value, lambda v: isinstance(v, dict))),
    "unfinished_line": _STRING,
    "question": _STRING,
    "answer": _STRING,
    "question_column": _STRING,
    "answer_column": _STRING,
    "formats": Kind(
        "a table of rule names", lambda value: isinstance(value, dict) and all(map(_is_string, value.values()))
    ),
}

_HEADING_KEYS = {
    "level": _number(1),
    "pattern": _STRING,
    "not_under": Kind("a list of levels", lambda value: _is_list(value, _number(1).accepts)),
    "fallback": _SWITCH,
}


def check_options(options: Mapping[str, Any]) -> None:
    """Check each of a job's options by itself."""
    _check(options, OPTIONS, "option")


def check_rule_keys(keys: Mapping[str, Any]) -> None:
    """Check each key of a rule file by itself."""
    _check(keys, _RULE_KEYS, "key")
    if "method" in keys and keys["method"] not in METHODS:
        raise _invalid(unknown("method", keys["method"], METHODS))
    for heading in keys.get("headings", ()):
        _check(heading, _HEADING_KEYS, "`headings` key")
        _require(heading, ("level", "pattern"), "each of `headings`")


def check_sizes(settings: Mapping[str, Any]) -> None:
    """Check the sizes against each other, once a job's options lie over its rule's."""
    max_size = settings["max_size"]
    if settings["overlap"] >= max_size:
        raise _invalid(f"`overlap` ({settings['overlap']}) must be below `max_size` ({max_size})")
    if settings["min_size"] > max_size:
        raise _invalid(f"`min_size` ({settings['min_size']}) must not be above `max_size` ({max_size})")
    if "parent_size" in settings and settings["parent_size"] <= max_size:
        raise _invalid(f"`parent_size` ({settings['parent_size']}) must be above `max_size` ({max_size})")


def check_fits_method(keys: Mapping[str, Any], method: str) -> None:
    """Heading patterns in a rule of another kind would be passed over in silence."""
    if "headings" in keys and method != "heading":
        raise _invalid('key `headings` works only in a rule based on `heading`: add extends = "heading"')


def check_complete(settings: Mapping[str, Any]) -> None:
    _require(settings, METHODS[settings["method"]].requires, f"the rule `{settings['rule']}`")


def _check(values: Mapping[str, Any], kinds: Mapping[str, Kind], noun: str) -> None:
    for name, value in values.items():
        if name not in kinds:
            raise _invalid(unknown(noun, name, kinds))
        if not kinds[name].accepts(value):
            raise _invalid(f"{noun} `{name}` must be {kinds[name].description}, not {value!r:.60}")
    for name in values.get("processors", ()):
        if not processors.exists(name):
            raise _invalid(f"{noun} `processors`: {unknown('processor', name, processors.names())}")


def _require(values: Mapping[str, Any], names: Iterable[str], owner: str) -> None:
    for name in names:
        if name not in values:
            raise _invalid(f"{owner} needs `{name}`")


def _invalid(message: str) -> SplitError:
    return SplitError("invalid_request", message)
