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
