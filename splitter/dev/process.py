"""A child process that never outlives this one."""

import contextlib
import signal
import subprocess
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

START_S = 120  # RabbitMQ needs about 5 s on an idle machine, and far more on a busy one
STOP_S = 60  # longer than the service's default drain
POLL_S = 0.05
LOG_LINES_SHOWN = 20

# Its input closes when we exit, however we exit. It then signals the child's process group, even a paused one.
WATCHDOG = 'read -r _; kill -s "$1" -- "-$2"; kill -s CONT -- "-$2"'


class DevError(Exception):
    """A program could not be installed or started. The message names the cause."""


class Process:
    """Runs in a session of its own, so that Ctrl-C reaches only us and we stop things in order.

    Output goes to `log`, or else where ours goes. `kill_signal` must end the program and its children at once.
    Other options are those of `subprocess.Popen`.
    """

    def __init__(
        self,
        command: Sequence[str | Path],
        log: Path | None = None,
        kill_signal: signal.Signals = signal.SIGKILL,
        **options: Any,
    ) -> None:
        self._log = log
        self._kill_signal = kill_signal
        with log.open("w") if log else contextlib.nullcontext() as output:
            self._child = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=output, stderr=output, start_new_session=True, **options
            )
        self.pid = self._child.pid
        self._watchdog = subprocess.Popen(
            ["/bin/sh", "-c", WATCHDOG, "watchdog", kill_signal.name.removeprefix("SIG"), str(self.pid)],
            stdin=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )

    @property
    def running(self) -> bool:
        return self._child.poll() is None

    def wait(self) -> int:
        """Returns the exit status once the program has ended."""
        return self._child.wait()

    def wait_until(self, ready: Callable[[], bool], name: str) -> None:
        """Waits for the program to start. If it does not, or we are interrupted, it is killed."""
        deadline = time.monotonic() + START_S
        try:
            while not ready():
                if not self.running:
                    raise DevError(f"{name} exited with status {self._child.returncode}{self._log_tail()}")
                if time.monotonic() > deadline:
                    raise DevError(f"{name} was not ready after {START_S} s{self._log_tail()}")
                time.sleep(POLL_S)
        except BaseException:
            self.kill()
            raise

    def stop(self, request: signal.Signals = signal.SIGTERM) -> None:
        """Asks the program to end, and kills it if it takes too long or we are interrupted."""
        try:
            self._child.send_signal(request)
            self._child.send_signal(signal.SIGCONT)
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._child.wait(STOP_S)
        finally:
            self.kill()

    def kill(self) -> None:
        if self._watchdog.returncode is None:
            self._watchdog.communicate()
        self._child.wait()

    def _log_tail(self) -> str:
        if self._log is None:
            return ""
        lines = self._log.read_text(errors="replace").splitlines()[-LOG_LINES_SHOWN:]
        return "\n".join([f". The end of {self._log}:", *lines])


def interrupt_on_stop_signals() -> None:
    """Makes SIGTERM and a closed terminal raise KeyboardInterrupt as Ctrl-C does, so that children stop in order."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell's background jobs start with it ignored
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # as it is under `nohup`
        signal.signal(signal.SIGHUP, signal.default_int_handler)
