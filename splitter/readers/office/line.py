"""A paragraph's text, put together from its runs. Where a file parts its runs must make no difference."""

from itertools import accumulate, groupby
from typing import Literal, NamedTuple

from splitter.document.blocks import Passage, Text
from splitter.document.model import AnySpan, Unbreakable, respanned
from splitter.readers.numerals import lowered, raised, superscript

STRIKE = "~~"

# "lifted" is text that was moved up by hand, which may be an exponent or only a matter of layout.
Script = Literal["", "super", "sub", "lifted", "formula", "mark"]


class _Piece(NamedTuple):
    text: str
    struck: bool
    script: Script


class Line:
    """Spans are given in `position`s, which count pieces. Offsets are known only at the end, with the marks in."""

    def __init__(self) -> None:
        self._pieces: list[_Piece] = []
        self._spans: list[AnySpan] = []
        self._is_plain = True

    @property
    def position(self) -> int:
        return len(self._pieces)

    def add(self, text: str, struck: bool = False, script: Script = "") -> None:
        if text:
            self._pieces.append(_Piece(text, struck, script))
            if struck or script:
                self._is_plain = False

    def add_formula(self, text: str, struck: bool = False) -> None:
        self.mark(Unbreakable(self.position, self.position + bool(text)))
        self.add(text, struck, "formula")

    def mark(self, span: AnySpan) -> None:
        self._spans.append(span)

    def text(self) -> Text:
        texts = [piece.text for piece in self._pieces]
        if not self._is_plain:
            self._show_scripts(texts)
            self._show_strikes(texts)
        if not self._spans:
            return "".join(texts)
        at = list(accumulate(map(len, texts), initial=0))
        return Passage("".join(texts), [respanned(span, at[span.start], at[span.end]) for span in self._spans])

    def _show_scripts(self, texts: list[str]) -> None:
        """Digits that the page keeps apart must not make one number: 10⁶, 101₂, or 3 and then the fraction 1/2."""
        for script, group in groupby(range(len(texts)), lambda index: self._pieces[index].script):
            indices = list(group)
            whole = "".join(texts[index] for index in indices)
            first = indices[0]
            joins_number = first > 0 and _meet_in_digits(texts[first - 1], whole.lstrip("+-−"))
            if script == "formula":
                _keep_apart(texts, indices)
            elif (script in ("super", "sub", "lifted") and joins_number) or (
                script == "super" and superscript(whole) != whole
            ):
                for index in indices:
                    texts[index] = lowered(texts[index]) if script == "sub" else raised(texts[index])

    def _show_strikes(self, texts: list[str]) -> None:
        for struck, group in groupby(range(len(texts)), lambda index: self._pieces[index].struck):
            if struck and (visible := [index for index in group if not texts[index].isspace()]):
                first, last = visible[0], visible[-1]
                inner = texts[first].lstrip()
                texts[first] = texts[first].removesuffix(inner) + STRIKE + inner
                inner = texts[last].rstrip()
                texts[last] = inner + STRIKE + texts[last].removeprefix(inner)


def _keep_apart(texts: list[str], formulas: list[int]) -> None:
    for index in range(max(formulas[0], 1), min(formulas[-1] + 2, len(texts))):
        if _meet_in_digits(texts[index - 1], texts[index]):
            texts[index - 1] += " "


def _meet_in_digits(before: str, after: str) -> bool:
    return before[-1:].isdecimal() and after[:1].isdecimal()
