import pytest

from tests.readers.pdf.making import blocks, document, lines, rule, table, text
from tests.readers.pdf.tables.sketching import header, printed, sketch

HEADER = ["Item", "Count", "Price"]
ROWS = [
    ["Nails — “long”", "30", "4.50"],
    ["Screws", "12", "–2.00"],
    ["Bolts | nuts", "7", "9.25"],
    ["Pins", "5", "0.10"],
]


@pytest.mark.parametrize("ruled", [True, False])
def test_a_table_stands_in_its_place_with_its_header(ruled):
    read = document(text("After it.", y=300) + table([HEADER, *ROWS], y=150, ruled=ruled) + text("Before it."))
    assert read.text == f"Before it.\n\n{printed(HEADER, *ROWS)}\n\nAfter it."
    assert header(read) == printed(HEADER)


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


FRUIT = printed("Fruit;Sold;Kept", "Apples;120;21", "Pears;95;8", "Plums;60;14")
PARTLY_RULED = {
    "columns only in the header": """
        +--------+------+------+
        | Fruit  | Sold | Kept |
        +--------+------+------+
        | Apples    120     21 |
        +----------------------+
        | Pears      95      8 |
        +----------------------+
        | Plums      60     14 |
        +----------------------+
    """,
    "one rule for two columns": """
        +--------+-------------+
        | Fruit  | Sold   Kept |
        +--------+-------------+
        | Apples |  120     21 |
        | Pears  |   95      8 |
        | Plums  |   60     14 |
        +--------+-------------+
    """,
    "no rules between the labels": """
        +--------+------+------+
        | Fruit  | Sold | Kept |
        |        +------+------+
        | Apples |  120 |   21 |
        |        +------+------+
        | Pears  |   95 |    8 |
        |        +------+------+
        | Plums  |   60 |   14 |
        +--------+------+------+
    """,
    "a box with no rules down it": """
        +----------------------+
        | Fruit    Sold   Kept |
        +----------------------+
        | Apples    120     21 |
        | Pears      95      8 |
        | Plums      60     14 |
        +----------------------+
    """,
    "a box around the header alone": """
        +--------+------+------+
        | Fruit  | Sold | Kept |
        +--------+------+------+
          Apples    120     21
          Pears      95      8
          Plums      60     14
    """,
}


@pytest.mark.parametrize("kind", PARTLY_RULED)
def test_rules_that_are_left_out_are_supplied(kind):
    assert blocks(sketch(PARTLY_RULED[kind])) == [FRUIT]


def test_a_grid_around_a_header_of_two_rows_does_not_part_it_from_its_body():
    page = sketch("""
        +--------+-------------+
        |        |   Crates    |
        | Fruit  +------+------+
        |        | Sold | Kept |
        +--------+------+------+
          Apples    120     21
          Pears      95      8
    """)
    assert blocks(page) == [printed("Fruit;Crates;", ";Sold;Kept", "Apples;120;21", "Pears;95;8")]


def test_a_table_that_is_still_to_be_filled_in_is_one():
    rows = [["", "Sold"], ["Apples", ""], ["Pears", ""], ["Plums", ""]]
    assert blocks(table(rows)) == [printed(*rows)]


def test_a_caption_and_a_note_inside_the_frame_are_no_rows():
    page = sketch("""
        +----------------------+
        | Table 4. The harvest |
        +--------+------+------+
        | Fruit  | Sold | Kept |
        +--------+------+------+
        | Apples |  120 |   21 |
        | Pears  |   95 |    8 |
        | Plums  |   60 |   14 |
        +--------+------+------+
        | Source: the barn.    |
        +----------------------+
    """)
    assert blocks(page) == ["Table 4. The harvest", FRUIT, "Source: the barn."]


def test_grids_side_by_side_are_two_tables_even_if_drawn_row_by_row():
    page = sketch("""
        +--------+------+    +-------+------+
        | Fruit  | Sold |    | Nuts  | Kept |
        +--------+------+    +-------+------+
        | Apples |  120 |    | Hazel |   21 |
        +--------+------+    +-------+------+
    """)
    assert blocks(page) == [printed("Fruit;Sold", "Apples;120"), printed("Nuts;Kept", "Hazel;21")]


def test_rules_may_be_thin_rectangles_of_one_path():
    bars = [f"72 {842 - y} 260 0.5 re" for y in (120, 140, 160)] + [f"{x} 682 0.5 40 re" for x in (72, 202, 332)]
    cells = table([["Term", "Meaning"], ["Crate", "A box"]], ruled=False)
    assert blocks(f"{' '.join(bars)} f\n{cells}") == [printed("Term;Meaning", "Crate;A box")]


def test_a_drawing_of_countless_boxes_is_not_searched_for_grids():
    boxes = "".join(f"{n % 150 * 3} {n // 150 * 3} 5 5 re S\n" for n in range(21_000))
    assert blocks(boxes + text("A plan of the orchard.")) == ["A plan of the orchard."]
