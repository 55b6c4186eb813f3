import pytest

from splitter.document.blocks import joined, placed
from splitter.document.builder import Builder
from splitter.document.editing import remap
from splitter.document.locations import locations
from splitter.readers import read_string


def located(document, start=0, end=None):
    found = locations(document, start, len(document.text) if end is None else end)
    return [(document.text[place.pop("start") : place.pop("end")], *place.values()) for place in found]


def words(*boxes):
    builder = Builder("pdf")
    builder.paragraph(joined([placed(word, {"page": 1}, box) for word, box in zip("abcd", boxes, strict=False)], " "))
    return builder.build()


LINE = [(0.1, 0.1, 0.2, 0.15), (0.2, 0.1, 0.3, 0.15), (0.3, 0.1, 0.4, 0.15)]


def test_the_words_of_a_line_share_a_box_that_ends_with_the_stretch():
    document = words(*LINE, (0.1, 0.2, 0.2, 0.25))
    assert located(document) == [("a b c", 1, [0.1, 0.1, 0.4, 0.15]), ("d", 1, [0.1, 0.2, 0.2, 0.25])]
    assert located(document, 2, 3) == [("b", 1, [0.2, 0.1, 0.3, 0.15])]


def test_a_line_of_a_turned_page_shares_a_box_too():
    assert located(words((0.1, 0.5, 0.2, 0.6), (0.1, 0.4, 0.2, 0.5))) == [("a b", 1, [0.1, 0.4, 0.2, 0.6])]


def test_no_box_covers_a_word_that_was_removed():
    assert located(remap(words(*LINE), [(2, 3, "")])) == [("a", 1, list(LINE[0])), ("c", 1, list(LINE[2]))]


def test_words_with_no_origin_have_null_keys():
    document = remap(words(*LINE[:2]), [(1, 2, " ™ ")])
    assert located(document) == [("a", 1, list(LINE[0])), ("™", None, None), ("b", 1, list(LINE[1]))]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_lines_are_counted_from_one(line_end):
    text = line_end.join(["", "Hens", "", "lay", "eggs."])
    document = read_string(text, locations=True)
    assert [place["lines"] for place in locations(document, 0, len(text))] == [[2, 5]]
    assert located(document, text.index("ay"), text.index("ay") + 2) == [("ay", [4, 4])]


def test_rows_join_into_a_range_unless_one_between_them_is_left_out():
    builder = Builder("xlsx")
    builder.table([["a"], ["b"], ["c"]], origins=[{"sheet": "Plan", "range": f"C{n}:E{n}"} for n in (9, 10, 12)])
    assert located(builder.build()) == [("| a |\n| b |", "Plan", "C9:E10"), ("| c |", "Plan", "C12:E12")]


def test_a_range_that_rows_share_shrinks_to_those_of_the_stretch():
    builder = Builder("xlsx")
    builder.table([["a"], ["b"], ["c"], ["d"]], origins=[{"sheet": "Plan", "range": "C9:E12"}] * 4)
    document = builder.build()
    assert located(document, 6, 17) == [("| b |\n| c |", "Plan", "C10:E11")]
    assert located(document, 20, 21) == [("d", "Plan", "C12:E12")]
