"""What an instance and its worker say to each other: pickles, each behind its length, over a socket pair.

The instance sends a `Setup`, and once the worker is `Ready`, lists of `Order`s, which are done in turn. Each ends
in `Succeeded`, `Failed`, `Suspended` or `Postponed`. A result of several parts follows its `Succeeded` as plain bytes.
"""

import pickle
import struct
from typing import Any, NamedTuple

from splitter.jobs.failure import Failure
from splitter.jobs.progress import Stage
from splitter.jobs.results import Envelope

LENGTH = struct.Struct("!Q")


class Setup(NamedTuple):
    name: str
    function: str  # the handler's, as `module:name`
    allowed_sources: list[str]
    s3_instance_credentials: bool
    converter_url: str | None
    callbacks_url: str
    max_source_bytes: int
    max_result_bytes: int
    memory_bytes: int


class Order(NamedTuple):
    envelope: Envelope
    plan: Any
    include_text: bool
    progress: bool
    traceparent: str | None
    token: str
    source: bytes
    document: bytes | None  # these two are what a suspended job resumes with
    answer: bytes | None


class Ready(NamedTuple):
    """From the worker once it has started, and from the instance once it has kept a `Scanned` document."""


class Progress(NamedTuple):
    stage: Stage
    percent: int


class Scanned(NamedTuple):
    """The worker is about to ask the converter, whose answer may come at once: keep this first."""

    document: bytes


class Grown(NamedTuple):
    """Precedes the last outcome of a list if the worker has grown large, and should get no other."""


class Succeeded(NamedTuple):
    parts: int
    body: bytes | None  # the only part


class Failed(NamedTuple):
    failure: Failure
    trace: str | None = None  # of a fault of our own, for the log


class Suspended(NamedTuple):
    """The converter has taken the file."""


class Postponed(NamedTuple):
    """The converter is busy."""

    retry_after_s: float | None


def frame(message: object) -> bytes:
    body = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
    return LENGTH.pack(len(body)) + body
