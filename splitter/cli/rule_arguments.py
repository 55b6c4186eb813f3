"""The arguments that say how to read and cut a file, for `split` and `submit` alike."""

import argparse
from pathlib import Path
from typing import Any

from splitter.cli.earlier_output import ids_in
from splitter.document.errors import SplitError
from splitter.splitting.rules.checks import check_options
from splitter.splitting.rules.options import OPTIONS
from splitter.splitting.rules.values import SWITCH

_WITH_FLAGS = ("max_size", "overlap")


def add_rule_arguments(parser: argparse.ArgumentParser, rule_help: str) -> None:
    parser.add_argument("--rule", default="auto", help=f"{rule_help} (default: auto; `splitter rules` lists them)")
    for name in _WITH_FLAGS:
        parser.add_argument(f"--{name.replace('_', '-')}", metavar="N", help=OPTIONS[name].help)
    parser.add_argument(
        "-o",
        "--option",
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="an option, such as pack=true or processors=remove_urls,dedupe. "
        + " ".join(f"{name}: {option.help}" for name, option in OPTIONS.items() if name not in _WITH_FLAGS),
    )
    parser.add_argument(
        "--previous",
        type=Path,
        metavar="FILE",
        help="keep the chunks of an earlier version: its output as jsonl or json, or its ids, one a line",
    )
    parser.add_argument("--format", help="the file's format, if its name and content do not tell")
    parser.add_argument("--encoding", help="a text file's encoding, in place of the detected one")


def options_of(arguments: argparse.Namespace) -> dict[str, Any]:
    """A value's type comes from its key, so `delimiter=1` is a string."""
    typed: dict[str, list[str]] = {}
    for pair in arguments.option:
        key, value = _key_and_value(pair)
        typed.setdefault(key, []).append(value)
    typed |= {key: [value] for key in _WITH_FLAGS if (value := getattr(arguments, key)) is not None}
    options = {key: OPTIONS[key].kind.parse(values) if key in OPTIONS else values for key, values in typed.items()}
    options = {key: value for key, value in options.items() if value is not None}
    if arguments.previous:
        options["previous"] = ids_in(arguments.previous)
    # Processors aside: the service may have plug-ins that are not installed here.
    check_options({key: value for key, value in options.items() if key != "processors"})
    return options


def _key_and_value(pair: str) -> tuple[str, str]:
    key, equals, value = pair.partition("=")
    key = key.strip().lower().replace("-", "_")
    if key in ("rule", "format", "encoding"):
        raise SplitError("invalid_request", f"`{key}` is no option of a rule: use --{key}")
    if not equals and not (key in OPTIONS and OPTIONS[key].kind is SWITCH):
        raise SplitError("invalid_request", f"-o takes KEY=VALUE, and {pair!r} has no =")
    return key, value if equals else "true"
