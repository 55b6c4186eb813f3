"""How text looks, as far as that changes what it says: without its look, a struck-out 60 before 30 would be 6030."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from splitter.readers.numerals import superscript
from splitter.readers.symbols import symbol_text

_STRIKE = "~~"
_VISIBLE = re.compile(r"[^\s\0]")
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_NUMBER_START = re.compile(r"[-+−]?[0-9]")


class Look(NamedTuple):
    struck: bool = False
    height: int = 0  # 1 if raised, -1 if lowered
    font: str = ""  # only one that draws symbols for letters


PLAIN = Look()
Run = tuple[str, Look]


def shown(runs: Sequence[Run]) -> list[str]:
    """The text of each run. Where a stretch of one look is parted into runs makes no difference."""
    texts = [symbol_text(text, look.font) if look.font else text for text, look in runs]
    for height, stretch in _stretches([look.height for _, look in runs]):
        _shift(texts, stretch, raised=height > 0)
    for _, stretch in _stretches([look.struck for _, look in runs]):
        _enclose(texts, stretch, _STRIKE, _STRIKE)
    return texts


def _stretches(values: Sequence[int]) -> Iterator[tuple[int, slice]]:
    start = 0
    for value, equals in groupby(values):
        end = start + len(list(equals))
        if value:
            yield value, slice(start, end)
        start = end


def _shift(texts: list[str], stretch: slice, raised: bool) -> None:
    """Digits that would run into a number are set apart: 10⁶, 2^(1.5), log₂8. H2O can stay as people type it."""
    whole = "".join(texts[stretch])
    follows_digit = stretch.start > 0 and texts[stretch.start - 1][-1:].isdecimal()
    precedes_digit = stretch.stop < len(texts) and texts[stretch.stop][:1].isdecimal()
    if raised and superscript(whole) != whole:
        texts[stretch] = map(superscript, texts[stretch])
    elif (follows_digit and _NUMBER_START.match(whole)) or (precedes_digit and whole[-1:].isdecimal()):
        if raised or not whole.isdecimal():
            _enclose(texts, stretch, "^(" if raised else "_(", ")")
        else:
            texts[stretch] = [text.translate(_LOWERED) for text in texts[stretch]]


def _enclose(texts: list[str], stretch: slice, opening: str, closing: str) -> None:
    """Blanks at either end stay outside the marks."""
    visible = [index for index in range(stretch.start, stretch.stop) if _VISIBLE.search(texts[index])]
    if visible:
        first, last = visible[0], visible[-1]
        texts[first] = _VISIBLE.sub(rf"{opening}\g<0>", texts[first], count=1)
        texts[last] = _VISIBLE.sub(rf"{closing[::-1]}\g<0>", texts[last][::-1], count=1)[::-1]
