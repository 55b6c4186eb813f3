"""Prometheus metrics. No label takes a value that a sender chooses, so their number is bounded."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Collection, Mapping
from contextlib import suppress

from prometheus_client import Counter, Gauge, Histogram, generate_latest

from splitter.jobs.failure import PASSING_CODES
from splitter.jobs.job import ENDED, LIVE
from splitter.store.database import Database, DatabaseUnavailableError
from splitter.store.operators import backlog

_SECONDS = (0.001, 0.005, 0.025, 0.1, 0.25, 1, 2.5, 10, 30, 60, 120, 300, 900, 3600)

# Of the whole database.
JOBS = Gauge("splitter_jobs", "Live jobs", ["task_type", "status"])
OLDEST_WAIT = Gauge("splitter_oldest_waiting_seconds", "The age of the oldest waiting job", ["task_type"])
OUTBOX = Gauge("splitter_outbox_messages", "Result parts that the broker has not confirmed")

# Of this instance.
CONNECTED = Gauge("splitter_connected", "1 while this server can be used", ["server"])
SLOTS = Gauge("splitter_slots", "Slots", ["task_type"])
SLOTS_IN_USE = Gauge("splitter_slots_in_use", "Slots that hold a job", ["task_type"])
FINISHED = Counter("splitter_jobs_finished", "Jobs that ended", ["task_type", "status"])
STEPS = Counter("splitter_steps_finished", "Steps that ended with another to follow", ["task_type"])
RETRIES = Counter("splitter_retries", "Failed attempts that another will follow", ["task_type", "code"])
REJECTIONS = Counter("splitter_rejections", "Submits that were rejected", ["code"])
DEAD_LETTERS = Counter("splitter_dead_letters", "Messages that could not be answered", ["reason"])
LOOP_RESTARTS = Counter("splitter_loop_restarts", "Restarts of a background loop", ["loop"])
LOOP_UP = Gauge("splitter_loop_up", "0 while a background loop waits for its restart", ["loop"])
INTAKE_TIME = Histogram("splitter_intake_seconds", "From taking a batch of messages to its ack", buckets=_SECONDS)
WAITING_TIME = Histogram(
    "splitter_waiting_seconds", "From intake to the first attempt", ["task_type"], buckets=_SECONDS
)
RUNNING_TIME = Histogram("splitter_running_seconds", "A run's time on its worker", ["task_type"], buckets=_SECONDS)

MEASURE_TIMEOUT_S = 5
_REJECTION_CODES = (
    "invalid_request",
    "duplicate_job_id",
    "unknown_rule",
    "unknown_task_type",
    "source_not_allowed",
    "backlog_full",
)


class Exporter:
    """Answers scrapes. Counting a long backlog takes a while, so a count serves for twenty times what it took."""

    def __init__(
        self,
        database: Database,
        task_types: Collection[str],
        usable_servers: Callable[[], Awaitable[Mapping[str, bool]]],
    ) -> None:
        self._usable_servers = usable_servers
        self._database = database
        self._task_types = task_types
        self._stale_at = 0.0
        # A counter that first appears at 1 shows no increase.
        for task_type in task_types:
            STEPS.labels(task_type)
            for status in ENDED:
                FINISHED.labels(task_type, status)
            for code in PASSING_CODES:
                RETRIES.labels(task_type, code)
        for code in _REJECTION_CODES:
            REJECTIONS.labels(code)
        for reason in "not_json", "invalid", "wrong_user", "unknown_token", "internal":
            DEAD_LETTERS.labels(reason)

    async def render(self) -> bytes:
        servers, _ = await asyncio.gather(self._usable_servers(), self._measure())
        for server, is_usable in servers.items():
            CONNECTED.labels(server).set(is_usable)
        return generate_latest()

    async def _measure(self) -> None:
        """While the database is away, its figures stay as they were."""
        if (started := time.monotonic()) >= self._stale_at:
            self._stale_at = started + MEASURE_TIMEOUT_S
            with suppress(DatabaseUnavailableError, TimeoutError):
                self._show(await asyncio.wait_for(backlog.measure(self._database), MEASURE_TIMEOUT_S))
            self._stale_at = started + min(20 * (time.monotonic() - started), 30)

    def _show(self, measured: backlog.Backlog) -> None:
        JOBS.clear()
        OLDEST_WAIT.clear()
        # Jobs of a type that was taken out of the settings must show too.
        for task_type in {*self._task_types, *(task_type for task_type, _ in measured.jobs)}:
            OLDEST_WAIT.labels(task_type).set(measured.oldest_wait_s.get(task_type, 0))
            for status in LIVE:
                JOBS.labels(task_type, status).set(measured.jobs.get((task_type, status), 0))
        OUTBOX.set(measured.unsent_parts)
