"""Processor time of a program and of all the processes under it, living or not."""

import time
from contextlib import suppress
from typing import NamedTuple

import psutil


class Usage(NamedTuple):
    """Seconds so far."""

    parent: float
    children: float


def usage(pid: int) -> Usage:
    """An ended process counts in the time of the one that reaped it, so a reading that an exit crosses is redone."""
    root = psutil.Process(pid)
    while True:
        children = root.children(recursive=True)
        with suppress(psutil.NoSuchProcess, OSError):
            reaped = sum(_reaped_seconds(process) for process in (root, *children))
            reading = Usage(_own_seconds(root), reaped + sum(map(_own_seconds, children)))
            if set(root.children(recursive=True)) == set(children):
                return reading


def _own_seconds(process: psutil.Process) -> float:
    # The clock that Linux's clock_getcpuclockid gives. /proc rounds to 10 ms, which is coarse for 32 workers.
    return time.clock_gettime(~process.pid << 3 | 2)


def _reaped_seconds(process: psutil.Process) -> float:
    times = process.cpu_times()
    return times.children_user + times.children_system
