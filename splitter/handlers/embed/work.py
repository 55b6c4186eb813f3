"""`embed` in a worker. It goes through the chunks in order, and each run takes up where the last one saved."""

import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from typing import Any

import orjson

from splitter.document.errors import SplitError
from splitter.handlers.embed import Embedder, no_chunks
from splitter.handlers.embed.api import RefusedError, Vector, request_vectors
from splitter.handlers.running import RunningStep
from splitter.handlers.step import Snooze
from splitter.jobs.errors import BusyError

Row = dict[str, Any]  # a chunk

HARMLESS_TEXT = "Hello."
MAX_UNSAVED = 0.01  # the share of the vectors that a crash may cost, so that a long job saves ever more rarely
MEMORY_PER_BYTE = 3  # of a result, while its parts are made


@dataclass
class Place:
    """The step's state."""

    model: str | None
    done: int = 0  # chunks, of those that need a vector
    dimensions: int = 0
    refusals: int = 0  # 429s since the last vector


def embed(step: RunningStep) -> object:
    if not step.earlier_split.exists():
        raise no_chunks(step.task_type)
    run = Run(step)
    try:
        return step.output if run.work() else Snooze(0, asdict(run.place))
    except BusyError as error:
        run.place.refusals += 1
        return Snooze(error.wait_s(run.place.refusals - 1), asdict(run.place))
    finally:
        run.save()


class Run:
    def __init__(self, step: RunningStep) -> None:
        self._step = step
        self._embedder: Embedder = step.setup.config
        self._pause_at = time.monotonic() + step.timeout_s / 2
        self._rows = [row for row in step.earlier_split.rows if row.get("new") is not False]
        self._unsaved: dict[int, Vector] = {}
        # Two models' vectors cannot be compared, so a change of the setting starts the step over.
        is_same_model = step.state and step.state["model"] == self._embedder.model
        self.place = Place(**step.state) if is_same_model else Place(self._embedder.model)

    def work(self) -> bool:
        """False if it has paused, since half its time is gone. The next run has a whole timeout, at no retry's cost."""
        for start in range(self.place.done, len(self._rows), self._embedder.batch):
            self._embed_batch(self._rows[start : start + self._embedder.batch])
            self._step.progress(100 * self.place.done / len(self._rows))
            if len(self._unsaved) >= MAX_UNSAVED * self.place.done:
                self.save()
            if time.monotonic() > self._pause_at:
                return False
        return True

    def save(self) -> None:
        if self._unsaved:
            vectors, self._unsaved = self._unsaved, {}
            self._step.earlier_split.set_extra("embedding", vectors)
            self._step.checkpoint.state = orjson.dumps(self.place).decode()
            self._step.checkpoint.save()

    def _embed_batch(self, rows: Sequence[Row]) -> None:
        """After a refusal, its chunks are sent one by one, to find the one at fault. If none is, the refusal stands."""
        try:
            vectors = self._request(*map(_text, rows))
        except RefusedError as refusal:
            for row in rows:
                self._take(row, self._embed_alone(row))
            hint = ". It takes those chunks one by one: lower SPLITTER_EMBEDDER_BATCH" if len(rows) > 1 else ""
            raise SplitError(refusal.code, refusal.message + hint, refusal.retry) from None
        if not self.place.done:
            self._check_room(vectors)
        for row, vector in zip(rows, vectors, strict=True):
            self._take(row, vector)

    def _embed_alone(self, row: Row) -> Vector:
        """A chunk is at fault if it is refused both before and after another text is taken."""
        with suppress(RefusedError):
            return self._request(_text(row))[0]
        self._request(HARMLESS_TEXT)
        try:
            return self._request(_text(row))[0]
        except RefusedError as refusal:
            chunk = f"chunk {row['index']} (id {row['id']}, characters {row['start']} to {row['end']})"
            message = f"{chunk} is refused; if it is too long for the model, lower max_size: {refusal.message}"
            raise SplitError("embedder_failed", message) from None

    def _request(self, *texts: str) -> list[Vector]:
        return request_vectors(self._embedder, texts, self._step.assignment.headers)

    def _take(self, row: Row, vector: Vector) -> None:
        place = self.place
        if place.dimensions not in (0, len(vector)):
            message = f"the embedder gave vectors of {place.dimensions} dimensions, and then one of {len(vector)}"
            raise SplitError("embedder_failed", message)
        self._unsaved[row["index"]] = vector
        place.done, place.dimensions, place.refusals = place.done + 1, len(vector), 0

    def _check_room(self, first_vectors: list[Vector]) -> None:
        """So that a result which cannot be sent costs one request, and not all of them."""
        setup = self._step.setup
        size = min(len(orjson.dumps(vector)) for vector in first_vectors) * len(self._rows)
        size += sum(len(orjson.dumps(row)) for row in self._step.earlier_split.rows)
        for limit, setting in (
            (setup.max_result_bytes, "MAX_RESULT_BYTES"),
            (setup.memory_bytes // MEMORY_PER_BYTE, "WORKER_MEMORY_BYTES"),
        ):
            if size > limit:
                vectors = f"{len(self._rows):,} vectors of {len(first_vectors[0]):,} dimensions"
                message = f"with {vectors} the result would be {size:,} bytes, and SPLITTER_{setting} allows {limit:,}"
                raise SplitError("too_large", message)


def _text(row: Row) -> str:
    return f"{row['context']}{row['text']}"
