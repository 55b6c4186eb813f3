"""Runs mixed jobs through two instances while they and their servers fail, and checks what came back."""

import argparse
import logging
import shutil
import sys
import tempfile
import time
from pathlib import Path

from splitter.dev.process import DevError, interrupt_on_stop_signals

from .checks import CHECKS
from .record import Record
from .report import render
from .run import soak

MIN_JOBS = 300  # with fewer, a fault may find no work under way


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m scripts.soak", description=__doc__)
    parser.add_argument("--seed", type=int, default=1, help="decides the jobs and the faults (default: %(default)s)")
    parser.add_argument("--jobs", type=int, default=10_000, help="how many (default: %(default)s)")
    arguments = parser.parse_args()
    if arguments.jobs < MIN_JOBS:
        parser.error(f"--jobs must be at least {MIN_JOBS}")
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s", datefmt="%H:%M:%S")
    for name in "aiohttp.access", "aiormq", "aio_pika", "splitter":  # they would report each request and outage
        logging.getLogger(name).setLevel(logging.CRITICAL)
    interrupt_on_stop_signals()

    logs, started = Path(tempfile.mkdtemp(prefix="splitter-soak-")), time.monotonic()
    logging.info("the instances' logs are in %s, and stay there unless the soak passes", logs)
    record = soak(arguments.seed, arguments.jobs, logs)
    return conclude(record, logs, time.monotonic() - started)


def conclude(record: Record, logs: Path, seconds: float) -> int:
    """Prints the report, and gives the exit status."""
    breaches = {name: list(check(record)) for name, check in CHECKS.items()}
    print(render(record, breaches, seconds))
    if any(breaches.values()):
        return 1
    shutil.rmtree(logs)
    return 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except DevError as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit("Interrupted.")
