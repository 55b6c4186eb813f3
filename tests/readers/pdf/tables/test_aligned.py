import pytest

from tests.readers.pdf.making import blocks, document, lines, table, text
from tests.readers.pdf.tables.sketching import header, printed, sketch

PROSE = [
    "The orchard lies on a slope that faces",
    "south, and its oldest trees were planted",
    "long before the road to the mill was built",
    "by the people who farm in the valley.",
]
SOLD = """
    Fruit    Sold  Kept
    Apples    120    21
    Pears      95     8
"""
SOLD_ROWS = printed("Fruit;Sold;Kept", "Apples;120;21", "Pears;95;8")


def test_a_header_and_one_row_are_a_table():
    page = sketch("""
        Year       2021   2022   2023
        Crates      310    295    402
    """)
    assert blocks(page) == [printed("Year;2021;2022;2023", "Crates;310;295;402")]


def test_a_caption_and_notes_stay_outside():
    page = sketch("""
        Table 2.  Fruit that was sold
        --------------------------------
        Fruit           Sold        Kept
        --------------------------------
        Apples           120          21
        Pears             95           8
        --------------------------------
        a  Counted at the gate of the farm.
        Source: the weigh house.
    """)
    caption, found, *notes = blocks(page)
    assert (caption, found) == ("Table 2. Fruit that was sold", SOLD_ROWS)
    assert " ".join(notes).replace("\n", " ") == "a Counted at the gate of the farm. Source: the weigh house."


def test_titles_wrap_and_span_columns():
    read = document(
        sketch("""
            -------------------------------------------------------
                                 Spring               Autumn
                           ------------------   -------------------
                           Crates     Share     Crates      Share
            Orchard        picked     sold      picked      sold
            -------------------------------------------------------
            North           1,200      45.1      3,410       61.0
            South             950      38.9      2,875       57.4
            -------------------------------------------------------
        """)
    )
    titles = "Orchard;Spring;;Autumn;", ";Crates picked;Share sold;Crates picked;Share sold"
    assert read.text == printed(*titles, "North;1,200;45.1;3,410;61.0", "South;950;38.9;2,875;57.4")
    assert header(read) == printed(*titles)


def test_labels_wrap_and_titles_stand_over_groups_of_rows():
    page = sketch("""
        -------------------------------------------
        Item                        2022       2023
        -------------------------------------------
        Costs of the orchard
          Wages                      410        455
          Rent of the yard and
            the sheds                 35         36
          Fuel for the press          12         14
            and the trailer

        Kinds of sales abroad
          Juice                      220        231
          Fruit                      (18)        --
                                   Per cent of all
        Juice                       51.2       49.8
        -------------------------------------------
    """)
    assert blocks(page) == [
        printed(
            "Item;2022;2023",
            "Costs of the orchard;;",
            "Wages;410;455",
            "Rent of the yard and the sheds;35;36",
            "Fuel for the press and the trailer;12;14",
            "Kinds of sales abroad;;",
            "Juice;220;231",
            "Fruit;(18);--",
            ";Per cent of all;",
            "Juice;51.2;49.8",
        )
    ]


def test_currency_signs_and_leaders_stay_with_their_cells():
    page = sketch("""
                                     2022         2023
        Cash ..................   $   410      $   455
        Stock .................        35           36
        Total .................   $   445      $   491
    """)
    dots = "." * 17
    rows = f"Cash .{dots};$ 410;$ 455", f"Stock {dots};35;36", f"Total {dots};$ 445;$ 491"
    assert blocks(page) == [printed(";2022;2023", *rows)]


def test_ranges_and_errors_under_figures_start_rows():
    page = sketch("""
        Group       Rate   Interval       Mean
        Young       12.1   (10.2-14.0)    3.41
                                         (0.22)
        Old         30.5   (28.8-33.1)    5.07
                                         (0.31)
    """)
    rows = "Young;12.1;(10.2-14.0);3.41", ";;;(0.22)", "Old;30.5;(28.8-33.1);5.07", ";;;(0.31)"
    assert blocks(page) == [printed("Group;Rate;Interval;Mean", *rows)]


