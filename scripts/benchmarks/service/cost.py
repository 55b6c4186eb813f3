"""CPU and write transactions for a small job, under a backlog."""

import time
from collections import defaultdict
from itertools import islice
from statistics import median
from typing import Literal, NamedTuple

from ..splitting.corpora import table
from . import cpu, load
from .file_store import open_file_store
from .jobs import small_jobs
from .options import CORES, EARLIER, OURS, TITLES, Options
from .report import note, spread
from .systems import SYSTEMS, USUAL_CAPACITY, Splitter
from .testbed import Testbed

URL_SYSTEMS = OURS, EARLIER, "celery-database"  # these are measured on downloads too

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


class Entrant(NamedTuple):
    system: str
    source: Literal["text", "URL"]
    capacity: int


Rounds = dict[Entrant, list[Cost]]


async def measure(testbed: Testbed, options: Options) -> str:
    entrants = _entrants(options)
    rounds: Rounds = defaultdict(list)
    for number in range(1, options.rounds + 1):
        for entrant in entrants if number % 2 else reversed(entrants):
            rounds[entrant].append(cost := await _run(testbed, options, entrant))
            note(f"cost, round {number}: {entrant.system}, {entrant.source} at {entrant.capacity}, {cost.cpu:.2f} ms")
    return _breakdown(rounds, options)


def _entrants(options: Options) -> list[Entrant]:
    entrants = []
    for name in options.systems:
        # A peer may be at its best with one job a core.
        capacities = options.capacities if issubclass(SYSTEMS[name], Splitter) else {CORES, *options.capacities}
        entrants += [Entrant(name, "text", capacity) for capacity in sorted(capacities)]
    return entrants + [Entrant(name, "URL", USUAL_CAPACITY) for name in options.systems if name in URL_SYSTEMS]


async def _run(testbed: Testbed, options: Options, entrant: Entrant) -> Cost:
    async with testbed.site() as site, open_file_store() as store:
        supply = small_jobs(options.data)
        if entrant.source == "URL":
            supply = map(store.hold, supply)
        jobs = list(islice(supply, options.jobs))
        first = list(islice(supply, max(WARM_UP_JOBS, WARM_UP_JOBS_A_SLOT * entrant.capacity)))
        system = SYSTEMS[entrant.system](site, options, store.url)
        program = await system.start(entrant.capacity)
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
    for (name, source, capacity), costs in rounds.items():
        *shares, writes, wall = map(median, zip(*costs, strict=True))
        cells = [*(f"{share:.2f}" for share in shares), spread([cost.cpu for cost in costs]), f"{writes:.2f}"]
        rows.append([TITLES[name], source, str(capacity), *cells, f"{1e3 / wall:,.0f}"])
    shares_of = "Parent", "Workers", "PostgreSQL", "RabbitMQ", "All"
    header = ["System", "Source", "Capacity", *shares_of, "Writes a job", "Jobs/s"]
    return table(f"CPU ms a job: medians of {options.rounds} rounds of {options.jobs:,} jobs", header, rows)
