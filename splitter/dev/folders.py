"""Where the private servers' programs and data are kept.

PostgreSQL refuses to run as root and runs as `nobody` instead, who cannot enter root's home. So root's folders are
under /var, where no other user can have made them first.
"""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

AS_ROOT = os.geteuid() == 0
PASSABLE = 0o711  # `nobody` may pass through, but not list or write


def programs() -> Path:
    cache = Path("/var/cache") if AS_ROOT else Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return cache / "splitter-dev"


def data() -> Path:
    if chosen := os.environ.get("SPLITTER_DEV_DIR"):
        return Path(chosen).expanduser().absolute()
    state = Path("/var/lib") if AS_ROOT else Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local/state")
    return state / "splitter-dev"


def make(folder: Path) -> Path:
    """Creates what is missing of the path, passable whatever the umask."""
    if not folder.is_dir():
        make(folder.parent)
        folder.mkdir(exist_ok=True)
        folder.chmod(PASSABLE)
    return folder


@contextmanager
def temporary() -> Iterator[Path]:
    """A folder for servers whose data need not last. Root's TMPDIR may be closed to `nobody`; /tmp is not."""
    with tempfile.TemporaryDirectory(prefix="splitter-", dir="/tmp" if AS_ROOT else None) as name:
        Path(name).chmod(PASSABLE)
        yield Path(name)


def write_private(path: Path, text: str) -> None:
    """Writes a file that only its owner can read."""
    path.touch(mode=0o600)
    path.write_text(text)
