"""`splitter dev`: the service on servers of its own, until it is stopped."""

import argparse
import sys
from pathlib import Path

from splitter.cli.errors import CommandError
from splitter.dev import folders, running
from splitter.dev.process import DevError, interrupt_on_stop_signals
from splitter.dev.stack import run_stack

READY = """
Splitter is ready. Ctrl-C stops it.

  Dashboard    {urls.http_url}
  Admin token  {urls.admin_token}
  RabbitMQ     {urls.amqp_url}
  PostgreSQL   {urls.database_url}
  Data         {folder}

In another terminal, `splitter submit FILE` and `splitter jobs list` find it by themselves.
"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        f"Data is kept in {folders.data()}; set SPLITTER_DEV_DIR for another folder. "
        "The service reads its other SPLITTER_* settings as usual, but listens on loopback only."
    )


def run(arguments: argparse.Namespace) -> None:
    interrupt_on_stop_signals()
    try:
        _serve(folders.data())
    except KeyboardInterrupt:
        print("Stopped.", file=sys.stderr)
    except (DevError, OSError) as error:
        raise CommandError(str(error)) from None


def _serve(folder: Path) -> None:
    print("Starting PostgreSQL, RabbitMQ and the service...", file=sys.stderr)
    with run_stack(folder) as stack, running.announce(stack.urls):
        print(READY.format(urls=stack.urls, folder=folder), flush=True)
        if status := stack.service.wait():
            raise DevError(f"the service exited with status {status}")
