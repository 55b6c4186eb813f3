"""Spell a table's cells as the page does."""

import re

from splitter.readers.pdf.characters import WIDE, plain
from splitter.readers.pdf.model import Line

# liteparse writes these as ASCII.
_ASCII = str.maketrans("‘’‚′“”„″‐‑‒–—―−⁻⁺⁰¹²³⁴⁵⁶⁷⁸⁹", "''''\"\"\"\"--------+0123456789")
_WIDE_SPACE = re.compile(f"(?<=[{WIDE}]) (?=[{WIDE}])")


class Speller:
    def __init__(self, lines: list[Line]) -> None:
        self._text = "\n".join(line.text for line in lines)
        self._solid = "".join(self._text.split())
        self._folded = self._solid.translate(_ASCII)
        self._at = 0  # cells mostly come in the order of the text

    def spell(self, cell: str) -> str:
        cell = plain(" ".join(cell.split()))
        if not cell.isascii():
            cell = _WIDE_SPACE.sub(self._space, cell)
        return self._with_marks(cell) if self._folded != self._solid else cell

    def _space(self, match: re.Match[str]) -> str:
        """Chinese has no space where a cell wraps."""
        return " " if match.string[match.start() - 1 : match.end() + 1] in self._text else ""

    def _with_marks(self, cell: str) -> str:
        solid = cell.replace(" ", "").translate(_ASCII)
        start = self._folded.find(solid, self._at)
        if start < 0:
            start = self._folded.find(solid)
        if start < 0:
            return cell
        self._at = start + len(solid)
        original = iter(self._solid[start : self._at])
        return "".join(character if character == " " else next(original) for character in cell)
