"""One instance: its parts wired together, its boot and its drain."""

import asyncio
import logging
import os
import secrets
import socket
from collections.abc import Awaitable, Mapping
from contextlib import suppress
from functools import partial

from splitter.broker.consumer import Consumer
from splitter.broker.publisher import Publisher
from splitter.broker.topology import Topology
from splitter.handlers.assignment import Setup
from splitter.handlers.base import Handler
from splitter.service import metrics
from splitter.service.admission import AdmissionQueue
from splitter.service.backlogs import Backlogs
from splitter.service.completer import Completer
from splitter.service.fairness import BusinessLimits
from splitter.service.intake import Intake
from splitter.service.loops import upkeep
from splitter.service.loops.batches import Batches
from splitter.service.loops.leases import keep_leases
from splitter.service.loops.reaper import Reaper
from splitter.service.loops.supervisor import Supervisor
from splitter.service.quick_groups import QuickGroups
from splitter.service.relay import Relay
from splitter.service.reports import Reports
from splitter.service.runner import Runner
from splitter.service.runs import Runs
from splitter.service.screening import Screening
from splitter.settings import Settings
from splitter.store import instances, schema
from splitter.store.database import STATEMENT_TIMEOUT_S, Database, DatabaseUnavailableError, PatientDatabase
from splitter.web.context import Context
from splitter.web.health import is_writable
from splitter.workers.pool import Pool

log = logging.getLogger(__name__)

STEP_TIMEOUT_S = 2  # for each step of a stop that needs a server, which may be away
MIGRATION_TIMEOUT_S = 900  # for each statement, which may index every job


