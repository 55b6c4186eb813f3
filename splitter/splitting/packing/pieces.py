"""What goes into the packer, and what comes out."""

from dataclasses import dataclass
from typing import NamedTuple


class Unit(NamedTuple):
    """A stretch that is one chunk if it fits, and is cut by itself if not."""

    start: int
    end: int
    question: str = ""  # the context of its later parts
    question_start: int = 0
    continues: bool = False  # its first chunk overlaps the chunk before it


@dataclass(slots=True)
class Piece:
    """A chunk before it has its text, id, headings and pages."""

    start: int
    end: int
    context: str
    size: int


def id_content(context: str, text: str) -> bytes:
    """What a chunk's id is the hash of. Stores keep these ids, so this must not change. No document holds a NUL."""
    return (f"{context}\0{text}" if context else text).encode()