def test_titles_on_the_left_belong_to_figures_on_the_right():
    page = sketch("""
        Fruit     Sold        Kept
        Apples          120          21
        Pears            95           8
    """)
    assert blocks(page) == [SOLD_ROWS]


def test_rows_of_text_between_rules_keep_their_wrapped_cells():
    page = sketch("""
        ------------------------------------------------------------
        Term        Meaning
        ------------------------------------------------------------
        Crate       A box of slats that holds twenty kilos of fruit.
                    It is lent to the buyer, who brings it back clean
                    within a month, or else pays for a new one at the
                    price of the day.
        ------------------------------------------------------------
        Press       The machine in the yard.
        ------------------------------------------------------------
        Weigh       The shed at the gate.
        House       Trucks stop there.
        ------------------------------------------------------------
    """)
    (found,) = blocks(page)
    assert [row.split(" | ")[0] for row in found.split("\n")] == ["| Term", "| Crate", "| Press", "| Weigh House"]
    assert "price of the day. |\n| Press" in found


def test_rows_of_text_with_no_rules_are_told_by_their_wording():
    page = sketch(
        """
        Tool      Use                        Kept in
        Ladder    Reaches the crowns of      The barn
                  the oldest trees
        Knife     Cuts grafts                The house
        Net       Keeps birds off the        The shed by
                  cherries                   the gate
        """,
        bold=[0],
    )
    rows = "Ladder;Reaches the crowns of the oldest trees;The barn", "Knife;Cuts grafts;The house"
    assert blocks(page) == [printed("Tool;Use;Kept in", *rows, "Net;Keeps birds off the cherries;The shed by the gate")]


def test_typed_dashes_are_rules():
    page = sketch(SOLD.replace("Kept\n", "Kept\n    ======   ====  ====\n"))
    assert blocks(page) == [SOLD_ROWS]


def test_a_table_in_one_column_takes_nothing_from_the_other():
    page = lines(*PROSE, pitch=12, y=129, size=10) + sketch(SOLD, x=330)
    assert blocks(page) == [" ".join(PROSE), SOLD_ROWS]


OTHER = SOLD.replace("Fruit ", "Nuts  ").replace("Apples", "Hazel ").replace("Pears", "Pecan")
OTHER_ROWS = printed("Nuts;Sold;Kept", "Hazel;120;21", "Pecan;95;8")


def test_tables_side_by_side_that_are_drawn_one_after_the_other_are_two():
    assert blocks(sketch(SOLD) + sketch(OTHER, x=250)) == [SOLD_ROWS, OTHER_ROWS]


def test_tables_side_by_side_with_rules_of_their_own_are_two():
    page = sketch("""
        -------------------     -------------------
        Fruit    Sold  Kept     Nuts     Sold  Kept
        -------------------     -------------------
        Apples    120    21     Hazel     120    21
        Pears      95     8     Pecan      95     8
    """)
    assert blocks(page) == [SOLD_ROWS, OTHER_ROWS]


def test_a_sentence_parts_two_tables():
    sentence = "The nuts did just as well that year."
    assert blocks(sketch(f"{SOLD}    {sentence}{OTHER}")) == [SOLD_ROWS, sentence, OTHER_ROWS]


def test_a_table_may_be_turned_on_its_page():
    assert blocks(f"q 0 1 -1 0 842 0 cm {sketch(SOLD, y=400)} Q") == [SOLD_ROWS]


def test_cells_that_only_the_spacing_of_letters_parts_are_not_one_word():
    marks = "".join(f"q 33 Tc {text(pair, 150, y, size=10)} Q" for pair, y in [("12", 141), ("34", 153)])
    page = sketch("Fruit         Sold   Kept\nApples\nPears") + marks
    assert blocks(page) == [printed("Fruit;Sold;Kept", "Apples;1;2", "Pears;3;4")]


