"""What an instance and its worker say to each other: pickles, each behind its length, over a socket pair.

The instance sends a `Setup`, and once the worker is `Ready`, lists of `Assignment`s, which are done in turn. During
each, the worker may make requests. Each ends in an outcome.
"""

import pickle
import signal
import struct
from typing import NamedTuple

from splitter.jobs.failure import Failure

LENGTH = struct.Struct("!Q")
STOP_SIGNALS = {signal.SIGTERM, signal.SIGINT}  # are for the instance, which drains, even when its workers get them too


def frame(message: object) -> bytes:
    body = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
    return LENGTH.pack(len(body)) + body


class Ready(NamedTuple):
    fault: str | None = None  # why the handler could not be imported, in which case the worker ends


class Grown(NamedTuple):
    """Precedes the last outcome of a list if the worker has grown large, and should get no other."""


# Requests, one for each method of `Link`.


class Progress(NamedTuple):
    stage: str
    percent: int


class PutPage(NamedTuple):
    number: int
    body: bytes


class GetPage(NamedTuple):
    """Is answered with the page, or None."""

    number: int


class SaveCheckpoint(NamedTuple):
    """Is answered with None."""

    checkpoint: bytes
    pages: list[int]


# Outcomes.


class Succeeded(NamedTuple):
    """The last step has ended. A result of several parts follows as plain bytes."""

    parts: int
    body: bytes | None  # the only part


class Listed(NamedTuple):
    """A batch's files stand in its pages."""

    files: int


class Advanced(NamedTuple):
    """A step has ended, and another follows."""

    checkpoint: bytes


class Suspended(NamedTuple):
    timeout_s: float | None
    checkpoint: bytes
    percent: int


class Snoozed(NamedTuple):
    seconds: float
    checkpoint: bytes


class Failed(NamedTuple):
    failure: Failure
    checkpoint: bytes | None = None
    trace: str | None = None  # of an exception that nobody meant, for the log
