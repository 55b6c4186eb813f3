"""OpenDocument spreadsheets: each sheet under its name, followed by its notes and text boxes."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import groupby
from xml.etree.ElementTree import Element

from splitter.document import limits
from splitter.document.builder import Builder
from splitter.document.model import Document
from splitter.readers.archive import Ancestors, Archive, encrypted, naming_damage
from splitter.readers.file import File
from splitter.readers.looks import PLAIN
from splitter.readers.sheets.addresses import column_letters
from splitter.readers.sheets.ods.cells import PARAGRAPH, cell_text, paragraph_text
from splitter.readers.sheets.ods.names import DRAW, OFFICE, STYLE, TABLE
from splitter.readers.sheets.ods.styles import Styles
from splitter.readers.sheets.sheet import Remark, Sheet, left_out

_ROW, _COLUMN, _CELL, _SHAPES = (f"{TABLE}{name}" for name in ("table-row", "table-column", "table-cell", "shapes"))
_STYLES = (f"{STYLE}font-face", f"{STYLE}style")
_ROW_REPEATS, _COLUMN_REPEATS = f"{TABLE}number-rows-repeated", f"{TABLE}number-columns-repeated"
_ROW_SPAN, _COLUMN_SPAN = f"{TABLE}number-rows-spanned", f"{TABLE}number-columns-spanned"
_STYLE_NAME, _DEFAULT_STYLE = f"{TABLE}style-name", f"{TABLE}default-cell-style-name"
_MANIFEST = "META-INF/manifest.xml"


def read(file: File) -> Document:
    builder = Builder("ods")
    count = limits.CellCount()
    styles = Styles()
    with_objects: list[str] = []
    with naming_damage():
        archive = Archive(file)
        if _MANIFEST in archive and b"encryption-data" in archive.read(_MANIFEST):
            raise encrypted()
        for _, element in archive.stream("styles.xml", _STYLES) if "styles.xml" in archive else ():
            styles.add(element)
        for table, found in groupby(archive.stream("content.xml", (_ROW, _COLUMN, _SHAPES, *_STYLES)), _table):
            reader = _SheetReader(Sheet(count), styles)
            for _, element in found:
                reader.add(element)
            if table is not None:
                name = table.get(f"{TABLE}name", "")
                reader.sheet.write(builder, name, file.locations, reader.remarks)
                with_objects += [name] * reader.has_objects
    document = builder.build()
    document.warnings += left_out("embedded objects", with_objects)
    return document


def _table(found: tuple[Ancestors, Element]) -> Element | None:
    return next((ancestor for ancestor in found[0] if ancestor.tag == f"{TABLE}table"), None)


class _SheetReader:
    def __init__(self, sheet: Sheet, styles: Styles) -> None:
        self.sheet = sheet
        self.remarks: list[Remark] = []
        self.has_objects = False
        self._styles = styles
        self._number = 1  # of the next row
        self._column_ends = [0]
        self._column_styles: list[str | None] = [None]  # for the cells that name none, up to each of those ends

    def add(self, element: Element) -> None:
        if element.tag == _ROW:
            self._add_row(element)
        elif element.tag == _COLUMN:
            self._column_ends.append(self._column_ends[-1] + _count(element, _COLUMN_REPEATS))
            self._column_styles.append(element.get(_DEFAULT_STYLE))
        elif element.tag == _SHAPES:
            self._add_remarks(element, None)
        else:
            self._styles.add(element)

    def _add_row(self, row: Element) -> None:
        """Empty cells and rows are repeated to the sheet's edges, so they are not made."""
        repeats = _count(row, _ROW_REPEATS)
        filled = list(self._filled(row))
        cells: list[str] = []
        for _, column, width, text in filled:
            limits.check_cells((column + width) * repeats)
            cells += [""] * (column - len(cells)) + [text] * width
        for number in range(self._number, self._number + repeats) if cells else ():
            if self.sheet.add(number, cells):
                names = {self._style(row, cell, column) for cell, column, _, _ in filled}
                self.sheet.emphasize(number, map(self._styles.emphasis, names))
        self._number += repeats

    def _filled(self, row: Element) -> Iterator[tuple[Element, int, int, str]]:
        """Each cell that has text, with its column and how often it repeats. Its notes and merging are taken too."""
        styles, column = self._styles, 0
        for cell in row:
            width = _count(cell, _COLUMN_REPEATS)
            look = PLAIN if styles.are_plain else styles.look(self._style(row, cell, column))
            if cell.tag == _CELL and (text := cell_text(cell, look, styles)):
                yield cell, column, width, text
                if cell.get(_ROW_SPAN) or cell.get(_COLUMN_SPAN):
                    rows = range(self._number, self._number + _count(cell, _ROW_SPAN))
                    self.sheet.merge(rows, range(column, column + _count(cell, _COLUMN_SPAN)))
            for part in cell:
                if part.tag != PARAGRAPH:
                    self._add_remarks(part, column if part.tag == f"{OFFICE}annotation" else None)
            column += width

    def _style(self, row: Element, cell: Element, column: int) -> str | None:
        if name := cell.get(_STYLE_NAME) or row.get(_DEFAULT_STYLE):
            return name
        index = bisect_right(self._column_ends, column)
        return self._column_styles[index] if index < len(self._column_styles) else None

    def _add_remarks(self, holder: Element, column: int | None) -> None:
        limits.check_cells(column or 0)
        cell = None if column is None else f"{column_letters(column)}{self._number}"
        self.remarks += [Remark(paragraph_text(one, PLAIN, self._styles), cell) for one in holder.iter(PARAGRAPH)]
        # A chart is an object too, but the cells that it names hold its values.
        objects = (*holder.iter(f"{DRAW}object"), *holder.iter(f"{DRAW}object-ole"))
        self.has_objects |= any(f"{DRAW}notify-on-update-of-ranges" not in one.attrib for one in objects)


def _count(element: Element, name: str) -> int:
    return max(int(count), 1) if (count := element.get(name)) else 1
