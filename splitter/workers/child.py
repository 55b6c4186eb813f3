"""A worker process: `python -m splitter.workers.child SOCKET_FD`."""

import os
import pickle
import pkgutil
import resource
import signal
import socket
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any, cast

from setproctitle import setproctitle

from splitter.handlers.assignment import Assignment, Setup
from splitter.workers.outcomes import Function, Outcome, perform
from splitter.workers.protocol import (
    LENGTH,
    STOP_SIGNALS,
    GetPage,
    Grown,
    Progress,
    PutPage,
    Ready,
    SaveCheckpoint,
    Succeeded,
    frame,
)

# Allocators seldom give memory back, so a worker that has grown by this much, or by half its cap, is replaced.
MAX_GROWTH_BYTES = 384 * 2**20
NICENESS = 10


class Parent:
    """The worker's end of the socket."""

    def __init__(self, descriptor: int) -> None:
        self._socket = socket.socket(fileno=descriptor)
        self._input = self._socket.makefile("rb")
        self._output = self._socket.makefile("wb", 2**18)
        # The instance learns of our death from the socket's end, so no child may hold it open.
        self._socket.set_inheritable(False)
        os.register_at_fork(after_in_child=lambda: _point_at_nothing(descriptor))

    def queue(self, message: object) -> None:
        self._output.write(frame(message))

    def send(self, message: object) -> None:
        self.queue(message)
        self._output.flush()

    def receive(self) -> Any:
        self._output.flush()
        if not (head := self._input.read(LENGTH.size)):
            os._exit(0)
        return pickle.loads(self._input.read(*LENGTH.unpack(head)))


class RunLink:
    """One run's `Link`. A handler's threads may share it, and one that outlives the run cannot speak for the next."""

    def __init__(self, parent: Parent) -> None:
        self._parent: Parent | None = parent
        self._lock = threading.Lock()

    def report(self, stage: str, percent: int) -> None:
        self._request(Progress(stage, percent))

    def put_page(self, number: int, body: bytes) -> None:
        self._request(PutPage(number, body))

    def get_page(self, number: int) -> bytes | None:
        return self._request(GetPage(number), is_answered=True)

    def save_checkpoint(self, checkpoint: bytes, pages: list[int]) -> None:
        self._request(SaveCheckpoint(checkpoint, pages), is_answered=True)

    def close(self) -> None:
        with self._lock:
            self._parent = None

    def _request(self, message: object, is_answered: bool = False) -> bytes | None:
        with self._lock:
            if self._parent is None:
                raise RuntimeError("the step has ended")
            self._parent.send(message)
            return self._parent.receive() if is_answered else None


def main(descriptor: int) -> None:
    parent = Parent(descriptor)
    setup: Setup = parent.receive()
    _confine(setup)
    try:
        function = _import(setup.function)
    except BaseException as error:
        parent.send(Ready(f"{type(error).__name__}: {error}"))
        return
    too_large = _memory() + min(MAX_GROWTH_BYTES, setup.memory_bytes // 2)
    parent.send(Ready())
    while True:
        _work_through(parent.receive(), function, setup, parent, too_large)


def _import(name: str) -> Function:
    if not callable(function := pkgutil.resolve_name(name)):
        raise TypeError("it is not a function")
    return cast(Function, function)


def _work_through(group: list[Assignment], function: Function, setup: Setup, parent: Parent, too_large: int) -> None:
    """The outcomes are only queued, so that the instance is woken once for them all."""
    for assignment in group:
        outcome = perform(function, assignment, setup, link := RunLink(parent))
        link.close()
        if assignment is group[-1] and _memory() > too_large:
            parent.queue(Grown())
        for message in _messages(outcome):
            parent.queue(message)


def _messages(outcome: Outcome) -> list[object]:
    if not isinstance(outcome, list):
        return [outcome]
    return [Succeeded(1, outcome[0])] if len(outcome) == 1 else [Succeeded(len(outcome), None), *outcome]


def _confine(setup: Setup) -> None:
    setproctitle(f"splitter worker {setup.task_type}")
    resource.setrlimit(resource.RLIMIT_DATA, (setup.memory_bytes, setup.memory_bytes))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with suppress(OSError):  # so that busy workers hold up neither intake nor leases; some sandboxes refuse
        os.nice(NICENESS)
        os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
    _point_at_nothing(sys.stderr.fileno())  # a library's warning or panic may quote the document
    _disregard_stop_signals()


def _disregard_stop_signals() -> None:
    """We began with them blocked. Children would inherit that, or an ignored signal, and so could not be stopped."""
    for number in STOP_SIGNALS:
        signal.signal(number, lambda *_: None)
        signal.siginterrupt(number, False)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, STOP_SIGNALS)
    os.register_at_fork(after_in_child=lambda: [signal.signal(number, signal.SIG_DFL) for number in STOP_SIGNALS])


def _point_at_nothing(descriptor: int) -> None:
    with Path(os.devnull).open("r+b") as nothing:
        os.dup2(nothing.fileno(), descriptor)


def _memory() -> int:
    return int(Path("/proc/self/statm").read_bytes().split()[1]) * resource.getpagesize()


if __name__ == "__main__":
    main(int(sys.argv[1]))
