"""A job: on its way into the database, and as it stands there."""

import json
from dataclasses import MISSING, dataclass, fields
from datetime import datetime
from enum import StrEnum
from typing import Any
from uuid import UUID

from pydantic import TypeAdapter

from splitter.jobs.encoding import compact
from splitter.jobs.results import Envelope


class Status(StrEnum):
    WAIT = "wait"
    RUNNING = "running"
    SUSPENDED = "suspended"
    RETRY_WAIT = "retry_wait"
    SUCCEEDED = "succeeded"
    FAILED = "failed"
    CANCELLED = "cancelled"


class Event(StrEnum):
    """What a job's history records."""

    SCHEDULED = "scheduled"  # it was accepted ahead of its `run_at`
    ADVANCED = "advanced"  # a step ended, and the next began to wait
    SUSPENDED = "suspended"
    ANSWERED = "answered"
    SNOOZED = "snoozed"
    HANDED_BACK = "handed_back"
    REQUEUED = "requeued"  # by an operator
    CANCELLED = "cancelled"
    FAILED = "failed"


LIVE = (Status.WAIT, Status.RUNNING, Status.SUSPENDED, Status.RETRY_WAIT)
ENDED = (Status.SUCCEEDED, Status.FAILED, Status.CANCELLED)

Run = tuple[int, int]  # a job's id and run number, which name one claim of it
JobAddress = tuple[str, str]  # its business and job id


@dataclass(frozen=True)
class JobSpec:
    """What a job was accepted with, its payload aside.

    It is stored as JSON. The first release can read no field after `traceparent`, so those are left out unless used.
    """

    rule: str
    plan: Any  # what a handler prepared: for a split, the rule as it read at intake, with the job's options
    include_text: bool
    progress: bool
    timeout_s: float
    max_retries: int | None
    metadata: str  # compact JSON
    correlation_id: str | None
    traceparent: str | None
    then: tuple[str, ...] = ()  # the task types of the steps after the first
    is_batch: bool = False

    def encode(self) -> bytes:
        return compact({name: value for name, value in vars(self).items() if value or name in _ALWAYS_STORED})

    @staticmethod
    def decode(stored: bytes) -> "JobSpec":
        """Ignores what a later release has added. What makes no sense is `UNREADABLE_SPEC`, whose job fails alone."""
        try:
            return _SPEC.validate_python(json.loads(stored))
        except (ValueError, RecursionError):
            return UNREADABLE_SPEC


_SPEC = TypeAdapter(JobSpec)
_ALWAYS_STORED = {field.name for field in fields(JobSpec) if field.default is MISSING}
UNREADABLE_SPEC = JobSpec("", None, False, False, 1, 0, "{}", None, None)


@dataclass(frozen=True, slots=True)
class NewJob:
    business: str
    job_id: str
    task_type: str
    priority: int
    fingerprint: bytes  # equal for two submits that must give the same result
    spec: JobSpec
    source: bytes  # the message's `source`, as JSON
    inputs: bytes | None = None  # as in a `Payload`
    run_at: datetime | None = None

    @property
    def address(self) -> JobAddress:
        return self.business, self.job_id


@dataclass(slots=True)
class Job:
    id: int
    business: str
    job_id: str
    task_type: str  # of its present step
    status: Status
    priority: int
    revision: int
    run: int  # rises with each claim, so that a write from an earlier one is refused
    attempts: int
    failures: int
    secret: UUID
    answered: bool  # its latest suspension was
    spec: JobSpec
    outages: int = 0  # the failures of this step in which another server was unavailable
    step: int = 0
    earlier_failures: int = 0  # those of the steps before this one
    suspension: int = 0  # the number of its latest one, or of the first if this step has had none
    batch: str | None = None  # the job id of the batch that it belongs to

    @property
    def current_run(self) -> Run:
        return self.id, self.run

    @property
    def step_failures(self) -> int:
        return self.failures - self.earlier_failures

    @property
    def next_suspension(self) -> int:
        """One that was not answered is made again under its number, and so under its token."""
        return self.suspension + self.answered

    @property
    def envelope(self) -> Envelope:
        return Envelope(self.business, self.job_id, self.revision, self.attempts, self.spec.metadata, self.batch)
