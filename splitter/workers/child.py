"""A worker process: `python -m splitter.workers.child SOCKET_FD PARENT_PID`."""

import ctypes
import os
import pickle
import pkgutil
import resource
import signal
import socket
import sys
import traceback
from contextlib import suppress
from pathlib import Path
from typing import Any

from setproctitle import setproctitle

from splitter.document.errors import SplitError
from splitter.jobs.errors import ConverterBusyError, UnavailableError
from splitter.jobs.failure import Failure
from splitter.workers.protocol import LENGTH, Failed, Grown, Order, Postponed, Ready, Setup, Succeeded, Suspended, frame

# Allocators seldom give memory back, so a worker that has grown by this much, or by half its cap, is replaced.
MAX_GROWTH_BYTES = 384 * 2**20
NICENESS = 10
_PR_SET_PDEATHSIG = 1

Outcome = list[bytes] | Failed | Suspended | Postponed  # the list is of a result's parts


class Parent:
    """The worker's end of the socket."""

    def __init__(self, descriptor: int) -> None:
        self._socket = socket.socket(fileno=descriptor)
        self._socket.set_inheritable(False)
        self._input = self._socket.makefile("rb")
        self._output = self._socket.makefile("wb", 2**18)

    def queue(self, message: object) -> None:
        self._output.write(frame(message))

    def send(self, message: object) -> None:
        self.queue(message)
        self._output.flush()

    def receive(self) -> Any:
        self._output.flush()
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
    _give_way()
    # A library's warning or panic may quote the document, which must stay out of the log.
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stderr.fileno())
    pkgutil.resolve_name(setup.function)
    too_large = _memory() + min(MAX_GROWTH_BYTES, setup.memory_bytes // 2)
    parent.send(Ready())
    while True:
        _work_through(parent.receive(), setup, parent, too_large)


def _work_through(orders: list[Order], setup: Setup, parent: Parent, too_large: int) -> None:
    """The outcomes are only queued, so that the instance is woken once for them all."""
    for order in orders:
        outcome = _perform(setup, order, parent)
        if order is orders[-1] and _memory() > too_large:
            parent.queue(Grown())
        for message in _messages(outcome):
            parent.queue(message)


def _perform(setup: Setup, order: Order, parent: Parent) -> Outcome:
    try:
        outcome: Outcome = pkgutil.resolve_name(setup.function)(setup, order, parent.send, parent.receive)
        return outcome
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
        return Failed(Failure(error.code, error.message, error.retry, retry_after_s))
    trace = "".join(traceback.format_tb(error.__traceback__)) + type(error).__name__  # its text may quote the document
    return Failed(Failure("internal", f"{type(error).__name__}: {error}", retry=True), trace)


def _messages(outcome: Outcome) -> list[object]:
    if not isinstance(outcome, list):
        return [outcome]
    return [Succeeded(1, outcome[0])] if len(outcome) == 1 else [Succeeded(len(outcome), None), *outcome]


def _ran_out_of_memory(error: BaseException | None) -> bool:
    """Also when a reader has put its own error in that one's place."""
    while error is not None and not isinstance(error, MemoryError):
        error = error.__context__
    return error is not None


def _memory() -> int:
    return int(Path("/proc/self/statm").read_bytes().split()[1]) * resource.getpagesize()


def _give_way() -> None:
    """So that busy workers hold up neither intake nor the renewal of leases."""
    with suppress(OSError):  # some sandboxes refuse
        os.nice(NICENESS)
        os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))


def _die_with(parent_pid: int) -> None:
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    if os.getppid() != parent_pid:  # it died before we could ask
        sys.exit()


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
