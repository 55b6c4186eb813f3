"""Faults of other systems that may pass."""

from splitter.document.errors import SplitError


class UnavailableError(SplitError):
    """A source or the converter cannot serve us now. `retry_after` is the wait that it asked for, in seconds."""

    def __init__(self, code: str, message: str, retry_after: float | None = None) -> None:
        super().__init__(code, message, retry=True)
        self.retry_after = retry_after


class ConverterBusyError(UnavailableError):
    """The converter answered 429, which costs the job no retry."""
