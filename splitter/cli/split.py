"""`splitter split`: cuts one file, with no servers."""

import argparse
from pathlib import Path

from splitter import split_file
from splitter.cli import output
from splitter.cli.rule_arguments import add_rule_arguments, options_of
from splitter.library import settle_plan
from splitter.splitting.result import optional_lists, plain_chunks
from splitter.splitting.rules.plan import for_format


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE")
    add_rule_arguments(parser, "the name of a rule, or a TOML file with one")
    output.add_form_argument(parser, markdown=True)


def run(arguments: argparse.Namespace) -> None:
    path, options = arguments.file, options_of(arguments)
    if arguments.to == "html":
        options["locations"] = True  # for the boxes on a PDF's pages
    elif arguments.to == "outline":
        options["outline"] = True
    result = split_file(path, arguments.rule, format=arguments.format, encoding=arguments.encoding, **options)
    chunks, parents = plain_chunks(result)
    text = result.markdown() if arguments.to == "markdown" else result.text
    used = for_format(settle_plan(arguments.rule, options), result.document["format"])
    split = output.Split(path, text, chunks, parents, result.warnings, result.document, optional_lists(result), used)
    output.show(split, arguments.to)
