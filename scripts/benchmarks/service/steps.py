"""CPU for a job of three trivial steps, against one of a single step, and beside a Celery chain."""

import json
from collections import defaultdict
from statistics import median

import orjson

from ..splitting.corpora import table
from . import cost, load
from .jobs import Job, new_job
from .options import OURS, TITLES, Options
from .peers import environment, work
from .report import note, spread
from .systems import USUAL_CAPACITY, CeleryWithDatabase, Message, Splitter, System
from .testbed import BenchmarkError, Testbed

TASK_TYPES = ["first", "second", "third"]


class Steps(Splitter):
    steps: int

    def _variables(self, capacity: int) -> dict[str, str]:
        (about := self.site.folder / "steps-1.dist-info").mkdir()
        (about / "METADATA").write_text("Name: steps\nVersion: 1\n")
        handlers = "".join(f"{name} = {work.__name__}:count\n" for name in TASK_TYPES)
        (about / "entry_points.txt").write_text(f"[splitter.handlers]\n{handlers}")
        return {
            "PYTHONPATH": f"{self.site.folder}:{environment.PROJECT}",
            "SPLITTER_CAPACITY": json.dumps(dict.fromkeys(TASK_TYPES, capacity)),
        }

    def message(self, job: Job, **fields: object) -> Message:
        first, *rest = ({"task_type": name} for name in TASK_TYPES[: self.steps])
        return super().message(job, source=None, **first, then=rest)


class Chain(CeleryWithDatabase):
    steps: int
    settled_query = "select count(*) from celery_taskmeta where status = 'SUCCESS' and task_id not like '%:%'"

    def message(self, job: Job, **fields: object) -> Message:
        """As `chain(...).delay()` sends it: the first task, with the others in reverse. Only the last publishes."""
        tasks = [{"kwargs": {}, "options": {"task_id": f"{job.id}:{n}"}} for n in range(self.steps - 1)]
        first, *rest = *tasks, {"kwargs": {"job_id": job.id}, "options": {"task_id": job.id}}
        _, properties = super().message(job)
        properties.headers = {"lang": "py", "task": "count", "id": first["options"]["task_id"]}
        chain = [{"task": "count", "args": [], **task} for task in reversed(rest)]
        return orjson.dumps([[0], first["kwargs"], {"chain": chain}]), properties


SYSTEMS: dict[str, type[Steps | Chain]] = {OURS: Steps, "celery-database": Chain}


async def measure(testbed: Testbed, options: Options) -> str:
    names = [name for name in SYSTEMS if name in options.systems]
    entrants = [(name, steps) for name in names for steps in (1, len(TASK_TYPES))]
    rounds: dict[tuple[str, int], list[float]] = defaultdict(list)
    for number in range(1, options.rounds + 1):
        for name, steps in entrants if number % 2 else reversed(entrants):
            rounds[name, steps].append(await _run(testbed, options, name, steps))
            note(f"steps, round {number}: {name} with {steps}, {rounds[name, steps][-1]:.2f} ms")
    rows = []
    for name in names:
        one, three = rounds[name, 1], rounds[name, len(TASK_TYPES)]
        ratio = median(three) / median(one)
        rows.append([TITLES[name], spread(one), spread(three), f"{ratio:.2f}"])
    title = f"CPU ms a job: medians of {options.rounds} rounds of {options.jobs:,} jobs"
    return table(title, ["System", "One step", "Three steps", "Ratio"], rows)


async def _run(testbed: Testbed, options: Options, name: str, steps: int) -> float:
    async with testbed.site() as site:
        system = SYSTEMS[name](site, options)
        system.steps = steps
        program = await system.start(USUAL_CAPACITY)
        await _work_off(system, cost.WARM_UP_JOBS, done=0)
        before = await cost.so_far(testbed, program.pid)
        await _work_off(system, options.jobs, done=cost.WARM_UP_JOBS)
        after = await cost.so_far(testbed, program.pid)
        async with load.Inbox(site) as inbox:
            outputs = {orjson.loads(await inbox.next()).get("output") for _ in range(cost.WARM_UP_JOBS + options.jobs)}
        if outputs != {steps}:
            raise BenchmarkError(f"jobs of {steps} steps counted {outputs}")
    return (after.cpu - before.cpu) / options.jobs


async def _work_off(system: System, jobs: int, done: int) -> None:
    await load.run_backlog(system, [new_job({}, []) for _ in range(jobs)], done + jobs)
    await system.settle(done + jobs)
