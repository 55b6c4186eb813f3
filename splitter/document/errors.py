"""The one exception that reading and splitting raise."""


class SplitError(Exception):
    """A document could not be split. `code` is for programs; `message` names the cause for people.

    A handler raises it to fail its job. With `retry`, the fault may pass, and the job is tried again first.
    """

    def __init__(self, code: str, message: str, retry: bool = False) -> None:
        super().__init__(code, message)  # unpickling passes these two back, and then restores the attributes
        self.code = code
        self.message = message
        self.retry = retry

    def __str__(self) -> str:
        return self.message


def missing_extra(code: str, feature: str, extra: str) -> SplitError:
    """The error for a feature whose optional libraries are not installed."""
    return SplitError(code, f"{feature} needs the `{extra}` extra: run `pip install '.[{extra}]'` in Splitter's folder")
