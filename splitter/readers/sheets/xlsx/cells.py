"""The text of a workbook's cells."""

import re
from collections.abc import Iterator
from string import digits
from xml.etree.ElementTree import Element

from splitter.readers.looks import PLAIN, Look, shown
from splitter.readers.office.names import S
from splitter.readers.office.package import Part
from splitter.readers.sheets.addresses import column_number
from splitter.readers.sheets.dates import write_iso
from splitter.readers.sheets.layout import Emphasis
from splitter.readers.sheets.numbers import number_writer
from splitter.readers.sheets.xlsx.styles import Styles, font_look

_VALUE, _TEXT, _RUN, _INLINE = f"{S}v", f"{S}t", f"{S}r", f"{S}is"
_ESCAPE = re.compile("_x([0-9A-Fa-f]{4})_")  # for characters that XML cannot hold

_Runs = list[tuple[str, Look | None]]  # a run with no look of its own has its cell's


class Cells:
    def __init__(self, workbook: Part, root: Element) -> None:
        from_1904 = any(one.get("date1904") in ("1", "true") for one in root.findall(f"{S}workbookPr"))
        self._styles = Styles(workbook.parse_related("styles"), from_1904)
        self._general = number_writer("General")
        self._strings: list[str] = []
        self._rich_strings: dict[int, _Runs] = {}  # only needed if some cells have a look
        strings = workbook.related("sharedStrings")
        for _, item in strings.archive.stream(strings.name, (f"{S}si",)) if strings else ():
            if self._styles.looks and item.find(_RUN) is not None:
                self._rich_strings[len(self._strings)] = _runs(item)
            self._strings.append(rich_text(item))

    def row(self, row: Element) -> list[str]:
        """Up to its last value: formatting alone can stretch a row over every column."""
        cells: list[str] = []
        column = -1
        writers, looks = self._styles.writers, self._styles.looks
        for cell in row:
            get = cell.get
            reference, kind, stored = get("r"), get("t", "n"), cell.findtext(_VALUE)
            column = column_number(reference.rstrip(digits)) if reference else column + 1
            if not stored:
                text = _without_value(cell, kind)
            elif kind == "s":
                text = self._strings[int(stored)]
            elif kind == "n":
                text = writers.get(get("s", "0"), self._general)(stored)
            else:
                text = _other_value(stored, kind)
            if looks and text and (look := looks.get(get("s", "0"))):
                text = _written(self._own_runs(cell) or [(text, None)], look)
            if text and column == len(cells):
                cells.append(text)
            elif text:
                cells += [""] * (column + 1 - len(cells))
                cells[column] = text
        return cells

    def emphases(self, row: Element) -> Iterator[Emphasis]:
        return (self._styles.emphases.get(cell.get("s", "0"), Emphasis()) for cell in row if len(cell))

    def _own_runs(self, cell: Element) -> _Runs | None:
        if cell.get("t") == "s" and (stored := cell.findtext(_VALUE)):
            return self._rich_strings.get(int(stored))
        inline = cell.find(_INLINE)
        return None if inline is None else _runs(inline)


def rich_text(item: Element) -> str:
    """A string's runs, without the phonetic guides that Japanese Excel keeps beside them."""
    return _unescaped(item.findtext(_TEXT, "")) if item.find(_RUN) is None else _written(_runs(item), PLAIN)


def _runs(item: Element) -> _Runs:
    runs = ((run.findtext(_TEXT, ""), run.find(f"{S}rPr")) for run in (item, *item.findall(_RUN)))
    return [(_unescaped(text), None if font is None else font_look(font)) for text, font in runs if text]


def _written(runs: _Runs, cell_look: Look) -> str:
    return "".join(shown([(text, look or cell_look) for text, look in runs]))


def _other_value(stored: str, kind: str) -> str:
    if kind == "b":
        return "TRUE" if stored in ("1", "true") else "FALSE"
    return write_iso(stored) if kind == "d" else _unescaped(stored)


def _without_value(cell: Element, kind: str) -> str:
    if (inline := cell.find(_INLINE)) is not None:
        return rich_text(inline)
    # Programs write formulas that nothing has calculated yet. One whose result is "" has the kind "str".
    formula = cell.findtext(f"{S}f")
    return f"={formula}" if formula and kind != "str" else ""


def _unescaped(text: str) -> str:
    if "_x" not in text:
        return text
    units = _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), text)
    return units.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")  # joins surrogate pairs
