"""Measures the service, beside Celery and Procrastinate: python -m scripts.benchmarks.service DATA_FOLDER [PART ...]

The folder holds texts/en/*.md, which the small jobs are cut from, and documents/FORMAT/*. The servers are private
ones, and the peers are installed in an environment of their own.
"""

import os
import sys

import uvloop

from splitter.dev.process import DevError, interrupt_on_stop_signals

from . import batches, claims, cost, documents, idle, intake, latency, steps
from .options import CORES, Options, parse
from .testbed import BenchmarkError, open_testbed

PARTS = {
    "cost": cost.measure,
    "steps": steps.measure,
    "batches": batches.measure,
    "intake": intake.measure,
    "latency": latency.measure,
    "claims": claims.measure,
    "documents": documents.measure,
    "idle": idle.measure,
}


async def run(options: Options) -> None:
    async with open_testbed() as testbed:
        for part in options.parts:
            print(await PARTS[part](testbed, options), end="\n\n", flush=True)


def main() -> None:
    options = parse(__doc__, list(PARTS))
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:CORES])  # all that we start inherits it
    interrupt_on_stop_signals()
    if options.settings:
        print("Splitter's settings:", *(f"`{name}={value}`" for name, value in options.settings), end="\n\n")
    try:
        uvloop.run(run(options))
    except (BenchmarkError, DevError) as error:
        sys.exit(f"The benchmark stopped: {error}")
    except KeyboardInterrupt:
        sys.exit("The benchmark was interrupted")


if __name__ == "__main__":
    main()
