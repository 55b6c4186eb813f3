"""The service, running on a private PostgreSQL and RabbitMQ."""

import fcntl
import os
import socket
import sys
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from http.client import HTTPConnection
from pathlib import Path
from typing import NamedTuple

from splitter.dev import folders, ports
from splitter.dev.postgres import Postgres
from splitter.dev.process import DevError, Process
from splitter.dev.rabbitmq import RabbitMQ
from splitter.dev.running import Urls
from splitter.dev.server import kept_secret

USUAL_HTTP_PORT = 8080
PROBE_S = 5


class Stack(NamedTuple):
    urls: Urls
    service: Process


@contextmanager
def run_stack(folder: Path, log: Path | None = None) -> Iterator[Stack]:
    """Ready when the block starts, and stopped when it ends. The service takes its other settings from our environment.

    Data is kept in `folder`. The service's log goes to `log`, or else to standard error.
    """
    with ExitStack() as started:
        started.enter_context(_sole_use(folder))
        listener = started.enter_context(_listen())
        port = listener.getsockname()[1]
        database = started.enter_context(Postgres(folder / "postgres"))
        broker = started.enter_context(RabbitMQ(folder / "rabbitmq"))
        urls = Urls(
            database_url=database.url,
            amqp_url=broker.url,
            namespace=os.environ.get("SPLITTER_NAMESPACE") or "splitter",
            http_url=f"http://{ports.HOST}:{port}",
            admin_token=os.environ.get("SPLITTER_ADMIN_TOKEN") or kept_secret(folder / "admin-token"),
        )
        own = {"SPLITTER_HTTP_HOST": ports.HOST, "SPLITTER_HTTP_PORT": str(port)}
        environment = os.environ | urls.variables() | own | {"SPLITTER_HTTP_SOCKET": str(listener.fileno())}
        service = Process(
            [sys.executable, "-m", "splitter", "serve"], log, env=environment, pass_fds=[listener.fileno()]
        )
        listener.close()
        started.callback(service.stop)
        service.wait_until(lambda: _is_ready(port), "the service")
        yield Stack(urls, service)


@contextmanager
def _sole_use(folder: Path) -> Iterator[None]:
    with (folders.make(folder) / "lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            advice = "stop it, or set SPLITTER_DEV_DIR to another folder"
            raise DevError(f"another `splitter dev` is running in {folder}: {advice}") from None
        yield


def _listen() -> socket.socket:
    """The service inherits this, so that no other program can take the port meanwhile and answer in its place."""
    chosen = os.environ.get("SPLITTER_HTTP_PORT")
    with suppress(OSError, ValueError, OverflowError):
        if port := int(chosen or USUAL_HTTP_PORT):
            return socket.create_server((ports.HOST, port))
    if chosen:
        raise DevError(f"SPLITTER_HTTP_PORT: {chosen} is not a free port")
    return socket.create_server((ports.HOST, 0))


def _is_ready(port: int) -> bool:
    with closing(HTTPConnection(ports.HOST, port, timeout=PROBE_S)) as connection:
        try:
            connection.request("GET", "/readyz")
            return connection.getresponse().status == 200
        except OSError:
            return False
