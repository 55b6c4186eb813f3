"""Runs `splitter submit` against a running `splitter dev`, or else against servers that last as long as it does."""

import os
import signal
import sys
from pathlib import Path

from splitter.dev import folders, running
from splitter.dev.process import DevError, Process, interrupt_on_stop_signals
from splitter.dev.stack import run_stack

SAMPLES = [*(str(Path(__file__).with_name(name)) for name in ("sample.md", "sample.eml")), "--rule", "legal"]


def submit(urls: running.Urls, arguments: list[str]) -> int:
    """Our URLs replace any in the environment, so that a demonstration never reaches a real deployment."""
    command = [sys.executable, "-m", "splitter", "submit", *arguments]
    client = Process(command, env=os.environ | urls.variables())
    try:
        return client.wait()
    finally:
        client.stop(signal.SIGINT)


def main(arguments: list[str]) -> int:
    if urls := running.find():
        return submit(urls, arguments)
    print("Starting PostgreSQL, RabbitMQ and the service...", file=sys.stderr)
    with folders.temporary() as folder, run_stack(folder, log=folder / "service.log") as stack:
        return submit(stack.urls, arguments)


if __name__ == "__main__":
    interrupt_on_stop_signals()
    try:
        sys.exit(main(sys.argv[1:] or SAMPLES))
    except KeyboardInterrupt:
        sys.exit(130)
    except (DevError, OSError) as error:
        sys.exit(f"demo: {error}")
