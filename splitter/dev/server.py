"""What the private PostgreSQL and RabbitMQ have in common."""

import os
import secrets
import signal
from abc import ABC, abstractmethod
from collections.abc import Mapping
from pathlib import Path
from typing import Self

from splitter.dev import folders, ports
from splitter.dev.process import DevError, Process

USER = "splitter"


class Server(ABC):
    """Listens on loopback, and keeps its data, password and port in `folder` from one run to the next.

    `settings` are in the server's own terms and override ours. They are read at each start.
    """

    stop_signal = signal.SIGTERM

    def __init__(self, folder: Path, settings: Mapping[str, str] | None = None) -> None:
        self.folder = folders.make(folder)
        self.settings = dict(settings or {})
        self.port = _kept_port(folder / "port")
        self.password = kept_secret(folder / "password")  # other users of the machine can reach loopback too
        self.log = folder / "server.log"
        self._process: Process | None = None

    @property
    @abstractmethod
    def url(self) -> str: ...

    @abstractmethod
    def _launch(self) -> Process: ...

    @abstractmethod
    def _is_ready(self) -> bool: ...

    @property
    def running(self) -> bool:
        return self._process is not None and self._process.running

    @property
    def pid(self) -> int:
        if self._process is None:
            raise DevError(f"{type(self).__name__} is not running")
        return self._process.pid

    def start(self) -> None:
        """Returns once the server takes connections. Does nothing if it is running."""
        if self.running:
            return
        self.kill()  # clears up after a server that died by itself
        try:
            self._process = self._launch()
            self._process.wait_until(self._is_ready, type(self).__name__)
        except BaseException:
            self.kill()
            raise

    def stop(self) -> None:
        """Shuts down cleanly."""
        try:
            if self._process:
                self._process.stop(self.stop_signal)
        finally:
            self.kill()

    def kill(self) -> None:
        """Ends the server as a crash would: its next start has to recover."""
        if self._process:
            self._process.kill()
            self._process = None

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()


def environment_without(*prefixes: str) -> dict[str, str]:
    """Our environment, less the variables that are meant for some other installation of a server."""
    return {name: value for name, value in os.environ.items() if not name.startswith(prefixes)}


def kept_secret(path: Path) -> str:
    if not path.exists():
        folders.write_private(path, secrets.token_hex(16))
    return path.read_text()


def _kept_port(path: Path) -> int:
    if not (path.exists() and ports.is_free(int(path.read_text()))):
        path.write_text(str(ports.free_port()))
    return int(path.read_text())
