"""The `splitter` command. Each subcommand is a module with `configure(parser)` and `run(arguments)`."""

import argparse
import importlib
import os
import sys
from collections.abc import Sequence

from splitter.cli.errors import CommandError
from splitter.cli.output.escaping import harmless
from splitter.document.errors import SplitError
from splitter.version import __version__

COMMANDS = {
    "split": "split a file, with no servers",
    "rules": "list the rules",
    "submit": "send files to the service as a business system would, and print their chunks",
    "dev": "run the service on a private PostgreSQL and RabbitMQ",
    "serve": "run the service",
    "ocr": "run a converter that reads scans with Tesseract",
    "jobs": "list, show, retry or cancel jobs",
    "dead": "list or replay the messages that could not be answered",
    "results": "send a business's results again, or drop those that it does not take",
}


def build_parser(chosen: str | None) -> argparse.ArgumentParser:
    """Only the chosen command is imported, so that none waits for the libraries of the others."""
    parser = argparse.ArgumentParser(prog="splitter", description="Cut documents into chunks.")
    parser.add_argument("--version", action="version", version=f"splitter {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        if name == chosen:
            module = importlib.import_module(f"splitter.cli.{name}")
            module.configure(command)
            command.set_defaults(run=module.run)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    arguments = build_parser(argv[0] if argv else None).parse_args(argv)
    try:
        return int(arguments.run(arguments) or 0)
    except SplitError as error:
        print(harmless(f"splitter: {error.code}: {error.message}"), file=sys.stderr)  # it may quote a document
    except CommandError as error:
        print(harmless(f"splitter: {error}"), file=sys.stderr)
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # The reader left, as `head` does. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    return 1
