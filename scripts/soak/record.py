"""All that a soak saw, as plain data for the checks."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple

from .workload import Job


class Fault(StrEnum):
    KILL_INSTANCE = "kill an instance"
    KILL_WORKERS = "kill workers"
    STALL_INSTANCE = "stall an instance"
    DRAIN_INSTANCE = "drain an instance"
    KILL_DATABASE = "kill PostgreSQL"
    KILL_BROKER = "kill RabbitMQ"
    READ_ONLY = "make PostgreSQL read-only"
    LOCK = "lock a table under a timeout"
    BLACK_HOLE = "silence an instance's connections"


class Strike(NamedTuple):
    fault: Fault
    unanswered: int  # confirmed jobs that had no result at that moment, witnesses and held results aside
    witnesses_rerun: bool


class Delivery(NamedTuple):
    queue_of: str  # the business whose queue it came through
    message_id: str | None
    body: dict[str, Any]


class Stored(NamedTuple):
    status: str
    revision: int


@dataclass
class Record:
    confirmed: dict[str, Job] = field(default_factory=dict)  # by the broker
    deliveries: defaultdict[str, list[Delivery]] = field(default_factory=lambda: defaultdict(list))  # by job id
    strikes: list[Strike] = field(default_factory=list)
    memory: list[int] = field(default_factory=list)  # the elder's resident bytes, after each round
    orphans: list[int] = field(default_factory=list)  # process ids
    mishaps: list[str] = field(default_factory=list)  # errors in a log, bad exits, waits that ran out

    # As the servers have it once the instances have stopped.
    stored: dict[str, Stored] = field(default_factory=dict)
    failed_attempts: Counter[str] = field(default_factory=Counter)  # by error code
    unsent_parts: int = 0
    unread_messages: int = 0
    dead_letters: int = 0
