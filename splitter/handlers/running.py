"""The `Step` that a worker gives a handler. It loads only what the handler asks for."""

import json
from collections.abc import Iterable
from functools import cached_property
from typing import Any

from splitter.handlers import sources
from splitter.handlers.assignment import Assignment, Link, Setup
from splitter.handlers.checkpoint import Checkpoint
from splitter.handlers.step import Step, no_source
from splitter.handlers.stored_split import StoredSplit
from splitter.readers.file import File
from splitter.splitting.result import Chunk


class RunningStep(Step):
    """What it has beyond `Step` is for the built-in handlers."""

    def __init__(self, assignment: Assignment, setup: Setup, link: Link) -> None:
        self.business, self.job_id, _, self.attempt, *_ = assignment.envelope
        self.task_type = setup.task_type
        self.timeout_s = assignment.timeout_s
        self.token = assignment.token
        self.callback_url = f"{setup.callbacks_url}/{assignment.token}"
        self.assignment = assignment
        self.setup = setup
        self.checkpoint = Checkpoint(assignment, link)
        self.earlier_split = StoredSplit(self.checkpoint, setup.max_result_bytes)
        self._link = link
        self._reported: tuple[str, int] | None = None

    @cached_property
    def input(self) -> Any:
        return self.assignment.payload.input_of(self.assignment.step)

    @cached_property
    def output(self) -> Any:
        return json.loads(self.checkpoint.output or "null")

    @cached_property
    def state(self) -> Any:
        return json.loads(self.checkpoint.state or "null")

    @cached_property
    def answer(self) -> dict[str, Any] | None:  # type: ignore[override]
        stored = self.assignment.payload.answer
        return None if stored is None else dict(json.loads(stored))

    @cached_property
    def chunks(self) -> list[Chunk] | None:  # type: ignore[override]
        return self.earlier_split.chunks() if self.earlier_split.exists() else None

    @property
    def plan(self) -> dict[str, Any]:
        """What the handler prepared at intake."""
        return {**(self.assignment.plan or {}), **self.assignment.payload.appendix()}

    def file(self) -> File:
        if self.source is None:
            self.source = sources.fetch(self.sent_source(), self.assignment, self.setup, lambda _: None)
        return self.source

    def sent_source(self) -> dict[str, str]:
        """The job's `source`, as its message had it."""
        source: dict[str, str] = json.loads(self.assignment.payload.source)
        if not source:
            raise no_source(self.task_type)
        return source

    def progress(self, percent: float) -> None:
        self.report(self.task_type, percent)

    def report(self, stage: str, percent: float) -> None:
        super().progress(percent)
        if self.assignment.progress and self._reported != (stage, self.percent):
            self._reported = stage, self.percent
            self._link.report(stage, self.percent)

    def save(self, chunks: Iterable[Chunk] | None = None) -> None:
        self.earlier_split.keep_extras(chunks)
        self.checkpoint.save()
