"""What a worker is told, and what it may ask of its instance."""

from typing import Any, NamedTuple, Protocol

from splitter.jobs.payload import Payload
from splitter.jobs.results import Envelope


class Setup(NamedTuple):
    """Once, as the worker starts."""

    task_type: str
    function: str  # these two are its handler's
    config: Any
    allowed_sources: list[str]
    s3_instance_credentials: bool
    callbacks_url: str
    max_source_bytes: int
    max_result_bytes: int
    memory_bytes: int


class Assignment(NamedTuple):
    """For each run."""

    envelope: Envelope
    run: int
    step: int  # from 0
    is_last_step: bool
    is_batch: bool
    plan: Any
    include_text: bool
    progress: bool
    timeout_s: float
    traceparent: str | None
    token: str
    payload: Payload

    @property
    def headers(self) -> dict[str, str]:
        """For each HTTP request that is made for the job."""
        return {"traceparent": self.traceparent} if self.traceparent else {}


class Link(Protocol):
    """To the instance, which alone has the database and the broker. It drops the writes of a run that lost its job."""

    def report(self, stage: str, percent: int) -> None: ...

    def put_page(self, number: int, body: bytes) -> None: ...

    def get_page(self, number: int) -> bytes | None: ...

    def save_checkpoint(self, checkpoint: bytes, pages: list[int]) -> None:
        """Returns once it is committed. The job's other pages are deleted."""
