"""CPU and write transactions for a small job, under a backlog."""

import time
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from statistics import median
from typing import NamedTuple

from ..splitting.corpora import table
from . import cpu, load
from .jobs import small_jobs
from .options import CORES, OURS, TITLES, Options
from .report import note, spread, verdict
from .systems import SYSTEMS
from .testbed import Testbed

# By capacity: how many times a peer's jobs for a CPU-second, and how many write transactions a job.
RATIO_TARGETS = {"celery-database": {5: 3, 32: 6}, "procrastinate": {5: 2, 32: 4}, "celery": {5: 1, 32: 2}}
WRITE_TARGETS = {5: 0.6, 32: 0.25}

# Enough for every worker to have started, imported what it needs and prepared its statements.
WARM_UP_JOBS, WARM_UP_JOBS_A_SLOT = 100, 8

# Only a transaction that writes or locks a row is given an id.
NEXT_TRANSACTION = "select pg_snapshot_xmax(pg_current_snapshot())::text::bigint"


class Cost(NamedTuple):
    """Times are in milliseconds."""

    parent: float
    children: float
    postgres: float
    rabbitmq: float
    writes: float
    wall: float

    @property
    def cpu(self) -> float:
        return self.parent + self.children + self.postgres + self.rabbitmq


Rounds = dict[tuple[str, int], list[Cost]]  # by system and capacity


async def measure(testbed: Testbed, options: Options) -> str:
    entrants = [(name, capacity) for capacity in options.capacities for name in options.systems]
    if CORES not in options.capacities:  # a peer may be at its best with one job a core
        entrants += [(name, CORES) for name in options.systems if name != OURS]
    rounds: Rounds = defaultdict(list)
    for number in range(1, options.rounds + 1):
        for name, capacity in entrants if number % 2 else reversed(entrants):
            cost = await _run(testbed, options, name, capacity)
            rounds[name, capacity].append(cost)
            note(f"cost, round {number}: {name} at {capacity}, {cost.cpu:.2f} ms")
    tables = [_breakdown(rounds, options)]
    if OURS in options.systems:
        header = ["Measure", *(f"Capacity {capacity}" for capacity in options.capacities)]
        tables.append(table("Splitter against its targets", header, _target_rows(rounds, options)))
    return "\n\n".join(tables)


async def _run(testbed: Testbed, options: Options, name: str, capacity: int) -> Cost:
    supply = small_jobs(options.data)
    jobs = list(islice(supply, options.jobs))
    first = list(islice(supply, max(WARM_UP_JOBS, WARM_UP_JOBS_A_SLOT * capacity)))
    async with testbed.site() as site:
        system = SYSTEMS[name](site, options)
        program = await system.start(capacity)
        await load.warm_up(system, first)
        before = await so_far(testbed, program.pid)
        await load.run_backlog(system, jobs, len(jobs))
        await system.settle(len(first) + len(jobs))
        after = await so_far(testbed, program.pid)
        await load.collect(site, jobs, len(jobs))
    return Cost(*((end - start) / len(jobs) for start, end in zip(before, after, strict=True)))


async def so_far(testbed: Testbed, pid: int) -> Cost:
    parent, children = cpu.usage(pid)
    postgres, rabbitmq = (sum(cpu.usage(server.pid)) for server in (testbed.postgres, testbed.rabbitmq))
    writes = await testbed.admin.fetchval(NEXT_TRANSACTION)
    return Cost(parent * 1e3, children * 1e3, postgres * 1e3, rabbitmq * 1e3, writes, time.monotonic() * 1e3)


def _breakdown(rounds: Rounds, options: Options) -> str:
    rows = []
    for name, capacity in sorted(rounds, key=lambda entrant: (list(TITLES).index(entrant[0]), entrant[1])):
        costs = rounds[name, capacity]
        *shares, writes, wall = map(median, zip(*costs, strict=True))
        cells = [*(f"{share:.2f}" for share in shares), spread([cost.cpu for cost in costs]), f"{writes:.2f}"]
        rows.append([TITLES[name], str(capacity), *cells, f"{1e3 / wall:,.0f}"])
    header = ["System", "Capacity", "Parent", "Workers", "PostgreSQL", "RabbitMQ", "All", "Writes a job", "Jobs/s"]
    return table(f"CPU ms a job: medians of {options.rounds} rounds of {options.jobs:,} jobs", header, rows)


def _target_rows(rounds: Rounds, options: Options) -> Iterator[list[str]]:
    typical = {entrant: median(cost.cpu for cost in costs) for entrant, costs in rounds.items()}
    for peer in (name for name in options.systems if name != OURS):
        lowest, best = min((ms, capacity) for (name, capacity), ms in typical.items() if name == peer)
        for title, theirs in (
            (f"Jobs per CPU-second ÷ {TITLES[peer]} at the same capacity", None),
            (f"The same, with that peer at its cheapest concurrency ({best})", lowest),
        ):
            ratios = {size: (theirs or typical[peer, size]) / typical[OURS, size] for size in options.capacities}
            yield [title, *(_at_least(ratio, RATIO_TARGETS[peer].get(size)) for size, ratio in ratios.items())]
    writes = {size: median(cost.writes for cost in rounds[OURS, size]) for size in options.capacities}
    yield ["Write transactions a job", *(_at_most(count, WRITE_TARGETS.get(size)) for size, count in writes.items())]


def _at_least(value: float, target: float | None) -> str:
    return f"{value:.2f}" + (f" ({verdict(f'at least {target}', value >= target)})" if target else "")


def _at_most(value: float, target: float | None) -> str:
    return f"{value:.2f}" + (f" ({verdict(f'at most {target}', value <= target)})" if target else "")
