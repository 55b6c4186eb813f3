import pytest

from tests.readers.pdf.making import blocks, lines, text

FIRST = [
    "The buyer shall pay for the goods in",
    "thirty days from the day on which the",
    "seller sends them, and it shall pay in",
]
SECOND = [
    "the currency that the order names for",
    "them, into the account that the seller",
    "has named in writing for that purpose.",
]
BODY = " ".join(FIRST + SECOND)
TITLE = text("Terms of payment for all the goods that we sell", y=90, size=20)


@pytest.mark.parametrize(
    "page",
    [
        TITLE + lines(*FIRST) + lines(*SECOND, x=310),
        lines(*SECOND, x=310) + lines(*FIRST) + TITLE,
        TITLE
        + "".join(text(FIRST[row], y=120 + 14 * row) + text(SECOND[row], x=290, y=120 + 14 * row) for row in range(3)),
    ],
    ids=["in order", "backwards", "row by row"],
)
def test_columns_are_read_down_however_they_were_drawn(page):
    assert blocks(page) == ["Terms of payment for all the goods that we sell", BODY]


def test_a_label_stays_with_its_value():
    assert blocks(text("Total due") + text("120.00", x=450)) == ["Total due 120.00"]


def test_a_stamp_in_the_margin_does_not_interrupt_the_text():
    page = lines(*FIRST) + text("Received 3 May", x=30, y=200, turn="0 1 -1 0") + lines(*SECOND, y=162)
    assert blocks(page) == [BODY, "Received 3 May"]


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_a_rotated_page_reads_like_an_upright_one(rotation):
    assert blocks(lines(*FIRST, *SECOND), page_keys=f"/Rotate {rotation}") == [BODY]


def test_vertical_chinese_is_read_from_the_right():
    columns = ["用人单位应当依法建立规章制度，保障", "劳动者享有劳动权利。"]
    page = "".join(text(column, x=400 - 18 * at, size=12, font="Vertical") for at, column in enumerate(columns))
    assert blocks(page) == ["".join(columns)]


def test_what_is_cropped_away_is_not_read():
    assert blocks(text("Kept on the page.") + text("Printer's marks", y=800), page_keys="/CropBox[0 200 595 842]") == [
        "Kept on the page."
    ]


def test_footnotes_do_not_part_two_columns():
    note = "1 These terms were agreed on in the spring."
    assert blocks(lines(*FIRST, y=500) + text(note, y=560, size=8) + lines(*SECOND, x=310, y=500)) == [BODY, note]


def test_a_column_that_opens_in_mid_sentence_waits_for_all_of_the_one_before():
    page = text("Terms.", y=134) + lines(*SECOND, x=310) + lines(*FIRST, y=400)
    assert blocks(page) == ["Terms.", BODY]


def test_a_caption_that_is_over_both_columns_comes_before_them():
    caption = "Figure 1. The barn."
    assert blocks(lines(*FIRST, y=400) + text(caption, x=310, y=380, size=8) + lines(*SECOND, x=310, y=400)) == [
        caption,
        BODY,
    ]


def test_a_number_at_the_foot_comes_last_though_it_is_drawn_first():
    assert blocks(text("77", x=520, y=800) + lines(*FIRST, *SECOND)) == [BODY, "77"]


def test_a_caption_that_text_flows_around_comes_after_that_text():
    page = text("The barn.", x=300, y=150, size=8) + text(" ".join(FIRST[:2])) + lines(FIRST[2], *SECOND, y=134)
    assert blocks(page)[-1] == "The barn."


def test_the_sideways_labels_of_a_chart_stay_with_it():
    page = text(FIRST[0]) + text("Tonnes", x=90, y=250, turn="0 1 -1 0") + text(SECOND[2], y=300)
    assert blocks(page) == [FIRST[0], "Tonnes", SECOND[2]]
