"""A deployment for one test: its own database and namespace, and `splitter serve` as real processes."""

import json
import os
import re
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import asyncpg
import pika.exceptions
import psutil
import pytest
import urllib3
from prometheus_client.parser import text_string_to_metric_families

from splitter.dev.ports import free_port
from tests.support.business import Business
from tests.support.servers import run
from tests.support.waiting import until

ARCHITECTURE = (Path(__file__).parents[2] / "docs/architecture.md").read_text()
STATE_DIAGRAM = ARCHITECTURE.partition("stateDiagram")[2].partition("```")[0]
ALLOWED_MOVES = ", ".join(map(str, re.findall(r"(\w+) --> (\w+)", STATE_DIAGRAM)))

# Holds every write of every test to the manual's diagram.
GUARD = f"""
    create table if not exists forbidden_moves (move text);
    create or replace function note_move() returns trigger language plpgsql as $$ begin
        insert into forbidden_moves values (old.status || ' to ' || new.status); return null;
    end $$;
    create or replace trigger guard after update on jobs for each row
        when (old.status <> new.status and (old.status, new.status) not in ({ALLOWED_MOVES}))
        execute function note_move()
"""


class Service:
    """One instance, in a process group of its own."""

    def __init__(self, environment, log):
        port = free_port()
        self.url = f"http://127.0.0.1:{port}"
        with log.open("a") as output:
            self.process = subprocess.Popen(
                [sys.executable, "-m", "splitter", "serve"],
                env={"SPLITTER_HTTP_PORT": str(port)} | environment,
                stderr=output,
                start_new_session=True,
            )

    def request(self, path, method="GET", **options):
        """A urllib3 response. The options are urllib3's, such as `json` and `headers`."""
        return urllib3.request(method, self.url + path, retries=False, timeout=15, **options)

    def ready(self):
        assert self.process.poll() is None, "the service has exited"
        try:
            return self.request("/readyz").status == 200
        except urllib3.exceptions.HTTPError:
            return False

    def metric(self, name, **labels):
        """The sum of the samples that have these labels."""
        families = text_string_to_metric_families(self.request("/metrics").data.decode())
        samples = [sample for family in families for sample in family.samples if sample.name == name]
        return sum(sample.value for sample in samples if labels.items() <= sample.labels.items())

    def workers(self):
        return psutil.Process(self.process.pid).children()

    def signal(self, number):
        """To the workers too."""
        os.killpg(self.process.pid, number)

    def stop(self):
        """Drains, and returns the exit status."""
        self.signal(signal.SIGTERM)
        return self.process.wait(30)

    def kill(self):
        with suppress(ProcessLookupError):
            self.signal(signal.SIGKILL)
        self.process.wait()


class Site:
    def __init__(self, database_url, amqp_url, namespace, web, folder):
        self.database_url, self.amqp_url, self.namespace, self.web = database_url, amqp_url, namespace, web
        self.log = folder / "service.log"
        self.environment = {name: value for name, value in os.environ.items() if not name.startswith("SPLITTER_")}
        self.configure(database_url=database_url, amqp_url=amqp_url, namespace=namespace, allowed_sources=[web.url])
        self._services, self._businesses, self._guarded = [], [], False

    def configure(self, **settings):
        """For the instances and commands that start from now on."""
        for name, value in settings.items():
            self.environment[f"SPLITTER_{name.upper()}"] = value if isinstance(value, str) else json.dumps(value)

    def start(self, wait=True, **settings):
        self.configure(**settings)
        service = Service(self.environment, self.log)
        self._services.append(service)
        if wait:
            until(service.ready, 60, "the service to be ready")
            if not self._guarded:
                self.script(GUARD)
                self._guarded = True
        return service

    def business(self, name="crm", listen=True):
        """Start a service first, as it declares the exchanges."""
        self._businesses.append(Business(self.amqp_url, self.namespace, name, listen))
        return self._businesses[-1]

    def command(self, *arguments):
        """Runs `splitter` with these arguments."""
        return self.python("-m", "splitter", *arguments)

    def python(self, *arguments):
        command = [sys.executable, *map(str, arguments)]
        return subprocess.run(command, env=self.environment, capture_output=True, text=True, timeout=90)

    def sql(self, statement, *parameters):
        return self._on_database(lambda connection: connection.fetch(statement, *parameters))

    def script(self, statements):
        self._on_database(lambda connection: connection.execute(statements))

    def statuses(self):
        return dict(self.sql("select job_id, status from jobs"))

    def until_status(self, job_id, status, seconds=30):
        until(lambda: self.statuses().get(job_id) == status, seconds, f"{job_id} to be {status}")

    def until_stored(self, count):
        until(lambda: len(self.statuses()) >= count, 30, f"{count} stored jobs")

    def close(self):
        for service in self._services:
            service.kill()
        for business in self._businesses:
            with suppress(pika.exceptions.AMQPError):  # the test may have killed the broker
                business.close()
        if self.log.exists():
            print(self.log.read_text()[-5000:])

    def check_moves(self):
        if self._guarded:
            assert not self.sql("select move from forbidden_moves")

    def _on_database(self, work):
        async def connected():
            connection = await asyncpg.connect(self.database_url)
            try:
                return await work(connection)
            finally:
                await connection.close()

        return run(connected())


@pytest.fixture
def site(postgres, database_url, amqp_url, namespace, web, tmp_path):
    site = Site(database_url, amqp_url, namespace, web, tmp_path)
    yield site
    site.close()
    postgres.start()
    site.check_moves()
