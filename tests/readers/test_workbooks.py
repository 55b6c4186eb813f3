import struct
from datetime import date, datetime, time

import openpyxl
import pytest
import xlwt
from openpyxl.comments import Comment

from tests.readers.samples import (
    blocks,
    compound_file,
    document,
    headers,
    links,
    ods,
    outline,
    raw_xlsx,
    refusal,
    saved,
    xls,
    xlsx,
    xml,
)

VALUES = {
    "3": 3.0,
    "0": 0,
    "0.3": 0.1 + 0.2,
    "15%": (0.15, "0%"),
    "¥1,234.50": (1234.5, '"¥"#,##0.00'),
    "007": (7, "000"),
    "2023-03-15": (date(2023, 3, 15), "mm-dd-yy"),
    "2023-03-15 10:05": (datetime(2023, 3, 15, 10, 5), 'yyyy"年"m"月"d"日" h:mm'),
    "09:30": (time(9, 30), "h:mm AM/PM"),
    "TRUE": True,
    "a\\|b c": "a|b\nc",
}


def ods_row(*cells, attributes=""):
    return f"<table:table-row {attributes}>{''.join(cells)}</table:table-row>"


def ods_cell(text="", attributes="", tag="table-cell", before=""):
    return f"<table:{tag} {attributes}>{before}{f'<text:p>{text}</text:p>' if text else ''}</table:{tag}>"


@pytest.mark.parametrize("make", [xlsx, xls])
def test_values_read_as_a_person_writes_them(make):
    assert blocks(make(Data=[list(VALUES.values())])) == ["Data", f"| {' | '.join(VALUES)} |"]


@pytest.mark.parametrize("make", [xlsx, xls])
def test_every_sheet_with_anything_on_it_is_a_section(make):
    found = document(make(Prices=[["List"], [], ["Item", "Cost"], ["Tea", 3]], Blank=[], Staff=[["Name"], ["Li"]]))
    assert found.text == "Prices\n\nList\n\n| Item | Cost |\n| Tea | 3 |\n\nStaff\n\n| Name |\n| Li |"
    assert (outline(found), headers(found)) == ([(1, "Prices"), (1, "Staff")], [["| Item | Cost |"], ["| Name |"]])


def test_hidden_sheets_notes_errors_and_the_1904_calendar():
    workbook = openpyxl.Workbook()
    workbook.epoch = openpyxl.utils.datetime.CALENDAR_MAC_1904
    sheet = workbook.create_sheet("Old")
    sheet.sheet_state = "hidden"
    sheet.append([date(2023, 3, 15), "#DIV/0!", "=A1+1"])
    sheet["B1"].comment = Comment("Check this", "Finance")
    assert blocks(saved(workbook)) == ["Old", "| 2023-03-15 | #DIV/0! | =A1+1 |", "[B1] Check this"]


def test_strings_in_every_form():
    strings = "<si><r><t>To</t></r><r><t>kyo</t></r><rPh><t>guide</t></rPh></si><si><t>a_x000D_b_xD83D__xDE42_</t></si>"
    cells = (
        '<c t="s"><v>0</v></c><c t="s"><v>1</v></c><c t="str"><f>""</f><v/></c><c t="inlineStr"><is><t>x</t></is></c>'
    )
    cells += '<c t="d"><v>2023-03-15T00:00:00</v></c>'
    data = raw_xlsx(
        f"<row>{cells}</row><row>{'<c><v>1</v></c>' * 5}</row>", members={"xl/sharedStrings.xml": xml("sst", strings)}
    )
    assert blocks(data)[1].startswith("| Tokyo | a b🙂 |  | x | 2023-03-15 |\n")


def test_a_far_cell_or_an_inflated_range_costs_nothing():
    rows = (
        '<row r="1"><c r="B1"><v>1</v></c><c r="XFD1" s="1"/></row><row r="1048576"><c r="B1048576"><v>2</v></c></row>'
    )
    assert blocks(raw_xlsx(rows)) == ["Data", "| 1 |\n| 2 |"]


def test_what_merging_covers_is_not_seen():
    rows = "<row><c><v>1</v></c><c><v>2</v></c></row><row><c><v>3</v></c><c><v>3</v></c></row>"
    assert blocks(raw_xlsx(rows, '<mergeCells><mergeCell ref="A2:B2"/></mergeCells>'))[1] == "| 1 | 2 |\n| 3 |  |"


def test_a_text_box_follows_its_sheet():
    box = xml("x:wsDr", "<x:sp><x:txBody><a:p><a:r><a:t>Draft</a:t></a:r></a:p></x:txBody></x:sp>")
    members = {"xl/_rels/sheet.xml.rels": links(drawing="box.xml"), "xl/box.xml": box}
    assert blocks(raw_xlsx("", members=members)) == ["Data", "Draft"]


