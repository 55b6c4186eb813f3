"""Blocks: the one form in which readers hand their text to the builder.

They are values because formats nest them: what a cell or a note holds is known only after it is read. Wherever a block
has text, a `Passage` may stand for the string, and bring spans along.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from splitter.document.model import AnySpan, Box, Origin, Place, respanned, shifted

BULLET = "•"


@dataclass(frozen=True, slots=True)
class Passage:
    """A string with spans, whose offsets count from its own start."""

    text: str
    spans: Sequence[AnySpan]


Text = str | Passage


class Title(NamedTuple):
    text: Text
    level: int


class Code(NamedTuple):
    text: Text


class MergedDown(NamedTuple):
    """A cell that covers the rows from `first` to `last`, which count from 0 and include blank rows."""

    first: int
    last: int
    text: str


class Grid(NamedTuple):
    rows: Sequence[Sequence[Text]]
    header_rows: int = 1
    origins: Sequence[Place] = ()  # one for each row, unless the cells bring their own
    merged: Sequence[MergedDown] = ()


Block = Text | Title | Code | Grid  # text by itself is a paragraph


def plain(text: Text) -> str:
    return text if isinstance(text, str) else text.text


def marked(text: Text, *spans: AnySpan) -> Passage:
    """The text with more spans."""
    return Passage(text, spans) if isinstance(text, str) else Passage(text.text, [*spans, *text.spans])


def placed(text: Text, place: Place | None, box: Box | None = None) -> Text:
    """The text with one origin for all of it, or as it is if there is no place."""
    return text if place is None else marked(text, Origin(0, len(plain(text)), place, box))


def joined(parts: Iterable[Text], separator: str = "") -> Text:
    """As `str.join`, with the spans."""
    strings: list[str] = []
    spans: list[AnySpan] = []
    offset = 0
    for part in parts:
        if isinstance(part, Passage):
            spans += [shifted(span, offset) for span in part.spans]
            part = part.text
        strings.append(part)
        offset += len(part) + len(separator)
    return Passage(separator.join(strings), spans) if spans else separator.join(strings)


def stripped(text: Text) -> Text:
    """As `str.strip`. A span in the blanks that go is left empty at the nearer end."""
    if isinstance(text, str):
        return text.strip()
    inner = text.text.strip()
    if len(inner) == len(text.text):
        return text
    lead = text.text.index(inner)

    def inside(position: int) -> int:
        return min(max(position - lead, 0), len(inner))

    return Passage(inner, [respanned(span, inside(span.start), inside(span.end)) for span in text.spans])


def flatten(blocks: Iterable[Block]) -> Text:
    """The blocks' text alone, with a space between them, as a cell holds it."""
    parts: list[Text] = []
    has_text = False
    for block in blocks:
        text = stripped(_text(block))
        if plain(text):
            parts.append(" " if has_text else "")
            has_text = True
        parts.append(text)
    return joined(parts)


def _text(block: Block) -> Text:
    if isinstance(block, Grid):
        return flatten(cell for row in block.rows for cell in row)
    return block.text if isinstance(block, Title | Code) else block
