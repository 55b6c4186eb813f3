"""Delimited text: CSV, TSV and their kin, whatever the file's name says of the separator."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import dropwhile, islice

from splitter.document import limits
from splitter.document.builder import Builder
from splitter.document.errors import SplitError
from splitter.document.model import Document
from splitter.readers.decoding import decode
from splitter.readers.file import File
from splitter.readers.sheets.layout import Row
from splitter.readers.sheets.sheet import Sheet

_SEPARATORS = "\t;,|"  # the first wins a tie: commas also stand inside numbers and names
_DECLARATION = re.compile(r'"?sep=([^"\n])"?[\t;,]*', re.IGNORECASE)  # Excel's optional first line
_SAMPLE = 200  # rows

csv.field_size_limit(max(csv.field_size_limit(), 2**31 - 1))  # the default refuses a cell over 128 KiB


def read(file: File) -> Document:
    text, encoding = decode(file)
    lines = text.removesuffix("\x1a").split("\n")  # DOS ended files with Ctrl-Z
    if declared := _DECLARATION.fullmatch(lines[0]):
        separator, lines = declared[1], lines[1:]
    else:
        separator = _separator(lines)
    try:
        sheet = _sheet(_rows(lines, separator))
    except _OpenQuoteError as error:
        if separator != "\t":
            line = error.args[0] + bool(declared)
            message = f"the quoted cell that starts on line {line} is not closed: close it, and double each quote in it"
            raise SplitError("unreadable", message) from None
        sheet = _sheet(row.split("\t") for row in lines)  # many programs write TSV with no quoting at all
    builder = Builder("csv")
    sheet.write(builder, None, file.locations)
    document = builder.build()
    document.encoding = encoding
    return document


class _OpenQuoteError(Exception):
    """A quote on this line would swallow the rows after it."""


def _sheet(rows: Iterator[Row]) -> Sheet:
    sheet = Sheet(limits.CellCount())
    for number, row in enumerate(rows, 1):
        sheet.add(number, row)
    return sheet


def _rows(lines: list[str], separator: str) -> Iterator[Row]:
    reader = csv.reader((f"{line}\n" for line in lines), delimiter=separator, skipinitialspace=True, strict=True)
    while (start := reader.line_num) < len(lines):
        try:
            yield next(reader)
        except csv.Error:
            if reader.line_num > start + 1 or separator == "\t":
                raise _OpenQuoteError(start + 1) from None
            # Text after a closing quote, as in `"Big" Bob`, harms no other row.
            yield next(csv.reader([lines[start]], delimiter=separator, skipinitialspace=True))


def _separator(lines: list[str]) -> str:
    """The one that cuts the most rows into the same number of cells. A single column has none, and reads as CSV."""
    scores = {separator: _even_rows(lines, separator) for separator in _SEPARATORS}
    best = max(scores, key=scores.__getitem__)
    return best if scores[best] else ","


def _even_rows(lines: list[str], separator: str) -> int:
    reader = csv.reader((f"{line}\n" for line in lines if line), delimiter=separator, skipinitialspace=True)
    widths = list(map(len, islice(reader, _SAMPLE)))
    below_title = list(dropwhile(lambda width: width < 2, widths))
    cut = Counter(width for width in widths if width > 1)
    # A character that few rows have is part of their text.
    is_rare = 2 * cut.total() < len(below_title) or (cut.total() == 1 and widths[0] < 2)
    return 0 if is_rare else max(cut.values(), default=0)
