"""Mend the words of a line where PDFium's spaces, or the order in which they are drawn, mislead."""

from itertools import pairwise
from operator import itemgetter
from statistics import median_low

from splitter.readers.pdf.characters import is_wide
from splitter.readers.pdf.lines import SPACE, WIDE_SPACE, Printed

TRACKED = 5  # single letters that show spaced-out type


def tracking(words: list[Printed], em: float) -> float:
    """The blank that no two letters of a word reach, if the type is spaced out as in T E R M S. Else 0."""
    if len(words) < TRACKED or len(words[1][0]) > 2:
        return 0
    if sum(len(text) == 1 and text.isalpha() for text, *_ in words) < max(TRACKED, 0.7 * len(words)):
        return 0
    usual = median_low(after[1] - before[2] for before, after in pairwise(words))
    return usual + SPACE * em if 0 < usual < (2 if is_wide(words[1][0]) else 1) * WIDE_SPACE * em else 0


def is_misplaced(words: list[Printed]) -> bool:
    """LibreOffice draws what a Chinese font lacks, such as quotation marks, after the text that it stands amid."""
    steps_back = any(after[1] < before[1] or after[2] < before[2] for before, after in pairwise(words))
    return steps_back and any(is_wide(character) for text, *_ in words for character in text)


def from_left(parts: list[Printed], em: float) -> list[Printed] | None:
    """None if some are printed over others."""
    ordered = sorted(parts, key=itemgetter(1))
    return None if any(after[1] < before[2] - WIDE_SPACE * em for before, after in pairwise(ordered)) else ordered


def words(parts: list[Printed], em: float) -> list[Printed]:
    found = parts[:1]
    for part in parts[1:]:
        text, left, right, baseline = found[-1]
        if part[1] - right < (WIDE_SPACE if is_wide(text[-1]) and is_wide(part[0]) else SPACE) * em:
            found[-1] = text + part[0], left, max(right, part[2]), baseline
        else:
            found.append(part)
    return found
