"""The time of the service's own claim, with a large backlog and with a small one."""

import json
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from statistics import median

from splitter.jobs.job import JobSpec
from splitter.library import rule_book
from splitter.service.fairness import Turns
from splitter.store import schema, transitions
from splitter.store.database import PatientDatabase

from ..splitting.corpora import table
from .options import Options
from .report import spread
from .systems import USUAL_CAPACITY
from .testbed import BenchmarkError, Site, Testbed

SMALL = 10_000
BUSINESSES = 1000
CLAIMS_A_ROUND = 200
LEASE_S = 3600

ADD = f"""
    with stored as (
        insert into jobs (business, job_id, task_type, priority, status)
        select 'business-' || number % {BUSINESSES}, number, 'split', 5, 'wait'
        from generate_series($1::int + 1, $1 + $2::int) as number
        returning id
    )
    insert into requests (job, fingerprint, terms, source) select id, sha256(int8send(id)), $3, $4 from stored
"""


class Backlog:
    """Keeps its size: what a round claims is replaced."""

    def __init__(self, site: Site, database: PatientDatabase) -> None:
        self._site = site
        self._database = database
        self._turns = Turns()
        self._added = 0

    async def add(self, count: int) -> None:
        spec = JobSpec("auto", rule_book().resolve("auto", {}), False, False, 300, None, "{}", None, None)
        source = json.dumps({"url": "s3://documents/report.pdf"}).encode()
        await self._site.database.execute(ADD, self._added, count, spec.encode(), source)
        self._added += count

    async def median_claim_ms(self) -> float:
        times = [await self._claim() for _ in range(CLAIMS_A_ROUND)]
        await self.add(CLAIMS_A_ROUND * USUAL_CAPACITY)
        return median(times) * 1e3

    async def _claim(self) -> float:
        free = transitions.FreeSlots("split", USUAL_CAPACITY, self._turns.last_served, {})
        started = time.perf_counter()
        turnover = await transitions.turn_over(self._database, [], free, "benchmark", LEASE_S)
        seconds = time.perf_counter() - started
        if len({claim.job.business for claim in turnover.claims}) != USUAL_CAPACITY:
            raise BenchmarkError("a claim did not give each slot to another business")
        self._turns.record(claim.job for claim in turnover.claims)
        return seconds


async def measure(testbed: Testbed, options: Options) -> str:
    async with _backlog(testbed, SMALL) as small, _backlog(testbed, options.waiting) as large:
        rounds = [[await backlog.median_claim_ms() for backlog in (small, large)] for _ in range(1 + options.rounds)]
    short, long = zip(*rounds[1:], strict=True)  # the first is a warm-up
    ratio = median(long) / median(short)
    row = ["Median, ms", spread(short), spread(long), f"{ratio:.2f}"]
    header = ["", f"{SMALL:,} waiting", f"{options.waiting:,} waiting", "Ratio"]
    return table(f"A claim for {USUAL_CAPACITY} slots among {BUSINESSES:,} businesses", header, [row])


@asynccontextmanager
async def _backlog(testbed: Testbed, size: int) -> AsyncIterator[Backlog]:
    async with testbed.site() as site:
        # The wait for the disk is the same for both, and would hide a difference.
        await site.database.execute(f"alter database {site.topology.namespace} set synchronous_commit = off")
        async with PatientDatabase(site.database_url) as database:
            await schema.migrate(database)
            backlog = Backlog(site, database)
            await backlog.add(size)
            await site.database.execute("vacuum analyze")  # or autovacuum would, in the middle of a round
            await site.database.execute("checkpoint")
            yield backlog
