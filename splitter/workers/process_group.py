"""A worker's process and all that it starts, which end together."""

import fcntl
import os
import re
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from splitter.workers.protocol import STOP_SIGNALS

_SECRETS = {"SPLITTER_DATABASE_URL", "SPLITTER_AMQP_URL", "SPLITTER_ADMIN_TOKEN", "SPLITTER_EMBEDDER_KEY"}


class Exit(NamedTuple):
    status: int  # negative for a signal
    peak_bytes: int  # 0 if unknown


class ProcessGroup:
    """The kernel kills the group when the instance dies, however it dies.

    For that, the worker holds a pipe whose other end only the instance has. The pipe is set to signal the group when it
    can be read, with SIGKILL in place of SIGIO. Nothing is ever written, so that is when the instance's end closes.
    A parent-death signal would spare grandchildren, and a watchdog thread could be starved by native code.
    """

    def __init__(self, socket_descriptor: int) -> None:
        theirs, self._lifeline = os.pipe()
        try:
            self._leader = _spawn(socket_descriptor, theirs)
            fcntl.fcntl(theirs, fcntl.F_SETOWN, -self._leader.pid)
            fcntl.fcntl(theirs, fcntl.F_SETSIG, signal.SIGKILL)
            fcntl.fcntl(theirs, fcntl.F_SETFL, os.O_ASYNC)
        except BaseException:
            os.close(self._lifeline)
            raise
        finally:
            os.close(theirs)
        self._inherited_peak = _own_peak_kib()

    def is_alive(self) -> bool:
        """Leaves a dead leader unreaped, so that its number is still the group's when `kill` uses it."""
        return os.waitid(os.P_PID, self._leader.pid, os.WEXITED | os.WNOHANG | os.WNOWAIT) is None

    def kill(self) -> None:
        """Call it once, and then `wait`."""
        os.kill(self._leader.pid, signal.SIGKILL)
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._leader.pid, signal.SIGKILL)
        os.close(self._lifeline)

    def wait(self) -> Exit:
        _, status, usage = os.wait4(self._leader.pid, 0)
        self._leader.returncode = os.waitstatus_to_exitcode(status)
        # Linux starts a child's peak at its parent's, so only a higher one says anything.
        return Exit(self._leader.returncode, usage.ru_maxrss * 1024 if usage.ru_maxrss > self._inherited_peak else 0)


def _own_peak_kib() -> int:
    """Not from `getrusage`, which also counts the peak of whatever started us."""
    [kib] = re.findall(rb"VmHWM:\s*(\d+)", Path("/proc/self/status").read_bytes())
    return int(kib)


def _spawn(socket_descriptor: int, lifeline: int) -> "subprocess.Popen[bytes]":
    environment = {name: value for name, value in os.environ.items() if name not in _SECRETS}
    # The worker inherits this mask, and so is deaf to these signals from its first instruction.
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, STOP_SIGNALS)
    try:
        return subprocess.Popen(
            [sys.executable, "-P", "-m", "splitter.workers.child", str(socket_descriptor)],
            env=environment | {"TOKENIZERS_PARALLELISM": "false"},
            pass_fds=[socket_descriptor, lifeline],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            process_group=0,
        )
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
