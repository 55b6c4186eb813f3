"""Excel's binary workbooks, from version 2 to 2003."""

import io
import re
from collections.abc import Iterator
from itertools import pairwise

import xlrd

from splitter.document import limits
from splitter.document.builder import Builder
from splitter.document.errors import SplitError
from splitter.document.model import Document, Notice
from splitter.readers.archive import damaged, encrypted
from splitter.readers.file import File
from splitter.readers.looks import PLAIN, Look, shown
from splitter.readers.sheets.layout import Emphasis, Row
from splitter.readers.sheets.numbers import BUILT_IN, Writer, number_writer
from splitter.readers.sheets.sheet import Remark, Sheet
from splitter.readers.symbols import is_symbol_font

_HEIGHTS = {1: 1, 2: -1}  # by a font's escapement
_BOLD = 600  # a font's weight
# The record of a note's or a shape's text, where the one with the characters follows it.
_TEXT_OBJECT = re.compile(rb"\xb6\x01\x12\0.{18}\x3c\0", re.DOTALL)
_LEFT_OUT = "the text of the workbook's text boxes and controls was left out: save it as XLSX"


def read(file: File) -> Document:
    try:
        return _read(file)
    except (SplitError, MemoryError):
        raise
    except Exception as error:  # xlrd meets damage with errors of any type
        raise (encrypted() if "is encrypted" in str(error) else damaged("its records cannot be read")) from error


def _read(file: File) -> Document:
    builder = Builder("xls")
    count = limits.CellCount()
    book = xlrd.open_workbook(
        file_contents=file.data,
        logfile=io.StringIO(),
        encoding_override=file.encoding,
        formatting_info=True,
        on_demand=True,
        ragged_rows=True,
        ignore_workbook_corruption=True,  # PHP exporters overlap sectors harmlessly, and Excel opens their files
    )
    cells = _Cells(book)
    note_count = 0
    for index in range(book.nsheets):
        source = book.sheet_by_index(index)
        sheet = Sheet(count)
        for row in range(source.nrows):
            if sheet.add(row + 1, cells.row(source, row)):
                sheet.emphasize(row + 1, cells.emphases(source, row))
        for top, bottom, left, right in source.merged_cells:
            sheet.merge(range(top + 1, bottom + 1), range(left, right))
        notes = [(xlrd.cellname(*place), note.text) for place, note in sorted(source.cell_note_map.items())]
        sheet.write(builder, source.name, file.locations, [Remark(f"[{cell}] {text}", cell) for cell, text in notes])
        note_count += len(notes)
        book.unload_sheet(index)
        file.progress((index + 1) / book.nsheets)
    document = builder.build()
    if len(_TEXT_OBJECT.findall(file.data)) > note_count:
        document.warnings.append(Notice(code="content_left_out", message=_LEFT_OUT))
    return document


class _Cells:
    def __init__(self, book: xlrd.Book) -> None:
        self._fonts = {index: _look(font) for index, font in enumerate(book.font_list)}
        bold = {index for index, font in enumerate(book.font_list) if font.bold or font.weight >= _BOLD}
        self._writers: dict[int, Writer] = {}
        self._looks: dict[int | None, Look] = {}
        self._emphases: dict[int | None, Emphasis] = {}
        for index, style in enumerate(book.xf_list):
            self._writers[index] = _writer(book, style.format_key)
            self._looks[index] = self._fonts.get(style.font_index, PLAIN)
            fill = back.pattern_colour_index if (back := style.background) and back.fill_pattern else None
            self._emphases[index] = Emphasis(style.font_index in bold, fill)
        self._is_plain = set(self._fonts.values()) <= {PLAIN}

    def row(self, source: xlrd.sheet.Sheet, row: int) -> Row:
        cells = source.row(row)
        texts = [_text(cell, self._writers) for cell in cells]
        for column, cell in enumerate(() if self._is_plain else cells):
            look, changes = self._looks.get(cell.xf_index, PLAIN), source.rich_text_runlist_map.get((row, column))
            if changes or look != PLAIN:
                texts[column] = self._styled(texts[column], look, changes or [])
        return texts

    def emphases(self, source: xlrd.sheet.Sheet, row: int) -> Iterator[Emphasis]:
        return (self._emphases.get(cell.xf_index, Emphasis()) for cell in source.row(row) if cell.value != "")

    def _styled(self, text: str, look: Look, changes: list[tuple[int, int]]) -> str:
        """Each change is an offset in UTF-16 units, and the font from there on."""
        units = text.encode("utf-16-le", "surrogatepass")
        edges = pairwise([0, *sorted(2 * offset for offset, _ in changes), len(units)])
        texts = (units[start:end].decode("utf-16-le", "surrogatepass") for start, end in edges)
        looks = [look, *(self._fonts.get(font, PLAIN) for _, font in changes)]
        return "".join(shown([run for run in zip(texts, looks, strict=True) if run[0]]))


def _look(font: xlrd.formatting.Font) -> Look:
    name = font.name if is_symbol_font(font.name) else ""
    return Look(bool(font.struck_out), _HEIGHTS.get(font.escapement, 0), name)


def _writer(book: xlrd.Book, key: int) -> Writer:
    code = book.format_map[key].format_str if key in book.format_map else None
    if code == xlrd.formatting.std_format_strings.get(key):  # not from the file: xlrd assumes American currency
        code = BUILT_IN.get(key)
    return number_writer(code or "General", bool(book.datemode))


def _text(cell: xlrd.sheet.Cell, writers: dict[int, Writer]) -> str:
    if cell.ctype in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE):
        return (writers.get(cell.xf_index or 0) or number_writer("General"))(repr(cell.value).removesuffix(".0"))
    if cell.ctype == xlrd.XL_CELL_BOOLEAN:
        return "TRUE" if cell.value else "FALSE"
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return xlrd.error_text_from_code.get(int(cell.value), "#N/A")
    return str(cell.value)
