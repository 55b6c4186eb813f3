"""A split document as plain data, and the words that describe it."""

import os
import statistics
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

Chunk = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Split:
    path: Path
    text: str | None  # only the forms that print it need it
    chunks: Sequence[Chunk]
    parents: Sequence[Chunk]
    warnings: Sequence[Mapping[str, Any]]
    document: Mapping[str, Any]
    lists: Mapping[str, Sequence[Any]] = field(default_factory=dict)  # those that options asked for, by name
    options: Mapping[str, Any] = field(default_factory=dict)  # that it was cut by, as far as they are known
    output: Any = None  # of a later step

    @property
    def name(self) -> str:
        return os.fsencode(self.path).decode(errors="replace")

    @property
    def summary(self) -> list[str]:
        facts = [counted(len(self.chunks), "chunk")]
        if self.parents:
            facts.append(counted(len(self.parents), "parent"))
        if "removed" in self.lists:
            facts.append(f"{sum(chunk['new'] for chunk in self.chunks):,} new, {len(self.lists['removed']):,} removed")
        if sizes := [chunk["size"] for chunk in self.chunks]:
            facts.append(f"size {min(sizes):,} to {max(sizes):,}, median {statistics.median_low(sizes):,}")
        return [*facts, f"rule {self.document['rule']}", f"read as {self.document['format']}"]


def facts_of(chunk: Chunk) -> list[str]:
    facts = [f"size {chunk['size']:,}"]
    if chunk["pages"]:
        first, last = chunk["pages"]
        facts.append(f"page {first}" if first == last else f"pages {first}-{last}")
    if chunk["parent"] is not None:
        facts.append(f"parent {chunk['parent']}")
    if chunk.get("new"):
        facts.append("new")
    return facts


def tint_of(chunk: Chunk) -> str:
    """The class that gives a chunk its colour in the preview."""
    return f"tint-{chunk['index'] % 3}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
