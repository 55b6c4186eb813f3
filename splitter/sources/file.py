"""Sources on a disk that the service can see."""

import errno
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from splitter.document.errors import SplitError
from splitter.jobs.errors import UnavailableError
from splitter.sources.address import Address
from splitter.sources.allow_list import SETTING, AllowList
from splitter.sources.download import Download, Meter
from splitter.sources.walking import open_without_links, walk

# Any other error may pass, as those of a network mount do.
REFUSALS = {errno.ENOENT, errno.ENOTDIR, errno.EISDIR, errno.EACCES, errno.EPERM, errno.ELOOP, errno.ENAMETOOLONG}


def fetch(address: Address, allowed: AllowList, meter: Meter) -> Download:
    with _explaining(address):
        path = _real_path(address, allowed)
        if path.is_dir():
            os.close(open_without_links(path, os.O_RDONLY))  # a batch lists a folder that it could not open: say why
        if not stat.S_ISREG(path.stat().st_mode):
            raise SplitError("source_not_found", f"{address} is not a regular file")
        with open(path, "rb", opener=open_without_links) as file:
            return Download(meter.read_all(file.read, os.fstat(file.fileno()).st_size), address.name, None)


def list_folder(address: Address, allowed: AllowList) -> Iterator[str]:
    with _explaining(address):
        yield from walk(_real_path(address, allowed))


def _real_path(address: Address, allowed: AllowList) -> Path:
    path = Path(os.path.realpath(Path("/", *address.segments)))
    if not allowed.covers_real_path(path):
        raise SplitError("source_not_allowed", f"{address} follows a link that leads outside {SETTING}")
    return path


@contextmanager
def _explaining(address: Address) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        message = f"could not read {address}: {error.strerror}"
        if error.errno in REFUSALS:
            raise SplitError("source_not_found", message) from None
        raise UnavailableError("source_unavailable", message) from None
