"""One bar for all the jobs of a run. It shows only on a terminal, and leaves nothing behind."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from rich import progress
from rich.console import Console

from splitter.cli.output.escaping import harmless
from splitter.jobs.events import Progress


class ProgressBar:
    def __init__(self, names: Mapping[str, str]) -> None:
        """`names` are the files' names by job id."""
        self._names = names
        self._percents = dict.fromkeys(names, 0)
        self._done = 0
        console = Console(stderr=True)
        self._bar = progress.Progress(
            progress.BarColumn(),
            progress.TaskProgressColumn(),
            progress.TextColumn("{task.fields[done]:,} of " + f"{len(names):,}" if len(names) > 1 else ""),
            progress.TimeElapsedColumn(),
            progress.TextColumn("{task.description}", markup=False),
            console=console,
            transient=True,
            redirect_stdout=False,
            disable=not console.is_interactive,
        )
        self._task = self._bar.add_task("waiting for the service", total=100 * len(names), done=0)

    @contextmanager
    def shown(self) -> Iterator[None]:
        if self._bar.disable:  # stopping a hidden bar may print a blank line
            yield
        else:
            with self._bar:
                yield

    @contextmanager
    def hidden(self) -> Iterator[None]:
        """While something else is printed."""
        if was_shown := self._bar.live.is_started:
            self._bar.stop()
        yield
        if was_shown:
            self._bar.start()

    def note(self, note: Progress) -> None:
        if self._percents.get(note.job_id, 100) < 100:  # else it is another sender's, or comes after its result
            self._advance(note.job_id, min(note.percent, 99))
            self._bar.update(self._task, description=harmless(f"{note.stage}: {self._names[note.job_id]}"))

    def done(self, job_id: str) -> None:
        self._advance(job_id, 100)
        self._done += 1
        self._bar.update(self._task, done=self._done)

    def _advance(self, job_id: str, percent: int) -> None:
        self._bar.advance(self._task, percent - self._percents[job_id])
        self._percents[job_id] = percent
