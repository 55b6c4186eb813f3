import pytest

from tests.readers.pdf.making import blocks, document, lines, page_texts, rule, table, text

HEADER = ["Item", "Count", "Price"]
ROWS = [
    ["Nails — “long”", "30", "4.50"],
    ["Screws", "12", "–2.00"],
    ["Bolts | nuts", "7", "9.25"],
    ["Pins", "5", "0.10"],
]


def printed(*rows):
    return "\n".join("| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |" for row in rows)


@pytest.mark.parametrize("ruled", [True, False])
def test_a_table_stands_in_its_place_with_its_header(ruled):
    read = document(text("After it.", y=300) + table([HEADER, *ROWS], y=150, ruled=ruled) + text("Before it."))
    assert read.text == f"Before it.\n\n{printed(HEADER, *ROWS)}\n\nAfter it."
    (found,) = read.tables
    assert read.text[found.start : found.body].strip() == printed(HEADER)


def test_a_merged_cell_appears_once():
    rows = [HEADER, ["Sold out until the spring of next year", None, "0"], ROWS[1]]
    assert blocks(table(rows)) == [printed(HEADER, [rows[1][0], "", "0"], ROWS[1])]


def test_a_wrapped_cell_is_one_cell_with_no_space_in_chinese():
    grid = "".join(rule(72, y, 332, y) for y in (120, 140, 180)) + "".join(rule(x, 120, x, 180) for x in (72, 202, 332))
    cells = text("Term", 76, 134) + text("Meaning", 206, 134)
    cells += lines("Net profit of", "the parent", x=76, y=154) + lines("归属于母公司", "的净利润", x=206, y=154)
    assert blocks(grid + cells) == [printed(["Term", "Meaning"], ["Net profit of the parent", "归属于母公司的净利润"])]


def test_rows_with_no_rule_between_them_stay_rows():
    frame = "".join(rule(72, y, 462, y) for y in (120, 140, 220)) + "".join(
        rule(x, 120, x, 220) for x in (72, 202, 332, 462)
    )
    assert blocks(frame + table([HEADER, *ROWS], ruled=False)) == [printed(HEADER, *ROWS)]


@pytest.mark.parametrize("repeated", [[], [HEADER]], ids=["bare", "header repeated"])
def test_a_table_runs_over_a_page_break(repeated):
    read = document(table([HEADER, *ROWS[:2]], y=700), table(repeated + ROWS[2:]))
    assert read.text == printed(HEADER, *ROWS) and len(read.tables) == 1
    assert page_texts(read) == [printed(HEADER, *ROWS[:2]), printed(*ROWS[2:])]


def test_clauses_with_hanging_numbers_are_not_a_table():
    clauses = [
        (f"1.{n}", f"The {party} shall sign.") for n, party in enumerate(["buyer", "seller", "agent", "bank"], 1)
    ]
    assert blocks(table(clauses, width=50, ruled=False)) == [" ".join(clause) for clause in clauses]


def test_a_framed_notice_is_not_a_table():
    assert blocks(table([["Keep this dry."], ["Keep this cool."]], width=200)) == ["Keep this dry.", "Keep this cool."]


def test_a_boxed_running_header_is_dropped():
    bodies = ["Apples are red.", "Pears are green.", "Plums are blue."]
    assert blocks(*(table([["Acme", "Manual", "Issue B"]], y=30) + text(body, y=300) for body in bodies)) == bodies


def test_a_figure_that_is_wrapped_does_not_part_its_row():
    grid = "".join(rule(72, y, 332, y) for y in (120, 140, 180)) + "".join(rule(x, 120, x, 180) for x in (72, 202, 332))
    cells = text("Item", 76, 134) + text("Amount", 206, 134)
    cells += lines("Net", "profit", x=76, y=154) + lines("4,755,785.1", "1", x=206, y=154)
    assert blocks(grid + cells) == [printed(["Item", "Amount"], ["Net profit", "4,755,785.1 1"])]


def test_a_footnote_mark_does_not_become_a_digit_of_its_cell():
    price = text("4.50", 336, 154, size=10)
    marked = table([HEADER, *ROWS]).replace(price, price + text("2", x=355.6, y=150, size=7))
    assert blocks(marked) == [printed(HEADER, [*ROWS[0][:2], "4.50²"], *ROWS[1:])]
