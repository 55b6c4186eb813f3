import pytest

import splitter
from tests.readers.pdf.making import document, page_texts, pdf
from tests.readers.pdf.tables.sketching import header, printed, sketch

HEADER = ["Service", "Terms", "Fee"]
STORAGE = ["Storage", "Dry goods only.", "40"]
PACKING = ["Packing", "Boxes are included.", "30"]


def part(*rows, y=120, bold=()):
    """A cell wraps at each line break."""
    rule = f"+{'-' * 11}+{'-' * 24}+{'-' * 7}+\n"
    drawing = rule
    for row in rows:
        cells = [cell.split("\n") for cell in row]
        for number in range(max(map(len, cells))):
            drawing += "| {:10}| {:23}| {:6}|\n".format(*("".join(cell[number : number + 1]) for cell in cells))
        drawing += rule
    return sketch(drawing, y=y, bold=bold)


@pytest.mark.parametrize("repeated", [[], [HEADER]], ids=["bare", "header repeated"])
def test_a_table_runs_over_a_page_break(repeated):
    read = document(part(HEADER, STORAGE, y=700), part(*repeated, PACKING, STORAGE))
    assert read.text == printed(HEADER, STORAGE, PACKING, STORAGE) and len(read.tables) == 1
    assert page_texts(read) == [printed(HEADER, STORAGE), printed(PACKING, STORAGE)]


@pytest.mark.parametrize("repeated", [[], [HEADER]], ids=["bare", "header repeated"])
@pytest.mark.parametrize(
    ("start", "rest", "whole"),
    [
        (["Waste", "Free unless it is", "15"], ["", "soaked in oil.", ""], "Waste;Free unless it is soaked in oil.;15"),
        (
            ["Waste", "Free if\nit is dry.", "15"],
            ["", "Oil is extra.", ""],
            "Waste;Free if it is dry. Oil is extra.;15",
        ),
        (["Waste and", "Free unless", "15"], ["scrap", "it is wet.", ""], "Waste and scrap;Free unless it is wet.;15"),
    ],
    ids=["in a sentence", "between sentences", "in two cells"],
)
def test_a_row_runs_over_a_page_break(repeated, start, rest, whole):
    read = document(part(HEADER, STORAGE, start, y=700), part(*repeated, rest, PACKING))
    assert read.text == printed(HEADER, STORAGE, whole, PACKING)
    assert page_texts(read)[1].startswith(next(filter(None, rest)))


def test_a_chinese_row_runs_over_a_page_break():
    start, rest = ["Waste", "承运人应当免费运走所有旧", "15"], ["", "托盘。", ""]
    pages = part(HEADER, start, y=700), part(rest, PACKING)
    assert "| Waste | 承运人应当免费运走所有旧托盘。 |" in document(*pages).text


def test_a_row_runs_over_three_pages_and_each_word_keeps_its_page(tmp_path):
    pages = (
        part(HEADER, ["Waste", "Free unless", "15"], y=700),
        part(["", "it is wet or", ""]),
        part(["", "oily.", ""], y=200),
    )
    (tmp_path / "a.pdf").write_bytes(pdf(*pages))
    result = splitter.split_file(tmp_path / "a.pdf", locations=True)
    assert result.text == printed(HEADER, "Waste;Free unless it is wet or oily.;15")
    (chunk,) = result.chunks
    found = {result.text[place["start"] : place["end"]].strip(): place["page"] for place in chunk.locations}
    assert (found["it is wet or"], found["oily."], found["15"]) == (2, 3, 1)


@pytest.mark.parametrize("row", [["", "Wet goods too.", "55"], ["", "Wet goods too.", "ask"]])
def test_a_row_under_a_cell_that_is_merged_downward_stays_a_row(row):
    assert document(part(HEADER, STORAGE, y=700), part(row, PACKING)).text == printed(HEADER, STORAGE, row, PACKING)


def test_a_table_with_a_header_of_its_own_is_another():
    other = ["Carrier", "Route", "Days"]
    read = document(part(HEADER, STORAGE, y=700, bold=[1]), part(other, PACKING, bold=[1]))
    assert read.text == f"{printed(HEADER, STORAGE)}\n\n{printed(other, PACKING)}"


@pytest.mark.parametrize("ruled", [True, False])
def test_a_header_that_tops_every_page_is_not_dropped_as_a_running_one(ruled):
    names = [["Ash", "Beech"], ["Cedar", "Elm"], ["Fir", "Hazel"], ["Larch", "Oak"]]
    rows = [[[name, f"{name} logs", str(10 * len(name))] for name in page] for page in names]
    pages = [part(HEADER, *page, y=40) for page in rows]
    if not ruled:
        pages = ["".join(line for line in page.splitlines(True) if line.startswith("BT")) for page in pages]
    read = document(*pages)
    assert read.text == printed(HEADER, *(row for page in rows for row in page)) and header(read) == printed(HEADER)


def test_a_header_of_two_rows_is_left_out_where_it_is_repeated():
    top = """
        +--------+-------------+
        | Fruit  |  Crates     |
        |        +------+------+
        |        | Sold | Kept |
        +--------+------+------+
        | {:7}|  120 |   21 |
        +--------+------+------+
    """
    read = document(sketch(top.format("Apples"), y=700), sketch(top.format("Pears")))
    assert read.text == printed("Fruit;Crates;", ";Sold;Kept", "Apples;120;21", "Pears;120;21")
    assert header(read) == printed("Fruit;Crates;", ";Sold;Kept")
