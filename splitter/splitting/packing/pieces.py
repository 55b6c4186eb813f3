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
