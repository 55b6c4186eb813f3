"""CPU and memory for a folder of small files: as one batch, and as the same jobs sent singly."""

import re
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import psutil

from ..splitting.corpora import table
from . import load
from .cost import WARM_UP_JOBS, Cost, so_far
from .jobs import Job, small_jobs
from .options import Options
from .report import note
from .systems import Splitter
from .testbed import Testbed

BATCH = "folder"
FILES_A_WAIT = 5000  # so that only a service that has stopped outlasts our patience


class Figures(NamedTuple):
    cost: Cost
    instance_mib: float
    worker_mib: float  # of the largest


async def measure(testbed: Testbed, options: Options) -> str:
    rows = []
    for count in max(options.files // 10, 1), options.files:
        folder = testbed.folder / f"files-{count}"
        jobs = _write_files(folder, options.data, count)
        singly = await _run(testbed, options, folder, jobs, as_batch=False)
        batch = await _run(testbed, options, folder, jobs, as_batch=True)
        note(f"batches: {count:,} files, {singly.cost.cpu:.2f} ms singly and {batch.cost.cpu:.2f} ms in a batch")
        for way, (cost, *peaks) in ("Singly", singly), ("Batch", batch):
            cells = [f"{cost.cpu:.2f}", f"{cost.cpu / singly.cost.cpu:.2f}", *(f"{mib:.0f}" for mib in peaks)]
            rows.append([f"{count:,}", way, *cells])
    header = ["Files", "Sent", "CPU ms a file", "÷ singly", "Instance's peak, MiB", "A worker's"]
    return table("A folder of small files", header, rows)


def _write_files(folder: Path, data: Path, count: int) -> list[Job]:
    """Gives their jobs, with the ids that a batch would give them."""
    folder.mkdir()
    jobs = []
    for job in islice(small_jobs(data), count):
        (path := folder / f"{job.id}.txt").write_text(job.source["text"])
        jobs.append(Job(f"{BATCH}/{path.name}", {"url": path.as_uri(), "format": "text"}, job.chunk_ids))
    return jobs


async def _run(testbed: Testbed, options: Options, folder: Path, jobs: Sequence[Job], as_batch: bool) -> Figures:
    first = [job._replace(id=f"first {job.id}") for job in jobs[:WARM_UP_JOBS]]
    batch = [Job(BATCH, {"folder": folder.as_uri(), "format": "text"}, [])] if as_batch else []
    results = len(jobs) + len(batch)
    async with testbed.site() as site:
        system = Splitter(site, options, folder.as_uri())
        program = await system.start()
        await load.warm_up(system, first)
        before = await so_far(testbed, program.pid)
        await load.flood(site, [system.message(job) for job in batch or jobs])
        for count in *range(0, results, FILES_A_WAIT), results:
            await site.until_queue(site.results, messages=count)
        await system.settle(len(first) + results)
        after = await so_far(testbed, program.pid)
        workers = psutil.Process(program.pid).children()
        peaks = _peak_mib(program.pid), max(_peak_mib(worker.pid) for worker in workers)
        await load.collect(site, [*jobs, *batch], results)
    return Figures(Cost(*((end - start) / len(jobs) for start, end in zip(before, after, strict=True))), *peaks)


def _peak_mib(pid: int) -> float:
    [kib] = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
    return int(kib) / 1024
