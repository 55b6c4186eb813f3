"""Checks a job's options and a rule file's keys, and names what is wrong."""

from collections.abc import Iterable, Mapping
from typing import Any

from splitter.document.errors import SplitError
from splitter.splitting.methods import METHODS
from splitter.splitting.processors import registry as processors
from splitter.splitting.rules.options import OPTIONS
from splitter.splitting.rules.plan import KINDS
from splitter.splitting.rules.values import HEADING_KEYS, HEADINGS, NEEDED_HEADING_KEYS, STRING, Kind, unknown

_OPTION_KINDS = {name: option.kind for name, option in OPTIONS.items()}
_FILE_KINDS = KINDS | {"description": STRING, "extends": STRING}


def check_options(options: Mapping[str, Any]) -> None:
    """Check each of a job's options by itself."""
    _check(options, _OPTION_KINDS, "option")


def check_rule_keys(keys: Mapping[str, Any]) -> None:
    """Check each key of a rule file by itself."""
    _check(keys, _FILE_KINDS, "key")
    if "method" in keys and keys["method"] not in METHODS:
        raise _invalid(unknown("method", keys["method"], METHODS))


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
    for key in ("headings", "add_headings", "labels"):
        if keys.get(key) and method != "heading":
            raise _invalid(f'key `{key}` works only in a rule based on `heading`: add extends = "heading"')


def check_takes_headings(options: Mapping[str, Any], plans: Iterable[Mapping[str, Any]]) -> None:
    """`plans` are all that a job may be cut by, whatever its format."""
    if options.get("add_headings") and all(plan["method"] != "heading" for plan in plans):
        raise _invalid("option `add_headings` works only with `heading`, `legal` and the rules based on them")


def check_complete(settings: Mapping[str, Any]) -> None:
    _require(settings, METHODS[settings["method"]].requires, f"the rule `{settings['rule']}`")


def _check(values: Mapping[str, Any], kinds: Mapping[str, Kind], noun: str) -> None:
    for name, value in values.items():
        if name not in kinds:
            raise _invalid(unknown(noun, name, kinds))
        if not kinds[name].accepts(value):
            if kinds[name] is HEADINGS and isinstance(value, list):
                _blame_a_heading(name, value)
            raise _invalid(f"{noun} `{name}` must be {kinds[name].description}, not {value!r:.60}")
    for name in values.get("processors", ()):
        if not processors.exists(name):
            raise _invalid(f"{noun} `processors`: {unknown('processor', name, processors.names())}")


def _blame_a_heading(name: str, headings: list[object]) -> None:
    for heading in headings:
        if isinstance(heading, dict):
            _check({str(key): value for key, value in heading.items()}, HEADING_KEYS, f"`{name}` key")
            _require(heading, NEEDED_HEADING_KEYS, f"each of `{name}`")


def _require(values: Mapping[str, Any], names: Iterable[str], owner: str) -> None:
    for name in names:
        if name not in values:
            raise _invalid(f"{owner} needs `{name}`")


def _invalid(message: str) -> SplitError:
    return SplitError("invalid_request", message)
