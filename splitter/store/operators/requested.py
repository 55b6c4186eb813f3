"""What a job asked for, with no secret and none of its text."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

import orjson
from sqlalchemy import text

from splitter.jobs.encoding import compact
from splitter.jobs.job import JobSpec
from splitter.jobs.payload import NO_SOURCE
from splitter.splitting.rules.options import DEFAULTS, OPTIONS
from splitter.store.database import Database
from splitter.store.payloads import SMALL_BYTES


@dataclass(frozen=True, slots=True)
class Request:
    steps: list[str]  # their task types
    is_batch: bool
    rule: str | None  # None if no step splits
    options: orjson.Fragment  # the job's and its rule's: `max_size`, and those that are not at their default
    source: str | None  # a description
    timeout_s: float
    max_retries: int | None
    traceparent: str | None
    metadata: orjson.Fragment

    @property
    def only_splits(self) -> bool:
        """Then only the converter suspends it. Of several steps, the database does not say which one splits."""
        return self.rule is not None and len(self.steps) == 1 and not self.is_batch


# Of a large source only the ends are loaded: an address comes first, and a file's name follows its content.
_REQUEST = text(f"""
    select coalesce(first_task_type, task_type), terms, octet_length(source), substring(source for {SMALL_BYTES}),
        substring(source from greatest(octet_length(source) - {SMALL_BYTES} + 1, 1))
    from jobs join requests on requests.job = jobs.id where jobs.id = :id
""")


async def load(database: Database, id: int) -> Request | None:
    """None for a placeholder."""
    if not (rows := await database.run(_REQUEST, id=id)):
        return None
    first_task_type, terms, *source = rows[0]
    spec = JobSpec.decode(terms)
    return Request(
        [first_task_type, *spec.then],
        spec.is_batch,
        spec.rule if spec.plan is not None else None,
        orjson.Fragment(compact(_options_of(spec.plan or {}))),
        _describe_source(spec.is_batch, *source),
        spec.timeout_s,
        spec.max_retries,
        spec.traceparent,
        orjson.Fragment(spec.metadata),
    )


def _options_of(plan: Mapping[str, Any]) -> dict[str, Any]:
    return {
        name: plan[name]
        for name in OPTIONS
        if name in plan and (name == "max_size" or plan[name] != DEFAULTS.get(name))
    }


def _describe_source(is_batch: bool, size: int, head: bytes, tail: bytes) -> str | None:
    if head == NO_SOURCE:
        return None
    if address := _find_string(b"folder" if is_batch else b"url", head):
        parts = urlsplit(address)  # its user and its query may be credentials
        return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"
    name = "a list of files" if is_batch else _find_string(b"filename", tail) or "a document"
    return f"{name} in the message ({size:,} bytes as sent)"


def _find_string(key: bytes, piece: bytes) -> str | None:
    """A key's value in a piece of JSON. No text can pass for the key, since its quotes would be escaped."""
    if not (found := re.search(rb'[{,] ?"%b": ?("(?:[^"\\]|\\.)*")' % key, piece)):
        return None
    return str(json.loads(found[1])).encode(errors="replace").decode()  # JSON cannot carry a lone surrogate on
