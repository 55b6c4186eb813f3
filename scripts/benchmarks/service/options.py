"""The command line."""

import argparse
import tempfile
from dataclasses import dataclass
from pathlib import Path

from splitter.settings import PREFIX, Settings

CORES = 2
OURS, EARLIER = "splitter", "earlier"
TITLES = {
    OURS: "Splitter",
    EARLIER: "The earlier release",
    "celery-database": "Celery with its database backend",
    "procrastinate": "Procrastinate",
    "celery": "Plain Celery",
}


@dataclass(frozen=True)
class Options:
    data: Path
    parts: list[str]
    rounds: int
    jobs: int
    capacities: list[int]
    systems: list[str]
    earlier: Path | None
    seconds: int
    waiting: int
    passes: int
    files: int
    settings: list[tuple[str, str]]
    environment: Path


def parse(description: str, parts: list[str]) -> Options:
    parser = argparse.ArgumentParser(prog="python -m scripts.benchmarks.service", description=description)
    add = parser.add_argument
    add("data", type=lambda path: Path(path).resolve())
    add("parts", nargs="*", default=parts, metavar="PART", help=f"{', '.join(parts)}; all by default")
    add("--rounds", type=_count, default=5)
    add("--jobs", type=_count, default=1000, help="cost and steps: jobs a round")
    add("--capacities", type=_count, nargs="+", default=[5, 32], help="cost: slots, or a peer's concurrency")
    systems = [name for name in TITLES if name != EARLIER]
    add("--systems", choices=systems, nargs="+", default=systems, help="cost, steps and latency")
    add("--earlier", type=Path, metavar="PYTHON", help="cost and latency: also run the release that this Python has")
    add("--seconds", type=_count, default=3, help="intake and idle: the length of a round")
    add("--waiting", type=_count, default=1_000_000, help="claims: the larger backlog")
    add("--passes", type=_count, default=3, help="documents: how many times a round each one is split")
    add("--files", type=_count, default=100_000, help="batches: the larger folder")
    add(
        "--set",
        dest="settings",
        type=_setting,
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="a setting for Splitter, such as processes=2",
    )
    add("--environment", type=Path, default=Path(tempfile.gettempdir(), "splitter-service-peers"), help="of the peers")
    options = Options(**vars(parser.parse_args()))
    if options.earlier:
        options.systems.append(EARLIER)
    if unknown := set(options.parts) - set(parts):
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    return options


def _count(text: str) -> int:
    if not (text.isdecimal() and int(text)):
        raise argparse.ArgumentTypeError("must be a whole number above 0")
    return int(text)


def _setting(text: str) -> tuple[str, str]:
    name, _, value = text.partition("=")
    name = name.lower().removeprefix("splitter_")
    if name not in Settings.model_fields or not value:
        raise argparse.ArgumentTypeError("must be the name of a setting, `=` and a value")
    return f"{PREFIX}{name.upper()}", value
