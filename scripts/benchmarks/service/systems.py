"""How each system is started, and what its job message looks like."""

import json
import sys
from abc import ABC, abstractmethod
from pathlib import Path
from typing import ClassVar

import orjson
from pamqp.commands import Basic

from splitter.dev.ports import free_port
from splitter.dev.process import Process
from splitter.dev.server import environment_without
from splitter.settings import PREFIX, Settings

from .jobs import Job
from .options import EARLIER, OURS, Options
from .peers import environment
from .peers.work import BUSINESS
from .testbed import Site

USUAL_CAPACITY: int = Settings.model_fields["capacity"].default["split"]

Message = tuple[bytes, Basic.Properties]


class System(ABC):
    # Counts the jobs about which it has nothing more to write. None if it writes nothing.
    settled_query: ClassVar[str | None] = None

    def __init__(self, site: Site, options: Options, allowed_source: str | None = None) -> None:
        self.site = site
        self._options = options
        self._allowed = [allowed_source] if allowed_source else []

    @abstractmethod
    def _launch(self, capacity: int) -> Process: ...

    async def start(self, capacity: int = USUAL_CAPACITY) -> Process:
        """One more instance. Returns once it is taking jobs."""
        program = self._launch(capacity)
        await self.site.until_queue(self.site.topology.jobs, consumers=len(self.site.programs))
        return program

    def message(self, job: Job, **fields: object) -> Message:
        return orjson.dumps(_request(job) | fields), _persistent(job)

    async def settle(self, jobs: int) -> None:
        """Waits for the writes that follow the results, of this many jobs since the start."""

        async def settled() -> bool:
            return self.settled_query is None or await self.site.database.fetchval(self.settled_query) == jobs

        await self.site.until(settled, f"{jobs} jobs to be recorded as done")

    def _run(self, command: list[str | Path], variables: dict[str, str]) -> Process:
        site = self.site
        place = {"DATABASE_URL": site.database_url, "AMQP_URL": site.amqp_url, "NAMESPACE": site.topology.namespace}
        variables = environment_without(PREFIX) | {PREFIX + name: value for name, value in place.items()} | variables
        log = site.folder / f"{len(site.programs)}.log"
        program = Process(command, log, env=variables, cwd=environment.PROJECT)
        site.programs[program] = log
        return program


class Splitter(System):
    settled_query = "select count(*) from jobs where status = 'succeeded' and not exists (select from outbox)"

    def _launch(self, capacity: int) -> Process:
        variables = {"SPLITTER_HTTP_PORT": str(free_port()), "SPLITTER_ALLOWED_SOURCES": json.dumps(self._allowed)}
        variables |= self._variables(capacity)
        return self._run([*self._python(), "-m", "splitter", "serve"], dict(self._options.settings) | variables)

    def _python(self) -> list[str]:
        return [sys.executable]

    def _variables(self, capacity: int) -> dict[str, str]:
        return {"SPLITTER_CAPACITY": json.dumps({"split": capacity})}


class EarlierRelease(Splitter):
    def _python(self) -> list[str]:
        return [str(self._options.earlier), "-P"]  # so that it does not find this release in the working folder


class Peer(System):
    program: ClassVar[list[str]]  # a module of `peers`, and its flags

    def _launch(self, capacity: int) -> Process:
        module, *flags = self.program
        python = environment.prepare(self._options.environment)
        return self._run([python, "-m", f"{__package__}.peers.{module}", str(capacity), *flags], {})


class Celery(Peer):
    program: ClassVar = ["celery_worker"]

    def message(self, job: Job, **fields: object) -> Message:
        """Celery's protocol 2, with only the headers that it requires."""
        properties = _persistent(job)
        properties.content_encoding = "utf-8"
        properties.headers = {"lang": "py", "task": "split", "id": job.id}
        return orjson.dumps([[], _request(job) | fields, None]), properties


class CeleryWithDatabase(Celery):
    program: ClassVar = ["celery_worker", "--store-results"]
    settled_query = "select count(*) from celery_taskmeta where status = 'SUCCESS'"


class Procrastinate(Peer):
    program: ClassVar = ["procrastinate_worker"]
    settled_query = "select count(*) from procrastinate_jobs where status = 'succeeded' and task_name = 'split'"


SYSTEMS: dict[str, type[System]] = {
    OURS: Splitter,
    EARLIER: EarlierRelease,
    "celery-database": CeleryWithDatabase,
    "procrastinate": Procrastinate,
    "celery": Celery,
}


def _request(job: Job) -> dict[str, object]:
    return {"business": BUSINESS, "job_id": job.id, "source": job.source}


def _persistent(job: Job) -> Basic.Properties:
    return Basic.Properties(content_type="application/json", delivery_mode=2, message_id=job.id)
