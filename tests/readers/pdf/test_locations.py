import pytest

from splitter.document.locations import locations
from splitter.readers import File, read
from tests.readers.pdf.making import HEIGHT, WIDTH, lines, pdf, text
from tests.readers.pdf.test_fields import field
from tests.readers.pdf.test_order import FIRST, SECOND

LONG = "The supplier shall deliver the goods to the place that the buyer has named"


def located(*pages, **options):
    data = pdf(*pages, **options)
    document = read(File(data, locations=True))
    plain = read(File(data))
    assert document.text == plain.text and not plain.origins
    return document


def places(document, words, size=(WIDTH, HEIGHT)):
    """The text, the page and the box in whole points of each of their locations."""
    start = document.text.index(words)
    return [
        (
            document.text[found["start"] : found["end"]],
            found["page"],
            [round(edge * extent) for edge, extent in zip(found["box"], size * 2, strict=True)],
        )
        for found in locations(document, start, start + len(words))
    ]


def test_a_word_has_a_box_and_the_words_of_a_line_share_one():
    document = located(lines("one two ten", "six", size=10))
    assert places(document, "two") == [("two", 1, [91, 112, 110, 122])]
    assert places(document, "two ten\nsix") == [("two ten", 1, [91, 112, 124, 122]), ("six", 1, [72, 126, 84, 136])]


def test_a_chinese_character_has_a_box():
    document = located(text("甲方应当按期交货。", size=10))
    assert places(document, "应当") == [("应当", 1, [92, 112, 112, 122])]


def test_chinese_that_is_spread_out_has_boxes_where_it_stands():
    document = located("".join(text(character, x=72 + 13 * at, size=10) for at, character in enumerate("合同的订立")))
    assert places(document, "订立") == [("订立", 1, [111, 112, 134, 122])]


def test_a_word_that_a_page_break_parts_is_on_both_pages():
    document = located(lines(f"{LONG} in the agree-"), lines("ment of sale."))
    assert [(words, page) for words, page, _ in places(document, "agreement")] == [("agree", 1), ("ment", 2)]


@pytest.mark.parametrize(
    ("rotation", "box"),
    [(0, [52, 102, 69, 112]), (90, [688, 52, 698, 69]), (180, [431, 688, 448, 698]), (270, [102, 431, 112, 448])],
)
def test_a_box_is_on_the_page_as_it_is_cropped_and_turned(rotation, box):
    document = located(text("one", size=10), page_keys=f"/CropBox[20 32 520 832]/Rotate {rotation}")
    assert places(document, "one", (800, 500) if rotation % 180 else (500, 800)) == [("one", 1, box)]


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_a_line_that_is_drawn_in_pieces_reads_the_same_however_the_page_is_turned(rotation):
    pieces = "".join(text(letter, x=72 + 10 * at, size=10) for at, letter in enumerate("甲方应当按时付款"))
    assert located(pieces, page_keys=f"/Rotate {rotation}").text == "甲方应当按时付款"


def test_the_boxes_of_a_crooked_line_follow_it():
    document = located(text(LONG, size=10, turn="1 -.05 .05 1"))
    [(_, _, (left, top, _, bottom))] = places(document, "named")
    assert top < 120 + 0.05 * (left - 72) < bottom


def test_columns_that_are_drawn_row_by_row_keep_their_boxes():
    page = "".join(text(FIRST[row], y=120 + 14 * row) + text(SECOND[row], x=290, y=120 + 14 * row) for row in range(3))
    found = places(located(page), f"{FIRST[2]} {SECOND[0]}")
    assert [(words, box[:2]) for words, _, box in found] == [(FIRST[2], [72, 139]), (SECOND[0], [290, 111])]


def test_a_value_has_the_box_of_its_field():
    document = located(text("Name:") + text("Town:", x=300), annotations=[field("a", "Acme Ltd", 110)])
    found = places(document, "Name: Acme Ltd Town:")
    assert [(words, box[0]) for words, _, box in found] == [("Name:", 72), ("Acme Ltd", 110), ("Town:", 300)]
