"""What the caller is handed in one go, with the deliveries that are acked once it has been handled."""

from collections.abc import Awaitable, Callable, Hashable
from dataclasses import dataclass, field
from typing import NamedTuple

from splitter.jobs.events import OPTIONAL_LISTS, Result, ResultPart
from splitter.jobs.job import JobAddress


class Delivery(NamedTuple):
    part: ResultPart
    message_id: str | None
    correlation_id: str | None
    redelivered: bool
    ack: Callable[[], Awaitable[None]]

    @property
    def identity(self) -> Hashable:
        """Equal for repeats. A resubmit's answer has the old message ids, but a correlation id of its own."""
        return self.part.job_id, self.part.revision, self.part.part, self.message_id, self.correlation_id


@dataclass(eq=False)
class HeldResult:
    """A whole result or, for a caller that takes them one by one, a single part."""

    key: Hashable
    first: Delivery
    size: int  # how many parts make it complete
    parts: dict[int, ResultPart] = field(default_factory=dict)
    deliveries: list[Delivery] = field(default_factory=list)  # repeats too
    taken: bool = False  # the caller is handling it now
    outdated: bool = False  # its job was submitted again after it had arrived

    @property
    def job(self) -> JobAddress:
        return self.first.part.business, self.first.part.job_id

    @property
    def batch(self) -> JobAddress | None:
        part = self.first.part
        return None if part.batch is None else (part.business, part.batch)

    @property
    def revision(self) -> int:
        return self.first.part.revision

    @property
    def ready(self) -> bool:
        return len(self.parts) == self.size and not self.taken

    @property
    def is_doubtful_failure(self) -> bool:
        """A redelivery does not say whether the failure came before the latest submit, or after it."""
        return self.first.part.status == "failed" and self.first.redelivered and not self.outdated

    def add(self, delivery: Delivery) -> None:
        part = self.parts.setdefault(delivery.part.part, delivery.part)
        self.deliveries.append(delivery._replace(part=part))  # a repeat's own copy is let go

    def is_for(self, correlation_id: str | None) -> bool:
        return correlation_id is not None and correlation_id == self.first.correlation_id

    def answers(self, correlation_id: str | None) -> bool:
        """Whether this is what to expect after the submit with that id, if there was one."""
        if correlation_id is None or self.is_for(correlation_id):
            return True
        # A submit that finds its job still live gets no answer of its own, so another's must usually do. But a
        # rejection speaks of one submit only, and a failure that someone has seen before may be running again.
        return not (self.outdated or self.first.part.status == "rejected" or self.is_doubtful_failure)

    def joined(self) -> Result:
        parts = [part for _, part in sorted(self.parts.items())]
        shared = {name: getattr(parts[0], name) for name in parts[0].model_fields_set}
        lists = {
            name: [item for part in parts for item in getattr(part, name)]
            for name in ("chunks", "parents", *OPTIONAL_LISTS)
            if shared.get(name) is not None
        }
        text = None if parts[0].text is None else "".join(part.text or "" for part in parts)
        return Result.model_validate(shared | lists | {"text": text})
