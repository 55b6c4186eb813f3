"""Make lines of positioned words, whichever library or format they come from."""

from array import array
from collections.abc import Iterable, Sequence

from splitter.document.model import Origin
from splitter.readers.pdf.characters import is_wide
from splitter.readers.pdf.frames import Frame, Frames
from splitter.readers.pdf.model import ASCENT, Gap, Line, Style

SPACE = 0.15  # ems between two pieces of a line that make them two words
WIDE_SPACE = 0.4  # the same between Chinese characters, which justification moves apart
SPREAD = 1.4  # ems from one letter to the next that no word has
RAISED = (0.2, 0.8)  # ems above the baseline between which a smaller digit is a power or a footnote's mark
OFF_LINE = 0.25  # ems from its line's baseline past which a word is boxed at its own height, as on a crooked scan

# A word, or in Chinese and Japanese a character: its text, left, right and baseline, in the frame of its line.
Printed = tuple[str, float, float, float]


def piece(words: Sequence[Printed], baseline: float, style: Style, frame: Frame) -> Line:
    """A line, or a part of one, with a space between each two of its words."""
    texts, lefts, rights, _ = zip(*words, strict=True)
    edges = [0.0] * (2 * len(words))
    edges[::2], edges[1::2] = lefts, rights
    gaps = []
    offset, reach, em = -1, lefts[0], style.size
    for text, left, right, _ in words:
        if left - reach > em:
            gaps.append(Gap(offset, reach, left))
        offset += len(text) + 1
        if right > reach:
            reach = right
    top = baseline - ASCENT * em
    return Line(" ".join(texts), min(lefts), top, reach, top + em, style, frame.angle, tuple(gaps), array("f", edges))


def locate(line: Line, parts: Sequence[Printed], frames: Frames, frame: Frame) -> None:
    """Give a piece an origin for each of the parts that spell it. A box reaches to the next, unless that is far."""
    em, place, shares, find = line.style.size, frames.place, frames.shares, line.text.index
    usual = line.baseline
    origins, end = [], 0
    for (text, left, right, baseline), following in zip(parts, [*parts[1:], parts[-1]], strict=True):
        if left < following[1] < right + em:
            right = following[1]
        top = line.top if abs(baseline - usual) < OFF_LINE * em else baseline - ASCENT * em
        start = find(text, end)
        end = start + len(text)
        origins.append(Origin(start, end, place, shares(frame, left, top, right, top + em)))
    line.origins = origins


def joined(pieces: Iterable[Line]) -> list[Line]:
    """Pieces that are drawn one after another along a row are one line: a change of font or height ends a piece."""
    lines: list[Line] = []
    for piece in pieces:
        if lines and _goes_on(last := lines[-1], piece):
            last.extend(piece, separator(last, piece))
        else:
            lines.append(piece)
    return lines


def _goes_on(line: Line, piece: Line) -> bool:
    """A footnote's mark may stand so high that it hardly shares the row."""
    em = line.style.size
    if piece.shares_row(line):
        return piece.left > line.right - em
    raised = piece.top < line.top < piece.bottom and line.style.larger_than(piece.style)
    return raised and piece.angle == line.angle and abs(piece.left - line.right) < WIDE_SPACE * em


def separator(line: Line, following: Line) -> str:
    wide = is_wide(line.text[-1]) and is_wide(following.text[0])
    return " " if following.left - line.right > (WIDE_SPACE if wide else SPACE) * line.style.size else ""
