"""Waiting on a condition, never for a fixed time."""

import time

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
