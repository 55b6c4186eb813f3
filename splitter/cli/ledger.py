"""Which of a folder's files `splitter submit` has seen through, so that the next run can skip them."""

import hashlib
import os
from pathlib import Path

from splitter.cli.errors import CommandError
from splitter.jobs.encoding import compact


class Ledger:
    """A file with a line for each success: a hash of the path, and one of what was sent. A path's last line counts.

    Runs share one if they agree in `terms`, which is all else that decides their output.
    """

    def __init__(self, terms: object, *, again: bool) -> None:
        state = Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local/state")
        self._file = state / "splitter" / f"submitted-{digest(terms)}"
        try:
            self._file.parent.mkdir(parents=True, exist_ok=True)
            self._file.touch()
            lines = [] if again else self._file.read_text().splitlines()
        except OSError as error:
            advice = "set XDG_STATE_HOME to a folder that you may write in"
            raise CommandError(
                f"cannot note what succeeds in {self._file.parent}: {error.strerror}; {advice}"
            ) from None
        self._sent = dict(line.partition(" ")[::2] for line in lines)

    def has(self, path: Path, sent: str) -> bool:
        return self._sent.get(_key(path)) == sent

    def add(self, path: Path, sent: str) -> None:
        with self._file.open("a") as file:
            file.write(f"{_key(path)} {sent}\n")


def digest(value: object) -> str:
    return hashlib.sha256(compact(value)).hexdigest()[:32]


def _key(path: Path) -> str:
    """However its folder was typed."""
    return digest(str(path.parent.resolve() / path.name))
