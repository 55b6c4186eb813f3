#!/usr/bin/env python3
"""Put jobs back in `wait`, where running instances find them within a second. A job with a live lease is left alone."""

import argparse
import sys
from typing import Annotated

from pydantic import Field

from splitter.cli.errors import CommandError
from splitter.cli.operating import a_name, checked, with_database
from splitter.cli.tables import print_line, print_table
from splitter.jobs.job import Status
from splitter.store.operators import requeue
from splitter.store.operators.wording import count


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=__doc__, epilog="The database is the one at SPLITTER_DATABASE_URL.")
    parser.add_argument(
        "--status",
        action="append",
        type=str.lower,
        choices=[status.value for status in requeue.POSSIBLE],
        help="may be repeated (default: wait, retry_wait, and running with a lease that has run out); "
        "a failed job runs afresh, as a new revision with all its retries",
    )
    parser.add_argument("--business", type=a_name, help="only this business's jobs")
    parser.add_argument(
        "--error-code", type=a_name, metavar="CODE", help="only jobs whose latest failure has this code"
    )
    parser.add_argument(
        "--older-than",
        type=checked(Annotated[float, Field(ge=0, allow_inf_nan=False)]),
        metavar="SECONDS",
        help="only jobs of more than this age: the time since the job was accepted or last ran afresh, "
        "not the time in its present status",
    )
    parser.add_argument("--priority", type=int, choices=range(10), metavar="0-9", help="give the jobs this priority")
    parser.add_argument("--dry-run", action="store_true", help="count the jobs, and change nothing")
    return parser


def run(arguments: argparse.Namespace) -> None:
    statuses = [Status(status) for status in arguments.status or requeue.BY_DEFAULT]
    error_code = arguments.error_code and arguments.error_code.lower()
    selection = requeue.Selection(statuses, arguments.business, error_code, arguments.older_than)
    if arguments.dry_run:
        taken = with_database(lambda database: requeue.count(database, selection))
    else:
        taken = with_database(lambda database: requeue.requeue(database, selection, arguments.priority))
    print_line(f"{'Would requeue' if arguments.dry_run else 'Requeued'} {count(sum(taken.values()), 'job')}.")
    print_table(taken.items())


def main(argv: list[str]) -> int:
    try:
        run(build_parser().parse_args(argv))
    except CommandError as error:
        print(f"requeue_waiting: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
