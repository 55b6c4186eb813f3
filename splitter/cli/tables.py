"""Operators' output. Plain columns, never cut or wrapped, so that an id can be copied or found with grep."""

import sys
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime

from rich.cells import cell_len

from splitter.cli.output.escaping import harmless, harmless_json


def print_json(value: object) -> None:
    sys.stdout.buffer.write(harmless_json(value))
    sys.stdout.flush()


def print_line(text: str = "") -> None:
    print(one_line(text), flush=True)


def print_table(rows: Iterable[Sequence[object]]) -> None:
    cells = [[one_line(_spell(value)) for value in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        print(
            "  ".join(cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)).rstrip()
        )
    sys.stdout.flush()


def one_line(text: str) -> str:
    """Users' text can neither steer the terminal nor pass for another row."""
    text = harmless(text).replace("\n", "\\n").replace("\t", "\\t")
    return text.encode(sys.stdout.encoding, "backslashreplace").decode(sys.stdout.encoding)


def _spell(value: object) -> str:
    if isinstance(value, datetime):
        return f"{value.astimezone(UTC):%Y-%m-%d %H:%M:%S}Z"
    return "-" if value is None else str(value)
