"""What a client remembers of its submits, so that `wait` can tell which result answers one."""

from collections import OrderedDict
from typing import NamedTuple

# A client that only submits must not grow for ever.
MAX_SUBMITS = 10_000
MAX_BYTES = 32 * 2**20


class Sent(NamedTuple):
    body: bytes
    correlation_id: str
    traceparent: str | None


class RecentSubmits:
    """The latest submit of each job: its correlation id for long, and its message while there is room."""

    def __init__(self) -> None:
        self.correlation_ids: OrderedDict[str, str] = OrderedDict()
        self.messages: OrderedDict[str, Sent] = OrderedDict()
        self._bytes = 0

    def add(self, job_id: str, sent: Sent) -> None:
        self.drop(job_id)
        self.correlation_ids[job_id], self.messages[job_id] = sent.correlation_id, sent
        self._bytes += len(sent.body)
        if len(self.correlation_ids) > MAX_SUBMITS:
            self.drop(next(iter(self.correlation_ids)))
        while self._bytes > MAX_BYTES:
            self._bytes -= len(self.messages.popitem(last=False)[1].body)

    def drop(self, job_id: str) -> None:
        self.correlation_ids.pop(job_id, None)
        if sent := self.messages.pop(job_id, None):
            self._bytes -= len(sent.body)
