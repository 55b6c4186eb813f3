"""Two instances of the service on a private PostgreSQL and RabbitMQ."""

import asyncio
import json
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import aiohttp
import psutil

from splitter.broker.topology import Topology
from splitter.dev import folders
from splitter.dev.ports import HOST, free_port
from splitter.dev.postgres import Postgres
from splitter.dev.process import Process
from splitter.dev.rabbitmq import RabbitMQ
from splitter.dev.server import environment_without

from .cable import Cable
from .record import Record
from .waiting import StuckError, until
from .workload import REVIEW_LANE, WITNESS_LANE

TOPOLOGY = Topology("soak")
PLUGIN = Path(__file__).with_name("plugin")
LEASE_S = 3
LOCK_TIMEOUT_S = 1
HEARTBEAT_S = 3  # so that a silent broker is soon given up
ORPHAN_S = 5  # a worker that outlives its instance by this long is an orphan
SETTINGS = {
    "NAMESPACE": TOPOLOGY.namespace,
    "CAPACITY": json.dumps({"split": 4, "bulk": 1, REVIEW_LANE: 1, WITNESS_LANE: 1}),
    "BUSINESS_LIMITS": json.dumps({"search": {"slots": 2}}),
    "LEASE_S": str(LEASE_S),
    "DRAIN_S": "1",
    "CALLBACK_TIMEOUT_S": "4",
    "AGING_S": "2",
}


class Instance:
    """Keeps its port from one life to the next, as the converter's callbacks go there."""

    def __init__(self, name: str, settings: dict[str, str], logs: Path, record: Record) -> None:
        self.name = name
        self._port = free_port()
        self._settings = settings | {"HTTP_PORT": str(self._port)}
        self._logs = logs
        self._record = record
        self._lives: list[Process] = []

    @property
    def process(self) -> psutil.Process:
        return psutil.Process(self._lives[-1].pid)

    def start(self) -> None:
        environment = environment_without("SPLITTER_") | {f"SPLITTER_{k}": v for k, v in self._settings.items()}
        environment["PYTHONPATH"] = str(PLUGIN)
        log = self._logs / f"{self.name}-{len(self._lives) + 1}.log"
        self._lives.append(Process([sys.executable, "-m", "splitter", "serve"], log, env=environment))

    async def is_ready(self) -> bool:
        if not self._lives[-1].running:
            raise StuckError(f"the {self.name} instance exited by itself, with status {self._lives[-1].wait()}")
        with suppress(aiohttp.ClientError):
            async with aiohttp.request("GET", f"http://{HOST}:{self._port}/readyz") as response:
                return response.status == 200
        return False

    async def end(self, by: signal.Signals) -> None:
        """Signals the instance alone: its workers must go without our help."""
        life = self._lives[-1]
        self.process.send_signal(by)
        await until(lambda: not life.running, f"the {self.name} instance to exit")
        if by is signal.SIGTERM and life.wait() != 0:
            self._record.mishaps.append(f"the {self.name} instance ended its drain with status {life.wait()}")
        with suppress(StuckError):
            await until(lambda: not _living_in_group(life.pid), "its workers to end", ORPHAN_S)
        self._record.orphans += _living_in_group(life.pid)
        life.kill()

    def close(self) -> None:
        for life in self._lives:
            life.kill()


class Deployment(NamedTuple):
    database: Postgres
    broker: RabbitMQ
    elder: Instance  # lives through the whole run, so that a leak has time to show
    junior: Instance  # is killed and drained
    inbox: Path  # where batches' folders are
    cables: list[Cable]  # from the junior to each server

    async def until_ready(self) -> None:
        await until(self.elder.is_ready, "the elder instance to be ready")
        await until(self.junior.is_ready, "the junior instance to be ready")

    async def start(self) -> None:
        self.elder.start()
        self.junior.start()
        await asyncio.gather(asyncio.to_thread(self.database.start), asyncio.to_thread(self.broker.start))
        await self.until_ready()


@contextmanager
def deployment(outside_url: str, logs: Path, record: Record) -> Iterator[Deployment]:
    """Not yet started. However the block ends, nothing of it is left but the instances' logs."""
    with folders.temporary() as folder, ExitStack() as cleanup:
        database = Postgres(folder / "postgres", {"lock_timeout": f"{LOCK_TIMEOUT_S}s"})
        broker = RabbitMQ(folder / "rabbitmq")
        to_database, to_broker = (cleanup.enter_context(Cable(server.url)) for server in (database, broker))
        settings = SETTINGS | {
            "DATABASE_URL": database.url,
            "AMQP_URL": broker.url,
            "ALLOWED_SOURCES": json.dumps([f"{outside_url}/sources", (folder / "inbox").as_uri()]),
            "CONVERTER_URL": f"{outside_url}/convert",
        }
        by_cable = {"DATABASE_URL": to_database.url, "AMQP_URL": f"{to_broker.url}?heartbeat={HEARTBEAT_S}"}
        elder, junior = Instance("elder", settings, logs, record), Instance("junior", settings | by_cable, logs, record)
        for end in database.kill, broker.kill, elder.close, junior.close:
            cleanup.callback(end)
        yield Deployment(database, broker, elder, junior, folder / "inbox", [to_database, to_broker])


def _living_in_group(group: int) -> list[int]:
    """A zombie has ended: in many containers nothing reaps one."""
    living = []
    for pid in psutil.pids():
        with suppress(ProcessLookupError, psutil.NoSuchProcess):
            if os.getpgid(pid) == group and psutil.Process(pid).status() != psutil.STATUS_ZOMBIE:
                living.append(pid)
    return living
