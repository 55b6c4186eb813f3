"""Blocks as values, for formats that nest them: what a cell or a note holds is known only after it is read."""

from collections.abc import Iterable
from typing import NamedTuple

from splitter.document.builder import Builder

BULLET = "•"


class Title(NamedTuple):
    text: str
    level: int


class Code(NamedTuple):
    text: str


class Grid(NamedTuple):
    rows: list[list[str]]
    header_rows: int = 1


Block = str | Title | Code | Grid  # a string is a paragraph


def flatten(blocks: Iterable[Block]) -> str:
    """The blocks' text alone, as a cell holds it."""
    return " ".join(filter(None, (_text(block).strip() for block in blocks)))


def lay_out(builder: Builder, blocks: Iterable[Block]) -> None:
    for block in blocks:
        if isinstance(block, str):
            builder.paragraph(block)
        elif isinstance(block, Title):
            builder.heading(block.text, block.level)
        elif isinstance(block, Code):
            builder.code(block.text)
        else:
            builder.table(block.rows, block.header_rows)


def _text(block: Block) -> str:
    if isinstance(block, Grid):
        return flatten(cell for row in block.rows for cell in row)
    return block if isinstance(block, str) else block.text
