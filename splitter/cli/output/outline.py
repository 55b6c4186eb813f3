"""Prints an outline as an indented tree."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from splitter.cli.output.escaping import harmless

_OPENING = 60  # characters of a provision that has no title


def lines(outline: Sequence[Mapping[str, Any]], text: str) -> Iterator[str]:
    for node, following in zip(outline, [*outline[1:], None], strict=False):
        start, end = node["start"] + len(node["number"]), following["start"] if following else node["end"]
        name = node["title"] or _opening(text[start : min(end, node["end"], start + 4 * _OPENING)])
        yield "  " * (node["level"] - 1) + harmless(" ".join(f"{node['number']} {name}".split())) + "\n"


def _opening(text: str) -> str:
    words = " ".join(text.split()).lstrip(".:：*| ").rstrip("#*|— ")
    return words if len(words) <= _OPENING else words[:_OPENING].rstrip() + "…"
