"""A job: on its way into the database, and as it stands there."""

import json
import re
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Self
from uuid import UUID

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


LIVE = (Status.WAIT, Status.RUNNING, Status.SUSPENDED, Status.RETRY_WAIT)
ENDED = (Status.SUCCEEDED, Status.FAILED, Status.CANCELLED)

Run = tuple[int, int]  # a job's id and run number, which name one claim of it


@dataclass(frozen=True)
class JobSpec:
    """What a job was accepted with, its source aside. It is stored as JSON, so a new field needs a default."""

    rule: str
    plan: Any  # the rule as it read at intake, with the job's options
    include_text: bool
    progress: bool
    timeout_s: float
    max_retries: int | None
    metadata: str  # compact JSON
    correlation_id: str | None
    traceparent: str | None

    def encode(self) -> bytes:
        return compact(vars(self))

    @classmethod
    def decode(cls, stored: bytes) -> Self:
        return cls(**json.loads(stored))


@dataclass(frozen=True, slots=True)
class NewJob:
    business: str
    job_id: str
    task_type: str
    priority: int
    fingerprint: bytes  # equal for two submits that must give the same result
    spec: JobSpec
    source: bytes  # the message's `source`, as JSON


@dataclass(slots=True)
class Job:
    id: int
    business: str
    job_id: str
    task_type: str
    status: Status
    priority: int
    revision: int
    run: int  # rises with each claim, so that a write from an earlier one is refused
    attempts: int
    failures: int
    secret: UUID
    answered: bool  # by the converter
    spec: JobSpec
    outages: int = 0  # the failures in which a source or the converter was unavailable

    @property
    def current_run(self) -> Run:
        return self.id, self.run

    @property
    def token(self) -> str:
        """For the converter. The id finds the row with no index of tokens; the secret cannot be guessed."""
        return f"{self.secret.hex}{self.id:x}"

    @property
    def envelope(self) -> Envelope:
        return Envelope(self.business, self.job_id, self.revision, self.attempts, self.spec.metadata)


def parse_token(token: str) -> tuple[int, UUID] | None:
    """The id and the secret, if this has the shape of a token."""
    match = re.fullmatch(r"([0-9a-f]{32})([0-9a-f]{1,15})", token)
    return (int(match[2], 16), UUID(match[1])) if match else None
