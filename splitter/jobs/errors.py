"""Faults of other systems that may pass."""

from splitter.document.errors import SplitError
from splitter.jobs.failure import back_off


class UnavailableError(SplitError):
    """Another server cannot serve us now. `retry_after` is the wait that it asked for, in seconds."""

    def __init__(self, code: str, message: str, retry_after: float | None = None) -> None:
        super().__init__(code, message, retry=True)
        self.retry_after = retry_after


class BusyError(UnavailableError):
    """The converter or the embedder answered 429, which costs the job no retry."""

    def wait_s(self, earlier_refusals: int) -> float:
        """As long as it asked, or else a back-off of up to about a minute."""
        return back_off(min(earlier_refusals, 6) if self.retry_after is None else 0, self.retry_after)
