"""Excel 97 to 2003 workbooks."""

import io

import xlrd

from splitter.document import limits
from splitter.document.builder import Builder
from splitter.document.errors import SplitError
from splitter.document.model import Document
from splitter.readers.archive import damaged, encrypted
from splitter.readers.file import File
from splitter.readers.sheets.layout import Sheet
from splitter.readers.sheets.numbers import BUILT_IN, Writer, number_writer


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
    writers = {index: _writer(book, style.format_key) for index, style in enumerate(book.xf_list)}
    for index in range(book.nsheets):
        source = book.sheet_by_index(index)
        sheet = Sheet(count)
        for number in range(source.nrows):
            sheet.add(number, [_text(cell, writers) for cell in source.row(number)])
        for top, bottom, left, right in source.merged_cells:
            sheet.merge(range(top, bottom), range(left, right))
        notes = [f"[{xlrd.cellname(*place)}] {note.text}" for place, note in sorted(source.cell_note_map.items())]
        sheet.write(builder, source.name, notes)
        book.unload_sheet(index)
        file.progress((index + 1) / book.nsheets)
    return builder.build()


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
