"""The text of a workbook's cells."""

import re
from functools import lru_cache
from string import digits
from xml.etree.ElementTree import Element

from splitter.readers.office.names import S
from splitter.readers.office.package import Part
from splitter.readers.sheets.dates import write_iso
from splitter.readers.sheets.numbers import BUILT_IN, Writer, number_writer

_VALUE, _TEXT, _RUN = f"{S}v", f"{S}t", f"{S}r"
_ESCAPE = re.compile("_x([0-9A-Fa-f]{4})_")  # for characters that XML cannot hold
_COLUMN = re.compile("[A-Z]{1,3}")


class Cells:
    def __init__(self, workbook: Part, root: Element) -> None:
        strings = workbook.related("sharedStrings")
        items = strings.archive.stream(strings.name, (f"{S}si",)) if strings else ()
        self._strings = [rich_text(item) for _, item in items]
        from_1904 = any(one.get("date1904") in ("1", "true") for one in root.findall(f"{S}workbookPr"))
        self._writers = _writers(workbook.parse_related("styles"), from_1904)
        self._general = number_writer("General")

    def row(self, row: Element) -> list[str]:
        """Up to its last value: formatting alone can stretch a row over every column."""
        cells: list[str] = []
        column = -1
        for cell in row:
            get = cell.get
            reference, kind, stored = get("r"), get("t", "n"), cell.findtext(_VALUE)
            column = _column(reference.rstrip(digits)) if reference else column + 1
            if not stored:
                text = _without_value(cell, kind)
            elif kind == "s":
                text = self._strings[int(stored)]
            elif kind == "n":
                text = self._writers.get(get("s", "0"), self._general)(stored)
            else:
                text = _other_value(stored, kind)
            if text and column == len(cells):
                cells.append(text)
            elif text:
                cells += [""] * (column + 1 - len(cells))
                cells[column] = text
        return cells


def rich_text(item: Element) -> str:
    """A string's runs, without the phonetic guides that Japanese Excel keeps beside them."""
    text = item.findtext(_TEXT, "")
    for run in item.findall(_RUN):
        text += run.findtext(_TEXT, "")
    return _unescaped(text)


def position(reference: str) -> tuple[int, int]:
    """`B3` is row 3 and column 1."""
    letters = reference.rstrip(digits)
    return int(reference[len(letters) :]), _column(letters)


def _other_value(stored: str, kind: str) -> str:
    if kind == "b":
        return "TRUE" if stored in ("1", "true") else "FALSE"
    return write_iso(stored) if kind == "d" else _unescaped(stored)


def _without_value(cell: Element, kind: str) -> str:
    if (inline := cell.find(f"{S}is")) is not None:
        return rich_text(inline)
    # Programs write formulas that nothing has calculated yet. One whose result is "" has the kind "str".
    formula = cell.findtext(f"{S}f")
    return f"={formula}" if formula and kind != "str" else ""


def _unescaped(text: str) -> str:
    if "_x" not in text:
        return text
    units = _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), text)
    return units.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")  # joins surrogate pairs


@lru_cache(maxsize=2**14)
def _column(letters: str) -> int:
    letters = letters.replace("$", "").upper()
    if not _COLUMN.fullmatch(letters):
        raise ValueError("a cell has no valid address")
    number = 0
    for letter in letters:
        number = 26 * number + ord(letter) - ord("A") + 1
    return number - 1


def _writers(styles: Element, from_1904: bool) -> dict[str, Writer]:
    """By the index of a cell's style."""
    own = styles.iterfind(f"{S}numFmts/{S}numFmt")
    codes = BUILT_IN | {int(format.get("numFmtId", 0)): format.get("formatCode", "") for format in own}
    return {
        str(index): number_writer(codes.get(int(style.get("numFmtId", 0)), "General"), from_1904)
        for index, style in enumerate(styles.iterfind(f"{S}cellXfs/{S}xf"))
    }
