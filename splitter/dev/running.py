"""How other commands find a running `splitter dev`.

It holds a lock on a file of its URLs. The lock ends with the process, so a file that a crash left is never believed.
"""

import fcntl
import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from splitter.dev import folders

URLS_FILE = "running.json"


class Urls(NamedTuple):
    database_url: str
    amqp_url: str
    namespace: str
    http_url: str
    admin_token: str

    def variables(self) -> dict[str, str]:
        """The settings that point the service, or a command, at these servers."""
        return {
            "SPLITTER_DATABASE_URL": self.database_url,
            "SPLITTER_AMQP_URL": self.amqp_url,
            "SPLITTER_NAMESPACE": self.namespace,
            "SPLITTER_ADMIN_TOKEN": self.admin_token,
        }


def find() -> Urls | None:
    """The URLs of the `splitter dev` that is running and ready, if there is one."""
    try:
        with (folders.data() / URLS_FILE).open() as file:
            try:
                fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
            except BlockingIOError:
                return Urls(**json.load(file))
    except (FileNotFoundError, NotADirectoryError, PermissionError):
        pass
    return None


@contextmanager
def announce(urls: Urls) -> Iterator[None]:
    """Lets `find` give these URLs until the block ends."""
    path = folders.data() / URLS_FILE
    draft = path.with_suffix(".new")
    folders.write_private(draft, json.dumps(urls._asdict()))
    with draft.open() as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        draft.replace(path)
        try:
            yield
        finally:
            path.unlink(missing_ok=True)
