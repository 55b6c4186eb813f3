"""One sheet, written as XLSX, XLS and ODS, reads the same."""

from dataclasses import dataclass

import openpyxl
import pytest
import xlwt
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.styles import Font, PatternFill

from tests.readers.samples import document, headers, ods, saved

XLSX_FONTS = {"": {}, "bold": {"b": True}, "struck": {"strike": True}, "raised": {"vertAlign": "superscript"}}
XLS_FONTS = {
    "": "",
    "bold": "bold on",
    "struck": "struck_out on",
    "raised": "escapement superscript",
    "Symbol": "name Symbol",
}
ODS_FONTS = {
    "bold": 'fo:font-weight="bold"',
    "struck": 'style:text-line-through-type="single"',
    "raised": 'style:text-position="super 58%"',
    "Symbol": 'style:font-name="Symbol"',
}


@dataclass
class Cell:
    value: str | int | list[tuple[str, str]]  # a list has runs, each with its font
    font: str = ""
    rows: int = 1
    columns: int = 1


def cells(rows):
    for row, values in enumerate(rows):
        for column, value in enumerate(values):
            if value is not None:
                yield row, column, value if isinstance(value, Cell) else Cell(value)


def as_xlsx(rows):
    workbook = openpyxl.Workbook()
    sheet = workbook.active
    sheet.title = "Data"
    for row, column, cell in cells(rows):
        value = cell.value
        if isinstance(value, list):
            value = CellRichText(
                [TextBlock(InlineFont(**XLSX_FONTS.get(font, {"rFont": font})), text) for text, font in value]
            )
        sheet.cell(row + 1, column + 1, value).font = Font(**XLSX_FONTS.get(cell.font, {"name": cell.font}))
        if cell.rows * cell.columns > 1:
            sheet.merge_cells(None, row + 1, column + 1, row + cell.rows, column + cell.columns)
    return saved(workbook)


def as_xls(rows):
    workbook = xlwt.Workbook()
    sheet = workbook.add_sheet("Data")
    for row, column, cell in cells(rows):
        style = xlwt.easyxf(cell.font and f"font: {XLS_FONTS[cell.font]}")
        if isinstance(cell.value, list):
            sheet.write_rich_text(row, column, [(text, xlwt.easyfont(XLS_FONTS[font])) for text, font in cell.value])
        else:
            sheet.write_merge(row, row + cell.rows - 1, column, column + cell.columns - 1, cell.value, style)
    return saved(workbook)


def as_ods(rows):
    lines = [["<table:table-cell/>"] * len(row) for row in rows]
    for row, column, cell in cells(rows):
        runs = cell.value if isinstance(cell.value, list) else [(cell.value, "")]
        text = "".join(f'<text:span text:style-name="{font}">{text}</text:span>' for text, font in runs)
        spans = f'table:number-rows-spanned="{cell.rows}" table:number-columns-spanned="{cell.columns}"'
        lines[row][column] = (
            f'<table:table-cell table:style-name="{cell.font}" {spans}><text:p>{text}</text:p></table:table-cell>'
        )
    styles = "".join(
        f'<style:style style:name="{name}" style:family="text"><style:text-properties {setting}/></style:style>'
        for name, setting in ODS_FONTS.items()
    )
    base = "urn:oasis:names:tc:opendocument:xmlns"
    names = f'xmlns:style="{base}:style:1.0" xmlns:fo="{base}:xsl-fo-compatible:1.0"'
    members = {"styles.xml": f"<styles {names}>{styles}</styles>"}
    return ods(members, Data="".join(f"<table:table-row>{''.join(line)}</table:table-row>" for line in lines))


def bold(*values):
    return [Cell(value, "bold") for value in values]


@pytest.fixture(params=[as_xlsx, as_xls, as_ods])
def read(request):
    return lambda rows, **options: document(request.param(rows), **options)


def test_a_look_that_changes_the_meaning_is_kept(read):
    runs = [[("60", "struck"), ("30", "")], [("10", ""), ("6", "raised")], [("10 ", ""), ("m", "Symbol"), ("g", "")]]
    assert (
        read([[*runs, Cell(80, "struck"), Cell("£", "Symbol")]]).text
        == "Data\n\n| ~~60~~30 | 10⁶ | 10 μg | ~~80~~ | ≤ |"
    )


def test_a_cell_merged_downward_names_the_rows_that_it_covers(read):
    found = read(
        [
            [None, Cell("Fees", columns=2)],
            [None, "Area", "Fee"],
            [None, Cell("North", rows=4), 1],
            [None, None, 2],
            [],
            [None, None, 3],
            [None, "South", 4],
        ]
    )
    assert headers(found) == [["| Area | Fee |"]]
    assert [(found.text[start:end], value) for start, end, value in found.merged_cells] == [
        ("|  | 2 |\n|  | 3 |", "North")
    ]


@pytest.mark.parametrize("names", [("First", "Last"), (2023, 2024)])
def test_merged_cells_show_a_header_of_two_rows(read, names):
    found = read([[Cell("Area", rows=2), Cell("Head", columns=2)], [None, *names], ["North", "Li", "Wu"]])
    assert (headers(found), found.merged_cells) == ([["| Area | Head |  |", "|  | {} | {} |".format(*names)]], [])


@pytest.mark.parametrize("title", [[], [["Suppliers"]], [bold("Suppliers"), []]])
def test_a_bold_row_after_a_gap_starts_another_table(read, title):
    found = read([bold("Host", "Site"), ["web", "East"], [], *title, bold("Firm", "Notice"), ["Acme", "a month"]])
    assert headers(found) == [["| Host | Site |"], ["| Firm | Notice |"]]


@pytest.mark.parametrize("row", [["db", "West"], [Cell("db", "bold"), "West"], bold("Total", 2)])
def test_other_rows_after_a_gap_go_on(read, row):
    assert headers(read([bold("Host", "Site"), ["web", "East"], [], row, ["mail", "West"]])) == [["| Host | Site |"]]


def test_rows_keep_their_own_addresses(read):
    left = [None] * 25
    found = read(
        [[], ["Prices"], [*left, "Item", None, "Fee"], [*left, "Tea"], [], [*left, "Rice", None, 5]], locations=True
    )
    ranges = [None, "A2:A2", "Z3:AB4", "Z6:AB6"]
    assert [origin.place for origin in found.origins] == [{"sheet": "Data", "range": cells} for cells in ranges]
    assert [found.text[origin.start : origin.end] for origin in found.origins[::3]] == ["Data", "| Rice | 5 |"]


def test_years_may_head_a_second_table(read):
    found = read([bold("Host", "Site"), ["web", "East"], [], bold("Firm", 2024), ["Acme", "good"]])
    assert headers(found) == [["| Host | Site |"], ["| Firm | 2024 |"]]


def test_the_last_headers_colour_starts_a_table_but_no_other_does():
    workbook = openpyxl.Workbook()
    for first, colour in ((1, "CCCCCC"), (4, "FFFF00"), (7, "CCCCCC")):
        for column in "AB":
            workbook.active[f"{column}{first}"] = f"{column}{first}"
            workbook.active[f"{column}{first}"].fill = PatternFill("solid", colour)
            workbook.active[f"{column}{first + 1}"] = "x"
    assert headers(document(saved(workbook))) == [["| A1 | B1 |"], ["| A7 | B7 |"]]
