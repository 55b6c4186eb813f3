"""Waiting on a condition, never for a fixed time."""

import time

import psutil

POLL_S = 0.02


def until(condition, seconds=20, what="a condition"):
    """Returns the first true value of `condition()`, or fails the test."""
    __tracebackhide__ = True
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        if value := condition():
            return value
        time.sleep(POLL_S)
    raise AssertionError(f"gave up after {seconds} s of waiting for {what}")


def has_ended(process):
    """For a `psutil.Process`. An orphan stays a zombie where nothing reaps it, as in many containers."""
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
