import csv
import io
import random

import pytest

from splitter import split_text
from splitter.readers import read_string
from tests.readers.samples import blocks, document, headers, refusal

ROWS = [["Item", "Price", "Note"], ["Tea; green", "1,50", 'Say "when"'], ["Milk", "0", "Keep\ncold | dry"]]
CLEAN = '| Item | Price | Note |\n| Tea; green | 1,50 | Say "when" |\n| Milk | 0 | Keep cold \\| dry |'


def written(rows, **dialect):
    buffer = io.StringIO()
    csv.writer(buffer, **dialect).writerows(rows)
    return buffer.getvalue()


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_any_separator_gives_the_same_table(separator, quoting):
    text = written(ROWS, delimiter=separator, quoting=quoting)
    assert document(text, "a.csv").text == document(f"sep={separator}\r\n{text}", "a.tsv").text == CLEAN


@pytest.mark.parametrize(
    "rows",
    [
        [[], ROWS[0], [], ROWS[1], ["", " ", ""], ROWS[2], []],
        [["", *row, "", ""] for row in ROWS],
        [[f" {cell} " for cell in row] for row in ROWS],
    ],
    ids=["empty rows", "empty columns", "padding"],
)
def test_blanks_change_nothing(rows):
    found = document(written(rows), "a.csv")
    assert (found.text, headers(found)) == (CLEAN, [["| Item | Price | Note |"]])


@pytest.mark.parametrize("above", [[["Prices, March"]], [["", "Prices, March", ""], []]])
@pytest.mark.parametrize("separator", ",;")
def test_a_title_stands_above_the_table(above, separator):
    assert blocks(written(above + ROWS, delimiter=separator), "a.csv") == ["Prices, March", CLEAN]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Exported,2024-01-31\na,b,c,d\n1,2,3,4", [["| a | b | c | d |"]]),
        (",FAQ\n,Question,Answer\n,Open?,Yes", [["| Question | Answer |"]]),
        (",Cost\nTea,3\nMilk,2", [["|  | Cost |"]]),
        (",a,b\nx,y,z\nw,1,2", [["|  | a | b |"]]),
        ("Area,Sales,\n,Q1,Q2\nNorth,1,2", [["| Area | Sales |  |", "|  | Q1 | Q2 |"]]),
        ("Item,Cost\nTea,3\n\nStaff\nName,Age\nLi,30", [["| Item | Cost |"], ["| Name | Age |"]]),
        ("a,b\nc,d\n\ne,f,g\nh,i,j", [["| a | b |"], ["| e | f | g |"]]),
        ("a,b,c\nd,e,f\n\n\ng,h\ni,j\nk,l", [["| a | b | c |"], ["| g | h |"]]),
        ("a,b,c\nd,e\n\n\ng,h,i\nj,k,l\n\n\nm,n\no,p,q\nr,s", [["| a | b | c |"]]),
        ("Item,Cost\nTea,3\n\nMilk,n/a\n\nRice,2", [["| Item | Cost |"]]),
    ],
)
def test_headers_are_found(text, expected):
    assert headers(document(text, "a.csv")) == expected


@pytest.mark.parametrize(
    ("text", "table"),
    [
        ("Name\nLi; Wang\nZhao\nSun", "| Name |\n| Li; Wang |\n| Zhao |\n| Sun |"),
        ("Name\nZhao\nLi; Wang", "| Name |\n| Zhao |\n| Li; Wang |"),
        ("1,5;2,5\n3,5;4,5", "| 1,5 | 2,5 |\n| 3,5 | 4,5 |"),
        ("a,b,c\n1,2\n3,4,5,6", "| a | b | c |\n| 1 | 2 |  |\n| 3 | 4 | 5 | 6 |"),
        ('a, b\n5" disk, "x, y"\n"Big" Bob,z', '| a | b |\n| 5" disk | x, y |\n| Big Bob | z |'),
        ('a\tb\n"Stop\t1\nGo\t2', '| a | b |\n| "Stop | 1 |\n| Go | 2 |'),
    ],
)
def test_loosely_written_files(text, table):
    assert document(text, "a.csv").text == table


def test_a_quote_that_would_swallow_rows_is_named():
    error = refusal('a,b\n1,"open\n2,x\n3,y', "a.csv")
    assert error.code == "unreadable"
    assert "line 2" in error.message


def test_a_long_cell_is_read():
    assert "x" * 200_000 in document(f"a,b\n1,{'x' * 200_000}", "a.csv").text


def test_no_cell_is_lost_or_moved_whatever_the_layout():
    chance = random.Random(7)
    for _ in range(300):
        names = iter(range(100))
        kinds = ["", "", "{}", "word{}", "a, b{}"]
        rows = [[chance.choice(kinds).format(next(names)) for _ in range(chance.randint(0, 5))] for _ in range(9)]
        text = document("sep=,\n" + written(rows), "a.csv").text
        assert text.replace("|", " ").split() == " ".join(cell for row in rows for cell in row).split()


def test_a_string_has_spaces_for_what_cannot_be_stored():
    assert read_string("a\0b,c\ud800d\n1,2", "csv").text == "| a b | c d |\n| 1 | 2 |"


@pytest.mark.parametrize("first", ["", "sep=;\n"])
def test_a_row_is_a_record_and_blank_ones_count(first):
    found = document(f'{first}Prices\n\n;item;note\n;tea;"green,\nloose"\n\n;rice\n', "a.csv", locations=True)
    ranges = ["A1:A1", "B3:C4", "B6:C6"]
    assert [origin.place for origin in found.origins] == [{"sheet": None, "range": cells} for cells in ranges]


@pytest.mark.parametrize("processors", [[], ["collapse_whitespace", "remove_urls"]])
def test_each_chunk_has_the_range_of_its_own_rows(processors):
    text = "".join(f"{number},a  b,http://c.example\n" for number in range(1, 200))
    for chunk in split_text(text, format="csv", locations=True, max_size=300, processors=processors).chunks:
        numbers = [line.split()[1] for line in chunk.text.splitlines()]
        assert [place["range"] for place in chunk.locations] == [f"A{numbers[0]}:C{numbers[-1]}"]
