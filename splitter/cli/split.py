"""`splitter split`: cuts one file, with no servers."""

import argparse
from dataclasses import fields
from pathlib import Path
from typing import Any

from splitter import Chunk, split_file
from splitter.cli import output
from splitter.cli.rule_arguments import add_rule_arguments, options_of

_FIELDS = [field.name for field in fields(Chunk)]


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE")
    add_rule_arguments(parser, "the name of a rule, or a TOML file with one")
    output.add_form_argument(parser)


def run(arguments: argparse.Namespace) -> None:
    path, options = arguments.file, options_of(arguments)
    result = split_file(path, arguments.rule, format=arguments.format, encoding=arguments.encoding, **options)
    chunks, parents = _plain(result.chunks), _plain(result.parents)
    output.show(output.Split(path, result.text, chunks, parents, result.warnings, result.document), arguments.to)


def _plain(chunks: list[Chunk]) -> list[dict[str, Any]]:
    return [{name: getattr(chunk, name) for name in _FIELDS} for chunk in chunks]
