"""The one exception that reading and splitting raise."""


class SplitError(Exception):
    """A document could not be split. `code` is for programs; `message` names the cause for people."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message


def missing_extra(code: str, feature: str, extra: str) -> SplitError:
    """The error for a feature whose optional libraries are not installed."""
    return SplitError(code, f"{feature} needs the `{extra}` extra: run `pip install '.[{extra}]'` in Splitter's folder")
