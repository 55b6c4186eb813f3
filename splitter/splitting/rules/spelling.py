"""Helps with a name that was mistyped."""

from collections.abc import Collection
from difflib import get_close_matches

_LONGEST_NAME = 80  # more is no typing slip, and comparing it would be slow
_ELSEWHERE = {"chunk_size": "max_size", "separator": "delimiter", "separators": "delimiter"}  # other splitters' names


def unknown(noun: str, name: str, known: Collection[str]) -> str:
    """Say that `name` is not one of `known`, and which of them is nearest."""
    name = name[:_LONGEST_NAME]
    nearest = get_close_matches(_ELSEWHERE.get(name.lower(), name.lower()), known, n=1, cutoff=0.5)
    advice = f"did you mean `{nearest[0]}`?" if nearest else f"choose from {', '.join(sorted(known))}"
    return f"unknown {noun} {name!r}: {advice}"
