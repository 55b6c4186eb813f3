"""Real documents through the service, against the library alone with one process a core."""

import multiprocessing
import time
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import suppress
from functools import cache
from pathlib import Path
from statistics import median

import orjson

import splitter

from ..splitting.corpora import table
from . import load
from .jobs import Job, check, chunk_ids, new_job
from .options import CORES, Options
from .report import spread
from .systems import Splitter
from .testbed import BenchmarkError, Testbed


@cache
def readable_documents(data: Path) -> dict[Path, list[str]]:
    """Each with its chunks' ids. The largest come first, so that a run does not end with one core idle."""
    documents = {}
    for path in sorted(data.glob("documents/*/*"), key=lambda path: (-path.stat().st_size, path)):
        with suppress(splitter.SplitError):  # encrypted, blank or scanned
            documents[path] = _split(path)
    if not documents:
        raise BenchmarkError(f"the folders in {data / 'documents'} hold nothing that can be split")
    return documents


async def measure(testbed: Testbed, options: Options) -> str:
    documents = readable_documents(options.data)
    paths = [path for path in documents for _ in range(options.passes)]

    def jobs() -> list[Job]:
        return [new_job({"url": path.as_uri()}, documents[path]) for path in paths]

    with ProcessPoolExecutor(CORES, multiprocessing.get_context("spawn")) as pool:
        async with testbed.site() as site:
            system = Splitter(site, options, (options.data / "documents").as_uri())
            await system.start()
            _library_seconds(pool, paths)
            parts = await _warm_up(system, jobs())
            rounds = [
                (len(paths) / _library_seconds(pool, paths), len(paths) / await _service_seconds(system, jobs(), parts))
                for _ in range(options.rounds)
            ]
    library, service = zip(*rounds, strict=True)
    share = median(service) / median(library)
    row = ["Documents a second", spread(library, 1), spread(service, 1), f"{share:.0%}"]
    header = ["", f"Library in {CORES} processes", "Service", "Share"]
    return table(f"{len(documents)} real documents, each {options.passes} times a round", header, [row])


def _split(path: Path) -> list[str]:
    return chunk_ids(splitter.split_file(path))


def _library_seconds(pool: Executor, paths: list[Path]) -> float:
    started = time.perf_counter()
    list(pool.map(_split, paths))
    return time.perf_counter() - started


async def _warm_up(system: Splitter, jobs: list[Job]) -> int:
    """Gives the number of messages that the results come in."""
    bodies: list[bytes] = []
    expected: dict[str, int] = {}
    async with load.Inbox(system.site) as inbox:
        await load.flood(system.site, [system.message(job) for job in jobs])
        while len(expected) < len(jobs) or len(bodies) < sum(expected.values()):
            bodies.append(await inbox.next())
            part = orjson.loads(bodies[-1])
            expected[part["job_id"]] = part["parts"]
    check(jobs, bodies)
    return len(bodies)


async def _service_seconds(system: Splitter, jobs: list[Job], parts: int) -> float:
    started = time.perf_counter()
    await load.run_backlog(system, jobs, parts)
    seconds = time.perf_counter() - started
    await load.collect(system.site, jobs, parts)
    return seconds
