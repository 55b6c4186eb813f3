"""Table cells, and word of how far the run is."""

import sys
from collections.abc import Sequence
from statistics import median


def spread(values: Sequence[float], digits: int = 2) -> str:
    """The median of the rounds, then the lowest and the highest."""
    return f"{median(values):.{digits}f} ({min(values):.{digits}f} to {max(values):.{digits}f})"


def note(text: str) -> None:
    print(text, file=sys.stderr, flush=True)