@pytest.mark.parametrize("rows", ['<row><c t="s"><v>4</v></c></row>', '<row><c r="?1"><v>4</v></c></row>', "<row>"])
def test_a_malformed_sheet_is_damage(rows):
    assert refusal(raw_xlsx(rows)).code == "unreadable"


def test_workbooks_with_a_password_are_named():
    workbook = xlwt.Workbook()
    workbook.add_sheet("Data")
    records = workbook.get_biff_data()
    password_record = b"\x2f\x00\x06\x00" + bytes(6)
    assert refusal(compound_file("Workbook", records[:20] + password_record + records[20:])).code == "encrypted"
    assert refusal(ods({"META-INF/manifest.xml": "<manifest><encryption-data/></manifest>"})).code == "encrypted"


def test_ods_gives_displayed_values_and_skips_repeated_blanks():
    note = "<office:annotation><text:p>Agreed</text:p></office:annotation>"
    blanks = ods_cell(attributes='table:number-columns-repeated="16000"')
    header = ods_row(
        ods_cell("Due"),
        ods_cell("Rate<text:s/><text:span>p.a.</text:span>"),
        ods_cell("Unseen", tag="covered-table-cell"),
    )
    values = (
        ods_cell("15.03.23", 'office:date-value="2023-03-15"'),
        ods_cell("15%", before=note),
        ods_cell("", 'office:value="3.0"'),
    )
    rows = f"<table:table-header-rows>{header}</table:table-header-rows>{ods_row(*values, blanks)}"
    rows += ods_row(blanks, attributes='table:number-rows-repeated="1048000"')
    repeated = ods_row(ods_cell("x", 'table:number-columns-repeated="2"'), attributes='table:number-rows-repeated="2"')
    assert blocks(ods(Loans=rows, More=repeated)) == [
        *("Loans", "| Due | Rate p.a. |\n| 2023-03-15 | 15% | 3 |", "Agreed"),
        *("More", "| x | x |\n| x | x |"),
    ]


def test_smartart_follows_its_sheet():
    points = "".join(f'<d:pt modelId="{n}"><a:p><a:r><a:t>Step {n}</a:t></a:r></a:p></d:pt>' for n in (1, 2))
    members = {
        "xl/_rels/sheet.xml.rels": links(drawing="art.xml"),
        "xl/art.xml": xml("x:wsDr", '<a:graphicData><d:relIds r:dm="diagramData"/></a:graphicData>'),
        "xl/_rels/art.xml.rels": links(diagramData="data.xml"),
        "xl/data.xml": xml("d:dataModel", points),
    }
    assert blocks(raw_xlsx("", members=members)) == ["Data", "Step 1", "Step 2"]


def record(code, content=b""):
    return struct.pack("<HH", code, len(content)) + content


@pytest.mark.parametrize("opening", [0x209, 0x409, 0x809])
@pytest.mark.parametrize("name", ["a.xls", None])
def test_a_bare_worksheet_of_early_excel_is_read(opening, name):
    label = record(0x204, struct.pack("<4H", 0, 0, 0, 3) + b"Tea")
    number = record(0x203, struct.pack("<3Hd", 0, 1, 0, 2.5))
    data = record(opening, struct.pack("<3H", 0, 0x10, 0)) + label + number + record(0x0A)
    assert blocks(data, name) == ["Sheet 1", "| Tea | 2.5 |"]


def test_what_is_left_out_gives_a_warning():
    cell = "<row><c><v>1</v></c></row>"
    frame = '<d:object xmlns:d="urn:oasis:names:tc:opendocument:xmlns:drawing:1.0"/>'
    workbook = xlwt.Workbook()
    workbook.add_sheet("Data").write(0, 0, 1)
    text_box = record(0x5D, record(0x15, struct.pack("<3H12x", 6, 1, 0)) + record(0))
    text_box += record(0x1B6, bytes(10) + b"\x02" + bytes(7)) + record(0x3C, b"\0Hi")
    for data in (
        raw_xlsx(cell, "<oleObjects><oleObject/></oleObjects>"),
        ods(Data=ods_row(ods_cell("1", before=frame))),
        compound_file("Workbook", workbook.get_biff_data()[:-4] + text_box + record(0x0A)),
    ):
        assert [warning["code"] for warning in document(data).warnings] == ["content_left_out"]
    assert document(raw_xlsx(cell)).warnings == document(saved(workbook)).warnings == []


def test_a_negative_number_that_ods_shows_only_in_red_has_its_sign():
    row = ods_row(*(ods_cell(text, 'office:value="-5"') for text in ("5.00", "(5)", "5Cr")))
    assert blocks(ods(Data=row))[1] == "| -5.00 | (5) | 5Cr |"


def test_merged_areas_that_overlap_without_end_are_damage():
    merges = '<mergeCell ref="A1:B9999"/>' * 1000
    assert refusal(raw_xlsx("<row><c><v>1</v></c></row>" * 3000, merges)).code == "unreadable"
