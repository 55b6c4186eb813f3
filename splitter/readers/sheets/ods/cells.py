"""The text of cells, which store what they show beside their values."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from splitter.document import limits
from splitter.readers.looks import PLAIN, Look, Run, shown
from splitter.readers.sheets.dates import write_iso
from splitter.readers.sheets.numbers import number_writer
from splitter.readers.sheets.ods.names import OFFICE, TEXT
from splitter.readers.sheets.ods.styles import Styles

PARAGRAPH = f"{TEXT}p"
_DATE, _VALUE, _TYPE = f"{OFFICE}date-value", f"{OFFICE}value", f"{OFFICE}value-type"
_SPACES = {f"{TEXT}s", f"{TEXT}tab", f"{TEXT}line-break"}
_UNSIGNED = re.compile(r"(?=.*[1-9])[\d\s.,'%$€£¥￥元万亿]+")  # a number with nothing that could stand for its sign


def cell_text(cell: Element, look: Look, styles: Styles) -> str:
    if date := cell.get(_DATE):
        return _styled(write_iso(date), look)
    stored = cell.get(_VALUE)
    if text := "\n".join([paragraph_text(paragraph, look, styles) for paragraph in cell.findall(PARAGRAPH)]):
        is_red = stored and stored[0] == "-" and _UNSIGNED.fullmatch(text)  # only its colour says that it is negative
        return f"-{text.strip()}" if is_red else text
    if stored:  # from a program that writes no displayed text
        return _styled(number_writer("0.##%" if cell.get(_TYPE) == "percentage" else "General")(stored), look)
    return _styled(cell.get(f"{OFFICE}string-value") or cell.get(f"{OFFICE}boolean-value", "").upper(), look)


def paragraph_text(paragraph: Element, look: Look, styles: Styles) -> str:
    if not len(paragraph):
        return _styled(paragraph.text or "", look)
    limits.check_nesting(paragraph)
    return "".join(shown([run for run in _runs(paragraph, look, styles) if run[0]]))


def _styled(text: str, look: Look) -> str:
    return text if look == PLAIN else shown([(text, look)])[0]


def _runs(element: Element, look: Look, styles: Styles) -> Iterator[Run]:
    yield element.text or "", look
    for child in element:
        if child.tag in _SPACES:
            yield " ", look
        else:
            yield from _runs(child, styles.look(child.get(f"{TEXT}style-name"), look), styles)
        yield child.tail or "", look
