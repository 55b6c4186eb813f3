"""OpenDocument spreadsheets, which store each value's displayed text beside it."""

from collections.abc import Iterator
from itertools import groupby
from xml.etree.ElementTree import Element

from splitter.document import limits
from splitter.document.builder import Builder
from splitter.document.model import Document
from splitter.readers.archive import Ancestors, Archive, encrypted, naming_damage
from splitter.readers.file import File
from splitter.readers.sheets.dates import write_iso
from splitter.readers.sheets.layout import Sheet
from splitter.readers.sheets.numbers import number_writer

_OFFICE, _TABLE, _TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("office", "table", "text")
)
_ROW, _CELL, _PARAGRAPH = f"{_TABLE}table-row", f"{_TABLE}table-cell", f"{_TEXT}p"
_ROW_REPEATS, _CELL_REPEATS = f"{_TABLE}number-rows-repeated", f"{_TABLE}number-columns-repeated"
_DATE = f"{_OFFICE}date-value"
_SPACES = {f"{_TEXT}s", f"{_TEXT}tab", f"{_TEXT}line-break"}
_MANIFEST = "META-INF/manifest.xml"


def read(file: File) -> Document:
    builder = Builder("ods")
    count = limits.CellCount()
    with naming_damage():
        archive = Archive(file)
        if _MANIFEST in archive and b"encryption-data" in archive.read(_MANIFEST):
            raise encrypted()
        for table, found in groupby(archive.stream("content.xml", (_ROW, f"{_TABLE}shapes")), _table):
            sheet = Sheet(count)
            remarks: list[str] = []
            number = 0
            for _, element in found:
                remarks += _remarks(element)
                if element.tag == _ROW:
                    number = _add_row(sheet, number, element)
            if table is not None:
                sheet.write(builder, table.get(f"{_TABLE}name", ""), remarks)
    return builder.build()


def _table(found: tuple[Ancestors, Element]) -> Element | None:
    return next((ancestor for ancestor in found[0] if ancestor.tag == f"{_TABLE}table"), None)


def _add_row(sheet: Sheet, number: int, row: Element) -> int:
    """Returns the next row's number. Empty cells and rows are repeated to the sheet's edges, so they are not made."""
    repeats = max(int(row.get(_ROW_REPEATS, 1)), 1)
    cells: list[str] = []
    column = 0
    for cell in row:
        width = max(int(cell.get(_CELL_REPEATS, 1)), 1)
        if cell.tag == _CELL and (text := _cell(cell)):
            limits.check_cells((column + width) * repeats)
            cells += [""] * (column - len(cells)) + [text] * width
        column += width
    for offset in range(repeats if cells else 0):
        sheet.add(number + offset, cells)
    return number + repeats


def _cell(cell: Element) -> str:
    if date := cell.get(_DATE):
        return write_iso(date)
    if shown := "\n".join(map(_paragraph, cell.findall(_PARAGRAPH))):
        return shown
    if stored := cell.get(f"{_OFFICE}value"):  # from a program that writes no displayed text
        return number_writer("0.##%" if cell.get(f"{_OFFICE}value-type") == "percentage" else "General")(stored)
    return cell.get(f"{_OFFICE}string-value") or cell.get(f"{_OFFICE}boolean-value", "").upper()


def _remarks(element: Element) -> Iterator[str]:
    """Notes and text boxes: the paragraphs that are not a cell's own."""
    holders = (
        [element] if element.tag != _ROW else [part for cell in element for part in cell if part.tag != _PARAGRAPH]
    )
    return (_paragraph(paragraph) for holder in holders for paragraph in holder.iter(_PARAGRAPH))


def _paragraph(paragraph: Element) -> str:
    if not len(paragraph):
        return paragraph.text or ""
    limits.check_nesting(paragraph)
    return _text(paragraph)


def _text(element: Element) -> str:
    inner = ((" " if child.tag in _SPACES else _text(child)) + (child.tail or "") for child in element)
    return (element.text or "") + "".join(inner)
