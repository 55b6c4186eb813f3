import pytest

from splitter.document import limits
from splitter.document.errors import SplitError
from splitter.readers import read_string
from tests.readers.samples import document, docx, links, ods, paragraph, pptx, raw_xlsx, refusal, unzipped, xml, zipped

CELL = "<table:table-cell {}><text:p>x</text:p></table:table-cell>"
ENDLESS = 'table:number-columns-repeated="999999999"'
NESTED = {
    "a.json": lambda depth: "[" * depth + '"x"' + "]" * depth,
    "a.docx": lambda depth: docx("<w:sdt>" * depth + paragraph("x") + "</w:sdt>" * depth),
    "b.docx": lambda depth: docx(
        "<w:tbl><w:tr><w:tc>" * (depth // 3) + paragraph("x") + "</w:tc></w:tr></w:tbl>" * (depth // 3)
    ),
    "a.pptx": lambda depth: pptx(
        "<p:grpSp>" * depth + "<p:sp><a:p><a:r><a:t>x</a:t></a:r></a:p></p:sp>" + "</p:grpSp>" * depth
    ),
}


def test_a_source_is_measured_in_bytes():
    assert refusal("abcd", max_bytes=3).code == "too_large"
    with pytest.raises(SplitError, match="6 bytes"):
        read_string("合同", max_bytes=5)


def test_an_archive_may_unpack_to_four_times_the_limit():
    data = docx(paragraph("x") + " " * 40_000)
    assert document(data, max_bytes=11_000).text == "x"
    assert "unpacks to" in refusal(data, max_bytes=10_000).message


def test_a_part_counts_each_time_that_it_is_read():
    members = unzipped(pptx(" " * 10_000))
    members["ppt/presentation.xml"] = xml(
        "p:presentation", "<p:sldIdLst>" + '<p:sldId r:id="slide0"/>' * 9 + "</p:sldIdLst>"
    )
    assert refusal(zipped(members), max_bytes=10_000).code == "too_large"


def test_an_archive_has_a_limit_on_its_parts(monkeypatch):
    monkeypatch.setattr(limits, "MAX_MEMBERS", 3)
    assert "4 parts" in refusal(docx("")).message


@pytest.mark.parametrize("name", NESTED)
def test_nesting_is_read_up_to_the_limit(name):
    assert document(NESTED[name](limits.MAX_DEPTH - 10), name).text == "x"
    for depth in (limits.MAX_DEPTH + 10, 20_000):
        assert "nested" in refusal(NESTED[name](depth), name).message


def test_html_may_nest_deeper():
    assert document("<div><font>" * 1000 + "x", "a.html").text == "x"
    for tag in ("<div>", "<span>"):
        assert refusal(tag * 200_000, "a.html").code == "too_large"


@pytest.mark.parametrize(
    "data",
    [
        ods(Data=f"<table:table-row>{CELL.format(ENDLESS)}</table:table-row>"),
        ods(Data=f'<table:table-row table:number-rows-repeated="999999999">{CELL.format("")}</table:table-row>'),
        docx('<w:tbl><w:tr><w:tc/><w:tc><w:tcPr><w:gridSpan w:val="999999999"/></w:tcPr></w:tc></w:tr></w:tbl>'),
    ],
    ids=["columns", "rows", "span"],
)
def test_cells_are_counted_before_they_are_made(data):
    assert "too many cells" in refusal(data).message


@pytest.mark.parametrize(
    ("name", "make"),
    [
        ("a.csv", lambda rows: "1,2\n" * rows),
        ("a.html", lambda rows: "<table>" + "<tr><td>1<td>2" * rows),
        ("a.xlsx", lambda rows: raw_xlsx("<row><c><v>1</v></c><c><v>2</v></c></row>" * rows)),
    ],
)
def test_cells_are_read_up_to_the_limit(name, make, monkeypatch):
    monkeypatch.setattr(limits, "MAX_CELLS", 100)
    assert document(make(50), name).text.count("| 1 | 2 |") == 50
    assert "too many cells" in refusal(make(51), name).message


def test_one_string_in_many_cells_is_bounded(monkeypatch):
    monkeypatch.setattr(limits, "MAX_CHARACTERS", 10_000)
    strings = {"xl/sharedStrings.xml": xml("sst", f"<si><t>{'x' * 1000}</t></si>")}
    assert "too many characters" in refusal(raw_xlsx('<row><c t="s"><v>0</v></c></row>' * 11, members=strings)).message


def test_a_sheet_longer_than_old_excel_allowed_is_whole():
    found = document(raw_xlsx("<row><c><v>7</v></c></row>" * 70_000))
    assert found.text == "Data\n\n" + "\n".join(["| 7 |"] * 70_000)


def test_nothing_outside_the_file_is_read(tmp_path):
    (secret := tmp_path / "secret.txt").write_text("secret")
    members = unzipped(docx(paragraph("&outside;")))
    declaration = f'<!DOCTYPE d [<!ENTITY outside SYSTEM "{secret.as_uri()}">]>'
    members["word/document.xml"] = declaration.encode() + members["word/document.xml"]
    assert refusal(zipped(members)).code == "unreadable"
    members = unzipped(docx('<w:altChunk r:id="aFChunk"/>')) | {"word/_rels/document.xml.rels": links(aFChunk=secret)}
    assert refusal(zipped(members)).code == "unreadable"
