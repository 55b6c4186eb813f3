"""Sources on a disk that the service can see."""

import errno
import os
import stat
from contextlib import ExitStack
from pathlib import Path

from splitter.document.errors import SplitError
from splitter.jobs.errors import UnavailableError
from splitter.sources.address import Address
from splitter.sources.allow_list import SETTING, AllowList
from splitter.sources.download import Download, Meter

# Any other error may pass, as those of a network mount do.
REFUSALS = {errno.ENOENT, errno.ENOTDIR, errno.EISDIR, errno.EACCES, errno.EPERM, errno.ELOOP, errno.ENAMETOOLONG}


def fetch(address: Address, allowed: AllowList, meter: Meter) -> Download:
    try:
        path = Path(os.path.realpath(Path("/", *address.segments)))
        if not allowed.covers_real_path(path):
            raise SplitError("source_not_allowed", f"{address} follows a link that leads outside {SETTING}")
        if not stat.S_ISREG(path.stat().st_mode):
            raise SplitError("source_not_found", f"{address} is not a regular file")
        with open(path, "rb", opener=_open_without_links) as file:
            return Download(meter.read_all(file.read, os.fstat(file.fileno()).st_size), address.name, None)
    except OSError as error:
        message = f"could not read {address}: {error.strerror}"
        if error.errno in REFUSALS:
            raise SplitError("source_not_found", message) from None
        raise UnavailableError("source_unavailable", message) from None


def _open_without_links(path: str, flags: int) -> int:
    """Walks the path a step at a time: whoever writes to the folder could swap a link in after the check."""
    *folders, name = Path(path).parts
    with ExitStack() as opened:
        parent = None
        for folder in folders:
            parent = os.open(folder, os.O_PATH | os.O_DIRECTORY | os.O_NOFOLLOW, dir_fd=parent)
            opened.callback(os.close, parent)
        return os.open(name, flags | os.O_NOFOLLOW | os.O_NONBLOCK, dir_fd=parent)
