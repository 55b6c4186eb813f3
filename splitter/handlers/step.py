"""What a handler is given, and what it may return besides its output."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from splitter.document.errors import SplitError
from splitter.readers.file import File
from splitter.splitting.result import Chunk


@dataclass(kw_only=True, eq=False)
class Step:
    """One run of one step of a job. A test makes its own, with the fields that matter to it: `Step(input=...)`."""

    business: str = "test"
    job_id: str = "test"
    task_type: str = "test"
    attempt: int = 1
    """1, and one more for each retry of any of the job's steps."""
    timeout_s: float = 300
    """How long this run may take."""
    input: Any = None
    """This step's own, from the job."""
    output: Any = None
    """What the last handler before this one returned."""
    chunks: list[Chunk] | None = field(default=None, repr=False)
    """Those of an earlier split. Of what a handler changes in them, only `extra` is kept."""
    state: Any = None
    """What this step last suspended or snoozed with."""
    answer: dict[str, Any] | None = None
    """The callback that ended its latest suspension."""
    token: str = field(default="test", repr=False)
    """Whoever has it can answer the next suspension, by a `callback` message or at `callback_url`."""
    callback_url: str = field(default="http://127.0.0.1/callbacks/test", repr=False)
    source: File | None = field(default=None, repr=False)
    """What `file()` gives. A test sets it; the service fetches it when it is first asked for."""
    percent: int = 0
    """The most that `progress()` has been told."""

    def file(self) -> File:
        """The job's source. Raises SplitError if it has none, or if it cannot be fetched."""
        if self.source is None:
            raise no_source(self.task_type)
        return self.source

    def progress(self, percent: float) -> None:
        """Tells the business how far this step is, from 0 to 100, if the job asked for notes."""
        self.percent = max(self.percent, int(min(percent, 100)))

    def save(self, chunks: Iterable[Chunk] | None = None) -> None:
        """Keeps each chunk's `extra` now, so that it outlives a timeout or a crash. Naming the changed is quicker."""


@dataclass(frozen=True, slots=True)
class Suspend:
    """Gives up the slot until a callback comes. The handler then runs again, with `state` and the answer."""

    state: Any = None
    timeout_s: float | None = None
    """The service's `CALLBACK_TIMEOUT_S` if None. With `math.inf` there is no deadline."""

    def __post_init__(self) -> None:
        if self.timeout_s is not None and math.isnan(self.timeout_s):
            raise ValueError("timeout_s must be a number")


@dataclass(frozen=True, slots=True)
class Snooze:
    """Gives up the slot for a while, and spends no retry. The handler then runs again, with `state`."""

    seconds: float
    state: Any = None

    def __post_init__(self) -> None:
        if not math.isfinite(self.seconds):
            raise ValueError("seconds must be a finite number")


def no_source(task_type: str) -> SplitError:
    return SplitError("invalid_request", f"source: the step {task_type} needs one")
