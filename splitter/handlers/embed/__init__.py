"""The handler that embeds chunks. `handler.py` is its part in the instance, and `work.py` its part in a worker."""

from dataclasses import dataclass, field

from splitter.document.errors import SplitError


@dataclass(frozen=True)
class Embedder:
    """An OpenAI-compatible API."""

    url: str = field(repr=False)
    model: str | None
    key: str | None = field(repr=False)
    batch: int  # texts in one request


def no_chunks(task_type: str) -> SplitError:
    return SplitError("invalid_request", f"the step {task_type} needs chunks: put it in `then`, after a split")
