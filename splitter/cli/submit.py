"""`splitter submit`: sends files through the broker as a business system would, and prints their chunks."""

import argparse
import json
import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import orjson

from splitter.cli import output
from splitter.cli.errors import CommandError
from splitter.cli.ledger import Ledger
from splitter.cli.output.progress_bar import ProgressBar
from splitter.cli.rule_arguments import add_rule_arguments, options_of
from splitter.cli.sending import Sender, find_files
from splitter.cli.servers import find_broker
from splitter.client import Client, ClientError, Result
from splitter.client.messages import JobFields, check_business
from splitter.client.queues import spare_queue
from splitter.jobs.encoding import compact
from splitter.jobs.events import OPTIONAL_LISTS

OWN_BUSINESS = "splitter-submit"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="+", type=Path, metavar="FILE", help="a file, or a folder with all that is under it"
    )
    add_rule_arguments(parser, "the name of one of the service's rules")
    parser.add_argument(
        "--then",
        action="append",
        type=_a_step,
        metavar="TASK_TYPE[=JSON]",
        help="a step after the split, such as embed, with its input if it takes one; may be repeated",
    )
    output.add_form_argument(parser)
    parser.add_argument("--business", default=OWN_BUSINESS, help="whose jobs these are (default: %(default)s)")
    parser.add_argument("--again", action="store_true", help="also send a folder's files that succeeded before")


def run(arguments: argparse.Namespace) -> int:
    has_folder = any(path.is_dir() for path in arguments.files)
    has_several = has_folder or len(arguments.files) > 1
    if arguments.to == "html" and has_several:
        raise CommandError("--to html makes one page, so it takes one file")
    options = options_of(arguments) | ({"outline": True} if arguments.to == "outline" else {})
    needs_text = arguments.to in ("json", "html", "outline")
    fields = JobFields(rule=arguments.rule, options=options, progress=True, include_text=needs_text)
    if arguments.then:
        fields["then"] = arguments.then
    files = find_files(arguments.files)
    bar = ProgressBar({job_id: file.path.name for job_id, file in files.items()})
    failures: list[tuple[Path, str]] = []

    def show(path: Path, result: Result) -> None:
        with bar.hidden():
            output.show(_split_of(path, result, options), arguments.to, label=has_several)

    def fail(path: Path, problem: str) -> None:
        failures.append((path, problem))
        if not has_folder:  # among a folder's many results it would be missed, so it waits for the summary
            with bar.hidden():
                output.complain(path, problem)

    with _connect(arguments.business, bar) as client:
        reading = {"format": arguments.format, "encoding": arguments.encoding}
        sender = Sender(client, fields, reading, _ledger(arguments, fields) if has_folder else None, bar, show, fail)
        try:
            with bar.shown():
                sender.send(files)
        finally:
            if has_folder:
                _sum_up(sender, failures, len(files))
    return 1 if failures else 0


def _a_step(argument: str) -> dict[str, Any]:
    task_type, has_input, value = argument.partition("=")
    try:
        return {"task_type": task_type, "input": json.loads(value) if has_input else None}
    except ValueError as error:
        raise argparse.ArgumentTypeError(f"the input of {task_type} is not JSON: {error}") from None


def _ledger(arguments: argparse.Namespace, fields: JobFields) -> Ledger:
    """A look on the terminal does not count as a run into a file, nor a run on one service as one on another."""
    url, namespace = find_broker()
    terms = [url.rpartition("@")[2], namespace, arguments.business, fields, arguments.to, sys.stdout.isatty()]
    return Ledger(terms, again=arguments.again)


def _sum_up(sender: Sender, failures: list[tuple[Path, str]], total: int) -> None:
    for path, problem in sorted(failures):
        output.complain(path, problem)
    said = f"{sender.succeeded:,} succeeded, {len(failures):,} failed"
    if left := total - sender.succeeded - sender.skipped - len(failures):
        said += f", {left:,} left for the next run"
    if sender.skipped:
        said += f", {sender.skipped:,} skipped as done before (--again sends them too)"
    print(f"splitter: {said}", file=sys.stderr)


@contextmanager
def _connect(business: str, bar: ProgressBar) -> Iterator[Client]:
    for library in "aiormq", "aio_pika":  # they log what they also raise
        logging.getLogger(library).setLevel(logging.CRITICAL)
    try:
        check_business(business)
    except ValueError as error:
        raise CommandError(f"--{error}") from None
    url, namespace = find_broker()
    try:
        with (
            spare_queue(url, namespace, business, shared=business != OWN_BUSINESS) as queue,
            Client(url, business, namespace=namespace, queue=queue, on_progress=bar.note) as client,
        ):
            yield client
    except ClientError as error:
        raise CommandError(str(error)) from None


def _split_of(path: Path, result: Result, options: dict[str, Any]) -> output.Split:
    whole = result.model_dump(include={"text", "chunks", "parents", "warnings", "document"}, exclude_unset=True)
    lists = result.model_dump(include={*OPTIONAL_LISTS}, exclude_unset=True)
    returned = None if result.output is None else orjson.Fragment(compact(result.output))  # it may be any JSON
    return output.Split(path, **whole, lists=lists, options=options, output=returned)
