"""Sending files as jobs, a few ahead of the one whose result is awaited."""

import re
import secrets
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from splitter.cli.errors import CommandError
from splitter.cli.ledger import Ledger, digest
from splitter.cli.output.progress_bar import ProgressBar
from splitter.client import Client, ClientError, Result
from splitter.client.messages import JobFields, file_source
from splitter.sources.walking import walk

AHEAD = 100  # enough to fill a service's slots, and few enough that their results fit in memory


class File(NamedTuple):
    path: Path
    is_from_a_folder: bool


def find_files(paths: Iterable[Path]) -> dict[str, File]:
    """By job id. An id is new each time, so that a file is split afresh, and has its name, for whoever lists jobs."""
    return {_job_id(file.path): file for path in paths for file in _files_at(path)}


def _files_at(path: Path) -> Iterator[File]:
    if not path.is_dir():
        yield File(path, False)
        return
    try:
        yield from (File(path / name, True) for name in sorted(walk(path.resolve())))
    except OSError as error:
        raise CommandError(f"cannot list {path}: {error.strerror}") from None


def _job_id(path: Path) -> str:
    name = re.sub(r"[^\w.-]+", "_", path.name)[:100]
    return f"{name}-{secrets.token_hex(6)}"


@dataclass
class Sender:
    client: Client
    fields: JobFields
    reading: Mapping[str, str | None]  # more keys for each source
    ledger: Ledger | None
    bar: ProgressBar
    on_success: Callable[[Path, Result], None]
    on_failure: Callable[[Path, str], None]
    succeeded: int = 0
    skipped: int = 0
    _pending: dict[str, tuple[File, str]] = field(default_factory=dict)  # by job id, with a hash of what was sent

    def send(self, files: Mapping[str, File]) -> None:
        """Tells of their results in order."""
        try:
            for job_id, file in files.items():
                self._submit(job_id, file)
                if len(self._pending) == AHEAD:
                    self._collect_oldest()
            while self._pending:
                self._collect_oldest()
        except (KeyboardInterrupt, BrokenPipeError):  # nobody will read the rest
            with suppress(ClientError):
                for job_id in self._pending:
                    self.client.cancel(job_id)
            raise

    def _submit(self, job_id: str, file: File) -> None:
        try:
            if file.is_from_a_folder and file.path.is_fifo():  # reading it would never end
                raise ValueError("source_not_found: it is a pipe")
            source = file_source(file.path) | dict(self.reading)
            sent = digest(source)
            if self.ledger and file.is_from_a_folder and self.ledger.has(file.path, sent):
                self.skipped += 1
            else:
                self.client.submit(job_id, source, **self.fields)
                self._pending[job_id] = file, sent
                return
        except OSError as error:
            self.on_failure(file.path, f"source_not_found: {error.strerror}")
        except ValueError as error:
            self.on_failure(file.path, str(error))
        self.bar.done(job_id)

    def _collect_oldest(self) -> None:
        job_id, (file, sent) = next(iter(self._pending.items()))
        with self.client.wait(job_id) as result:
            self.bar.done(job_id)
            if result.status == "succeeded":
                self.on_success(file.path, result)
                self.succeeded += 1
                if self.ledger and file.is_from_a_folder:
                    self.ledger.add(file.path, sent)
            else:
                self.on_failure(file.path, self._explain(result))
        del self._pending[job_id]

    def _explain(self, result: Result) -> str:
        if not (error := result.error):
            return result.status
        step = f" (in the step {error.task_type})" if self.fields.get("then") and error.task_type else ""
        return f"{error.code}: {error.message}{step}"
