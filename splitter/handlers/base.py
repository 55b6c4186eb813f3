"""A handler as an instance sees it. The work is a function that only workers import."""

from dataclasses import dataclass
from typing import Any

from splitter.jobs.job import JobSpec
from splitter.jobs.messages import Submit


@dataclass(frozen=True)
class Handler:
    """A built-in handler overrides what it has a say in. These methods run in the instance, so they must be cheap."""

    name: str
    function: str  # as `module:name`

    def check(self, job: Submit) -> Any:
        """At intake. Raises SplitError to reject the job, and may give a plan, which is stored with it."""

    def is_quick(self, spec: JobSpec, source: bytes) -> bool:
        """Whether the work takes about a millisecond, so that it may share a worker's turn with others."""
        return False
