"""`splitter submit`: sends files through the broker as a business system would, and prints their chunks."""

import argparse
import json
import logging
import re
import secrets
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import orjson

from splitter.cli import output
from splitter.cli.errors import CommandError
from splitter.cli.output.progress_bar import ProgressBar
from splitter.cli.rule_arguments import add_rule_arguments, options_of
from splitter.cli.servers import find_broker
from splitter.client import Client, ClientError, Result
from splitter.client.messages import JobFields, check_business, file_source
from splitter.client.queues import spare_queue
from splitter.jobs.encoding import compact
from splitter.jobs.events import OPTIONAL_LISTS

OWN_BUSINESS = "splitter-submit"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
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


def run(arguments: argparse.Namespace) -> int:
    if arguments.to == "html" and len(arguments.files) > 1:
        raise CommandError("--to html makes one page, so it takes one file")
    options = options_of(arguments) | ({"outline": True} if arguments.to == "outline" else {})
    needs_text = arguments.to in ("json", "html", "outline")
    fields = JobFields(rule=arguments.rule, options=options, progress=True, include_text=needs_text)
    if arguments.then:
        fields["then"] = arguments.then
    files = {_job_id(path): path for path in arguments.files}
    bar = ProgressBar({job_id: path.name for job_id, path in files.items()})
    succeeded = 0
    pending: list[str] = []
    with _connect(arguments.business, bar) as client, _cancelling(client, pending):
        for job_id, path in files.items():
            if _submit(client, job_id, path, fields, arguments):
                pending.append(job_id)
            else:
                bar.done(job_id)
        for job_id in list(pending):
            succeeded += _collect(client, job_id, files[job_id], bar, arguments)
            pending.remove(job_id)
    return 0 if succeeded == len(files) else 1


def _a_step(argument: str) -> dict[str, Any]:
    task_type, has_input, value = argument.partition("=")
    try:
        return {"task_type": task_type, "input": json.loads(value) if has_input else None}
    except ValueError as error:
        raise argparse.ArgumentTypeError(f"the input of {task_type} is not JSON: {error}") from None


def _job_id(path: Path) -> str:
    """New each time, so that a file is always split afresh; with its name, for whoever looks at the job list."""
    name = re.sub(r"[^\w.-]+", "_", path.name)[:100]
    return f"{name}-{secrets.token_hex(6)}"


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


@contextmanager
def _cancelling(client: Client, pending: list[str]) -> Iterator[None]:
    """Nobody will read the rest after Ctrl-C or a closed pipe."""
    try:
        yield
    except (KeyboardInterrupt, BrokenPipeError):
        with suppress(ClientError):
            for job_id in pending:
                client.cancel(job_id)
        raise


def _submit(client: Client, job_id: str, path: Path, fields: JobFields, arguments: argparse.Namespace) -> bool:
    try:
        source = file_source(path) | {"format": arguments.format, "encoding": arguments.encoding}
        client.submit(job_id, source, **fields)
    except OSError as error:
        output.complain(path, f"source_not_found: {error.strerror}")
    except ValueError as error:
        output.complain(path, str(error))
    else:
        return True
    return False


def _collect(client: Client, job_id: str, path: Path, bar: ProgressBar, arguments: argparse.Namespace) -> bool:
    with ExitStack() as stack:
        with bar.shown():
            result = stack.enter_context(client.wait(job_id))
        bar.done(job_id)
        if result.status == "succeeded":
            output.show(_split_of(path, result), arguments.to, label=len(arguments.files) > 1)
        elif error := result.error:
            step = f" (in the step {error.task_type})" if arguments.then and error.task_type else ""
            output.complain(path, f"{error.code}: {error.message}{step}")
        else:
            output.complain(path, result.status)
        return result.status == "succeeded"


def _split_of(path: Path, result: Result) -> output.Split:
    whole = result.model_dump(include={"text", "chunks", "parents", "warnings", "document"}, exclude_unset=True)
    lists = result.model_dump(include={*OPTIONAL_LISTS}, exclude_unset=True)
    returned = None if result.output is None else orjson.Fragment(compact(result.output))  # it may be any JSON
    return output.Split(path, **whole, lists=lists, output=returned)
