"""A handler as an instance sees it. The work is a function that only workers import."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple

from splitter.jobs.encoding import compact_large
from splitter.jobs.job import JobSpec
from splitter.jobs.messages import Submit


class Preparation(NamedTuple):
    """What a handler works out at intake, as JSON that is stored with the job. One step of a job may have it."""

    plan: Mapping[str, Any]
    appendix: Mapping[str, Any]  # more keys of the plan, too large to be decoded with each claim


@dataclass(frozen=True)
class Handler:
    """A plug-in is just this. A built-in handler overrides what it has a say in, and must be cheap about it."""

    function: str  # as `module:name`. A built-in one may rely on being given a `RunningStep`
    config: Any = field(default=None, repr=False)  # goes to its workers, as `step.setup.config`

    # Its tokens carry this, so that any instance knows what an answer must be, whichever handlers it has.
    kind: ClassVar[str] = "any"
    # Else an answer that comes before the suspension is held for it. Such a handler saves before it asks.
    resumes_on_early_answer: ClassVar[bool] = False
    is_tried_at_boot: ClassVar[bool] = True

    def check(self, job: Submit, task_type: str, earlier: Sequence["Handler"]) -> Preparation | None:
        """At intake, for one step. Raises SplitError to reject the job."""
        return None

    def is_quick(self, spec: JobSpec, source: bytes) -> bool:
        """Whether the work takes about a millisecond, so that it may share a worker's turn with others."""
        return False

    @staticmethod
    def encode_answer(fields: object) -> bytes:
        """A callback's body as it is stored. Raises ValueError to refuse it."""
        if not isinstance(fields, dict):
            raise ValueError("the body is not a JSON object")
        return compact_large({name: value for name, value in fields.items() if name != "token"})