def test_a_chinese_table_needs_no_rules():
    rows = [
        ["项目", "本期金额", "上期金额"],
        ["营业收入", "4,755.11", "5,699.63"],
        ["营业成本", "3,120.40", "2,980.15"],
    ]
    assert blocks(table(rows, ruled=False)) == [printed(*rows)]


def test_shaded_cells_part_rows_as_rules_do():
    terms = [("Term", "Meaning"), ("Crate", "A box of slats."), ("Press", "The machine."), ("Cask", "A barrel.")]
    page = ""
    for number, (term, meaning) in enumerate(terms):
        top = 120 + 30 * number
        page += "".join(f"q 0.9 g {x} {842 - top - 30} 150 30 re f Q " for x in (72, 222))
        page += text(term, 76, top + 12, size=10) + lines(meaning, "Ask Us", x=226, y=top + 12, pitch=12, size=10)
    assert blocks(page) == [printed(*([term, f"{meaning} Ask Us"] for term, meaning in terms))]


def test_figures_that_nearly_touch_are_cells_but_thousands_are_not():
    page = lines("Apples", "Pears", "Plums", size=10) + lines("12.5 10.1", "11.0 17.3", "14.2 19.9", x=150, size=10)
    page += lines("15 455", "35 190", "21 004", x=250, size=10)
    assert blocks(page) == [printed("Apples;12.5;10.1;15 455", "Pears;11.0;17.3;35 190", "Plums;14.2;19.9;21 004")]


LOOKALIKES = {
    "clauses": """
        9.6     Remedy.     This is the only remedy that either party has for a claim.
        10.     Secrets
        10.1    Use.        Neither party may use what the other has told it in trust.
        10.2    Return.     Each party gives back all papers when the agreement ends.
    """,
    "contents": """
        1.   Meaning of words        3
        2.   Start of the work       4
        3.   Duties                  4
        4.   Pay                     7
    """,
    "index": """
        Apples . . . . . . . . 12      Nets . . . . . . . . . 3
        Barns  . . . . . . . .  4      Pears  . . . . . . .  18
        Crates . . . . . . . .  9      Presses  . . . . . .   7
    """,
    "signatures": """
        Orchard Ltd              Juice Inc
        By: /s/ A. Grower        By: /s/ B. Buyer
        A. Grower                B. Buyer
        Director                 President
    """,
    "form": """
        To:        The buyer
        From:      The grower
        Subject:   Late crates
        Copy:      The carrier
    """,
    "slide": """
        Pick early                    Store cool                    Sell late
        We pick before the frost      The barn stays just above     Prices rise in the spring
        comes, while the fruit is     freezing all winter, and      when other growers have
        still firm on the tree.       the air is kept moist.        nothing left to offer.
    """,
    "chart": """
        30      28
        20      17      19
        10      11      12      14
         0    2021    2022    2023
    """,
    "legend": """
        July 2020         October 2020       January 2021
        Will sell         Will store         Does not know
    """,
}


@pytest.mark.parametrize("kind", LOOKALIKES)
def test_what_only_lines_up_is_no_table(kind):
    read = document(sketch(LOOKALIKES[kind]))
    assert not read.tables and sorted(read.text.split()) == sorted(LOOKALIKES[kind].split())


def test_a_heading_or_a_line_of_text_parts_tables_whose_columns_differ():
    first = sketch(
        """
        Part    What it is for
        Press   Squeezes the juice out of the pulp that the mill has made
        Vat     Holds the juice until it has settled and can be drawn off
        """,
        bold=[0],
    )
    second = sketch(
        """
        Fault that stops the work for the day     Cure
        The belt of the mill slips or breaks      Tighten it
        The cloth in the press has a tear         Mend it
        """,
        y=192,
        bold=[0],
    )
    for between in (text("Faults", y=180, size=14), text(" ".join(PROSE[:2]), y=180, size=10)):
        assert [block[:7] for block in blocks(first + between + second)[::2]] == ["| Part ", "| Fault"]


def test_a_list_under_a_table_is_no_part_of_it():
    below = sketch("We sell:\n1.       Jam\n2.       Juice", y=162)
    assert blocks(sketch(SOLD) + below)[0] == SOLD_ROWS
