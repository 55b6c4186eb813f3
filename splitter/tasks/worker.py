"""A worker process: `python -m splitter.tasks.worker SOCKET_FD PARENT_PID`."""

import ctypes
import os
import pickle
import resource
import signal
import socket
import sys
import traceback
from typing import Any

from setproctitle import setproctitle

from splitter.jobs.failure import Failure
from splitter.splitting.errors import SplitError
from splitter.tasks.errors import ConverterBusyError, UnavailableError
from splitter.tasks.protocol import LENGTH, Failed, Grown, Order, Postponed, Ready, Setup, Succeeded, Suspended, frame
from splitter.tasks.task import Task

# Allocators seldom give memory back, so a worker that has grown by this much, or by half its cap, is replaced.
MAX_GROWTH_BYTES = 384 * 2**20
_PR_SET_PDEATHSIG = 1


class Parent:
    """The worker's end of the socket."""

    def __init__(self, descriptor: int) -> None:
        self._socket = socket.socket(fileno=descriptor)
        self._socket.set_inheritable(False)
        self._input = self._socket.makefile("rb")

    def send(self, message: object) -> None:
        self._socket.sendall(frame(message))

    def receive(self) -> Any:
        if not (head := self._input.read(LENGTH.size)):
            sys.exit()
        return pickle.loads(self._input.read(*LENGTH.unpack(head)))


def main(descriptor: int, parent_pid: int) -> None:
    _die_with(parent_pid)
    parent = Parent(descriptor)
    setup: Setup = parent.receive()
    setproctitle(setup.name)
    resource.setrlimit(resource.RLIMIT_DATA, (setup.memory_bytes, setup.memory_bytes))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    # A library's warning or panic may quote the document, which must stay out of the log.
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stderr.fileno())
    too_large = _peak_memory() + min(MAX_GROWTH_BYTES, setup.memory_bytes // 2)
    parent.send(Ready())
    while True:
        _answer(parent, _perform(setup, parent.receive(), parent), too_large)


def _perform(setup: Setup, order: Order, parent: Parent) -> list[bytes] | Failed | Suspended | Postponed:
    try:
        return Task(setup, order, parent.send, parent.receive).run()
    except ConverterBusyError as error:
        return Postponed(error.retry_after)
    except SystemExit:
        raise
    except BaseException as error:  # a panic in a Rust library is no Exception
        return _explain(error, setup)


def _explain(error: BaseException, setup: Setup) -> Failed:
    if _ran_out_of_memory(error):
        return Failed(
            Failure("too_large", f"the job needs more than a worker's {setup.memory_bytes:,} bytes of memory")
        )
    if isinstance(error, SplitError):
        retry_after_s = error.retry_after if isinstance(error, UnavailableError) else None
        return Failed(Failure(error.code, error.message, retry_after_s))
    trace = "".join(traceback.format_tb(error.__traceback__)) + type(error).__name__  # its text may quote the document
    return Failed(Failure("internal", f"{type(error).__name__}: {error}"), trace)


def _answer(parent: Parent, outcome: list[bytes] | Failed | Suspended | Postponed, too_large: int) -> None:
    if _peak_memory() > too_large:
        parent.send(Grown())
    if not isinstance(outcome, list):
        parent.send(outcome)
    elif len(outcome) == 1:
        parent.send(Succeeded(1, outcome[0]))
    else:
        parent.send(Succeeded(len(outcome), None))
        for body in outcome:
            parent.send(body)


def _ran_out_of_memory(error: BaseException | None) -> bool:
    """Also when a reader has put its own error in that one's place."""
    while error is not None and not isinstance(error, MemoryError):
        error = error.__context__
    return error is not None


def _peak_memory() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def _die_with(parent_pid: int) -> None:
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    if os.getppid() != parent_pid:  # it died before we could ask
        sys.exit()


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
