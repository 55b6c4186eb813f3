"""The handler that splits. `handler.py` is its part in the instance, and `work.py` its part in a worker."""

from splitter.document.errors import SplitError


def second_split(task_type: str) -> SplitError:
    message = f"then: {task_type} would split a second time. If it is meant to do other work, it lacks its handler"
    hint = ", which SPLITTER_EMBEDDER_URL turns on" if task_type == "embed" else ""
    return SplitError("invalid_request", message + hint)
