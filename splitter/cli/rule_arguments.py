"""The arguments that say how to read and cut a file, for `split` and `submit` alike."""

import argparse
import json
import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from splitter.document.errors import SplitError
from splitter.splitting.rules.options import check_options

_TRUE, _FALSE = {"true", "yes", "y", "on", "1"}, {"false", "no", "n", "off", "0"}
_NONE = {"", "none", "null"}


def add_rule_arguments(parser: argparse.ArgumentParser, rule_help: str) -> None:
    parser.add_argument("--rule", default="auto", help=f"{rule_help} (default: auto; `splitter rules` lists them)")
    parser.add_argument("--max-size", metavar="N", help="the largest chunk, in characters or tokens (default: 1000)")
    parser.add_argument("--overlap", metavar="N", help="how much neighbours may share (default: 0)")
    parser.add_argument(
        "-o",
        "--option",
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="any option of the rule, such as pack=true, tokenizer=cl100k_base or processors=remove_urls,dedupe",
    )
    parser.add_argument("--format", help="the file's format, if its name and content do not tell")
    parser.add_argument("--encoding", help="a text file's encoding, in place of the detected one")


def options_of(arguments: argparse.Namespace) -> dict[str, Any]:
    """A value's type comes from its key, so `delimiter=1` is a string."""
    typed: dict[str, list[str]] = {}
    for pair in arguments.option:
        key, value = _key_and_value(pair)
        typed.setdefault(key, []).append(value)
    typed |= {key: [value] for key in ("max_size", "overlap") if (value := getattr(arguments, key)) is not None}
    options = {key: _READERS.get(key, _last)(values) for key, values in typed.items()}
    options = {key: value for key, value in options.items() if value is not None}
    # Processors aside: the service may have plug-ins that are not installed here.
    check_options({key: value for key, value in options.items() if key != "processors"})
    return options


def _key_and_value(pair: str) -> tuple[str, str]:
    key, equals, value = pair.partition("=")
    key = key.strip().lower().replace("-", "_")
    if key in ("rule", "format", "encoding"):
        raise SplitError("invalid_request", f"`{key}` is no option of a rule: use --{key}")
    if not equals and _READERS.get(key) is not _switch:
        raise SplitError("invalid_request", f"-o takes KEY=VALUE, and {pair!r} has no =")
    return key, value if equals else "true"


def _last(values: list[str]) -> str:
    return values[-1]


def _name(values: list[str]) -> str | None:
    name = values[-1].strip()
    return None if name.lower() in _NONE else name


def _number(values: list[str]) -> int | str | None:
    digits = _name(values)
    if digits and re.fullmatch(r"[+-]?(\d{1,12}|\d{1,3}([,_ ]\d{3}){1,3})", digits):
        return int(re.sub("[,_ ]", "", digits))
    return digits


def _switch(values: list[str]) -> bool | str:
    word = values[-1].strip().lower()
    return word in _TRUE if word in _TRUE | _FALSE else word


def _names(values: list[str]) -> list[str]:
    """A list as JSON, Python or plain commas would have it, whichever quotes the shell has left."""
    return [name for value in values if _name([value]) for name in re.findall(r"""[^\s,，;\[\]"']+""", value)]


def _delimiters(values: list[str]) -> list[str]:
    return [delimiter for value in values for delimiter in _json_strings(value) or [value]]


def _json_strings(value: str) -> list[str]:
    with suppress(ValueError, RecursionError):
        if isinstance(items := json.loads(value), list) and all(isinstance(item, str) for item in items):
            return items
    return []


_READERS: dict[str, Callable[[list[str]], object]] = {
    "max_size": _number,
    "min_size": _number,
    "overlap": _number,
    "parent_size": _number,
    "pack": _switch,
    "heading_context": _switch,
    "tokenizer": _name,
    "processors": _names,
    "delimiter": _delimiters,
}