class Instance:
    def __init__(self, settings: Settings, handlers: Mapping[str, Handler]) -> None:
        self.name = f"{socket.gethostname()}:{os.getpid()}:{secrets.token_hex(3)}"
        self._settings = settings
        self._handlers = handlers
        self._serving = False
        self._supervisor = Supervisor()

        # Connections are opened as needed. They are kept apart so that no kind of work can starve another.
        silence_s = min(max(2 * settings.lease_s, 10), STATEMENT_TIMEOUT_S)  # a short lease asks for quick recovery
        self._database = PatientDatabase(settings.database_url, connections=5, timeout_s=silence_s)
        self._for_payloads = PatientDatabase(settings.database_url, connections=2, timeout_s=silence_s)
        self._for_leases = PatientDatabase(settings.database_url, timeout_s=max(settings.lease_s / 4, 1))
        self._for_web = Database(settings.database_url, connections=3)

        topology = Topology(settings.namespace)
        self._consumer = Consumer(settings.amqp_url, topology)
        self._publisher = Publisher(settings.amqp_url, topology)
        self._reports = reports = Reports(self._publisher)
        self._relay = Relay(self._database, self._publisher, reports)
        self._pools = {
            name: _pool(settings, name, handlers[name]) for name, slots in settings.capacity.items() if slots
        }
        self._admission = AdmissionQueue(settings.capacity, BusinessLimits(settings.business_limits))
        runner = Runner(self._for_payloads, handlers, self._pools, reports, settings)
        self._runs = Runs(self._admission, runner, QuickGroups(handlers))
        self._completer = Completer(
            self._database, self._admission, self._runs, self._relay, reports, self.name, settings.lease_s
        )
        self._intake = Intake(
            self._database,
            self._consumer,
            self._publisher,
            Screening(settings, handlers),
            Backlogs(self._database, settings.business_limits, settings.capacity),
            self._admission,
            self._completer,
            self._relay,
            reports,
        )

    def web_context(self) -> Context:
        for task_type, slots in self._settings.capacity.items():
            metrics.SLOTS.labels(task_type).set(slots)
            metrics.SLOTS_IN_USE.labels(task_type).set_function(partial(self._admission.slots_in_use, task_type))
        return Context(
            self._settings,
            self._for_web,
            loops=self._supervisor.alive,
            is_serving=lambda: self._serving,
            has_broker=lambda: self._consumer.connected and self._publisher.connected,
            render_metrics=metrics.Exporter(self._for_web, self._settings.capacity, self._usable_servers).render,
            look_for_work=self._admission.fire_start_events,
            report_moves=self._completer.follow_up,
        )

    async def boot(self) -> None:
        """Raises HandlerImportError for a handler that is broken, and waits for the database.

        The broker's loops wait for the broker.
        """
        await asyncio.gather(
            *(pool.warm_up() for name, pool in self._pools.items() if self._handlers[name].is_tried_at_boot)
        )
        async with PatientDatabase(self._settings.database_url, timeout_s=MIGRATION_TIMEOUT_S) as database:
            await schema.migrate(database)
        settings, start = self._settings, self._supervisor.start
        reaper = Reaper(
            self._database, self._admission, self._runs, self._completer, settings.lease_s, settings.callback_timeout_s
        )
        start("consumer", self._consumer.run)
        start("intake", self._intake.run)
        start("admission", self._completer.run)
        start("poll", self._admission.poll)
        start("leases", partial(keep_leases, self._for_leases, self._runs, settings.lease_s))
        start("relay", self._relay.run)
        start("publisher", self._publisher.run)
        start("reaper", reaper.run)
        start("batches", Batches(self._database, self._admission, self._completer, self._reports).run)
        start("retention", partial(upkeep.enforce_retention, self._database, settings.retention_days))
        start("presence", partial(upkeep.report_alive, self._database, self.name, settings, self._can_use_broker))
        start("pools", partial(upkeep.trim_pools, self._pools.values()))
        start("memory", upkeep.return_memory)
        if settings.aging_s:
            start("aging", partial(upkeep.age_waiting_jobs, self._database, settings.aging_s))
        self._admission.boot_recovery()
        self._serving = True
        log.info("instance %s is up at %s", self.name, settings.own_url)

    async def drain(self, hurry: Awaitable[object]) -> None:
        """Lets running jobs finish until the deadline or until `hurry`, and hands back the rest."""
        self._serving = False
        log.info("draining %d running jobs", len(self._runs.leased()))
        empty, hurried = asyncio.create_task(self._completer.drain()), asyncio.ensure_future(hurry)
        await _briefly(self._intake.between_batches.acquire())
        await self._supervisor.stop("intake", "consumer")
        await asyncio.wait([empty, hurried], timeout=self._settings.drain_s, return_when=asyncio.FIRST_COMPLETED)
        self._runs.stop(self._runs.leased())
        await _briefly(empty)
        await _briefly(self._relay.close())
        await self._supervisor.stop("presence")
        with suppress(DatabaseUnavailableError):
            await _briefly(instances.leave(self._for_web, self.name))

    async def _usable_servers(self) -> dict[str, bool]:
        """Stricter than readiness: a database that answers may still keep a loop waiting, and a broker block us."""
        is_waiting = any(database.waiting for database in (self._database, self._for_payloads, self._for_leases))
        return {
            "database": not is_waiting and await is_writable(self._for_web),
            "broker": await self._can_use_broker(),
        }

    async def _can_use_broker(self) -> bool:
        return self._consumer.connected and await self._publisher.can_publish()

    async def close(self) -> None:
        await _briefly(self._supervisor.stop())
        await asyncio.gather(*(pool.close() for pool in self._pools.values()))
        databases = self._database, self._for_payloads, self._for_leases, self._for_web
        await _briefly(asyncio.gather(*(database.engine.dispose() for database in databases), return_exceptions=True))


def _pool(settings: Settings, task_type: str, handler: Handler) -> Pool:
    setup = Setup(
        task_type,
        handler.function,
        handler.config,
        settings.allowed_sources,
        settings.s3_instance_credentials,
        f"{settings.own_url}/callbacks",
        settings.max_source_bytes,
        settings.max_result_bytes,
        settings.worker_memory_bytes,
    )
    return Pool(setup, settings.processes or settings.capacity[task_type])


async def _briefly(step: Awaitable[object]) -> None:
    with suppress(TimeoutError):
        await asyncio.wait_for(step, STEP_TIMEOUT_S)
