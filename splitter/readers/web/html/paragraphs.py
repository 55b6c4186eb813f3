"""Gather a paragraph's text, with the looks, formulas and anchors in it."""

import re
from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

from splitter.document.blocks import Passage, Text, placed
from splitter.document.model import AnySpan, Origin, Place, Unbreakable
from splitter.readers.looks import PLAIN, Look, shown

BREAK = "\0"  # stands for <br> until white space is collapsed; the parser lets no NUL through
_SPACES = " \t\n\r\f\xa0"
_SPACE = re.compile(f"[{_SPACES}](?:[{_SPACES}]+|(?<! ))")  # all but a lone space, which needs no change
_LINE_END = re.compile(" ?\0 ?")


class _Run(NamedTuple):
    first: int  # among the pieces
    look: Look
    place: Place | None = None
    is_formula: bool = False


_START = _Run(0, PLAIN)


class Paragraph:
    def __init__(self) -> None:
        self._pieces: list[str] = []
        self._runs = [_START]
        self._place: Place | None = None  # most anchors open a paragraph, and need no run of their own

    def __bool__(self) -> bool:
        return bool(self._pieces)

    def add(self, text: str, look: Look = PLAIN, place: Place | None = None) -> None:
        if place and not self._pieces:
            self._place, place = place, None
        if place or look != self._runs[-1].look:
            self._runs.append(_Run(len(self._pieces), look, place))
        self._pieces.append(text)

    def add_formula(self, text: str, look: Look, place: Place | None, apart: bool) -> None:
        if apart or (self.last_character().isdecimal() and text[0].isdecimal()):  # as in 2 1/4
            self._pieces.append(" ")
        self._runs.append(_Run(len(self._pieces), look._replace(font=""), place, is_formula=True))
        self._pieces.append(text)
        self._runs.append(_Run(len(self._pieces), look))
        if apart:
            self._pieces.append(" ")

    def last_character(self) -> str:
        return self._pieces[-1][-1:] if self._pieces else ""

    def ends_in_break(self) -> bool:
        return next((piece for piece in reversed(self._pieces) if piece.strip(_SPACES)), "") == BREAK

    def take(self, label: str = "", preformatted: bool = False) -> Text:
        """The text so far, after the label, or "" if it is blank. The paragraph is then empty again."""
        text = self._text(label, preformatted)
        if self._place:
            text, self._place = text and placed(text, self._place), None
        return text

    def _text(self, label: str, preformatted: bool) -> Text:
        pieces, runs = self._pieces, self._runs
        self._pieces = []
        tidy = str if preformatted else _collapsed
        if len(runs) == 1:
            text = tidy("".join(pieces))
            return text and label + text
        self._runs = [_START]
        edges = pairwise([*(run.first for run in runs), len(pieces)])
        filled = [(run, "".join(pieces[a:b])) for run, (a, b) in zip(runs, edges, strict=True) if a < b]
        texts = shown([(text, run.look) for run, text in filled])
        text = tidy("".join(texts))
        if text and any(run.place or run.is_formula for run in runs):
            return _with_spans(label, text, [run for run, _ in filled], texts, tidy)
        return text and label + text


def _collapsed(text: str) -> str:
    text = text.strip()
    if text.isprintable() and "  " not in text:
        return text
    text = _SPACE.sub(" ", text)
    return _LINE_END.sub("\n", text).strip() if BREAK in text else text


def _with_spans(label: str, text: str, runs: list[_Run], texts: list[str], tidy: Callable[[str], str]) -> Passage:
    """Tidying changes only white space, so each run's tidy text is the next thing in the paragraph's."""
    spans: list[AnySpan] = []
    whole, end = label + text, len(label)
    for run, own in zip(runs, texts, strict=True):
        own = tidy(own).strip()
        start = whole.index(own, end)
        opens = end == len(label)  # then the label is under its anchor too
        end = start + len(own)
        if run.place:
            spans.append(Origin(0 if opens else start, end, run.place))
        if run.is_formula:
            spans.append(Unbreakable(start, end))
    return Passage(whole, spans)
