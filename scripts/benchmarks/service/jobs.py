"""The jobs, each with the chunks that the library gives for it, and the check of their results."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from pathlib import Path
from typing import NamedTuple

import orjson

import splitter

from .testbed import BenchmarkError

TEXT_BYTES = 2000

_numbers = count()


class Job(NamedTuple):
    id: str
    source: dict[str, str]
    chunk_ids: list[str]


def new_job(source: dict[str, str], chunk_ids: list[str]) -> Job:
    return Job(f"{next(_numbers):08}", source, chunk_ids)


def chunk_ids(result: splitter.Result) -> list[str]:
    return [chunk.id for chunk in result.chunks]


def small_jobs(data: Path) -> Iterator[Job]:
    """Without end: one stretch of English after another, and the same ones in the same order at each call."""
    corpus = b"".join(path.read_bytes() for path in sorted(data.glob("texts/en/*.md")))
    if len(corpus) < TEXT_BYTES:
        raise BenchmarkError(f"{data / 'texts/en'} has under {TEXT_BYTES} bytes of .md files")
    while True:
        for end in range(TEXT_BYTES, len(corpus) + 1, TEXT_BYTES):
            text = corpus[end - TEXT_BYTES : end].decode(errors="ignore")  # a cut may halve a character
            yield new_job({"text": text, "format": "text"}, chunk_ids(splitter.split_text(text)))


def check(jobs: Sequence[Job], bodies: Iterable[bytes]) -> None:
    """Each job has one result, which is the library's."""
    arrived: dict[str, list[str]] = defaultdict(list)
    for part in sorted(map(orjson.loads, bodies), key=lambda part: part["part"]):
        if part["status"] != "succeeded":
            raise BenchmarkError(f"job {part['job_id']} ended as {part['status']}: {part['error']}")
        arrived[part["job_id"]] += [chunk["id"] for chunk in part["chunks"]]
    if wrong := [job.id for job in jobs if arrived.get(job.id) != job.chunk_ids]:
        raise BenchmarkError(f"{len(wrong)} of {len(jobs)} results are missing or wrong, first that of job {wrong[0]}")
