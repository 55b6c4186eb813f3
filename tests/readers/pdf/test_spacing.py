from tests.readers.pdf.making import blocks, text
from tests.readers.pdf.test_locations import located, places


def spaced(words, step, size=20):
    return "".join(text(one, 72 + step * index, size=size) for index, one in enumerate(words) if one != " ")


def test_spaced_out_type_is_read_as_words():
    assert blocks(spaced("BASKS PEAKS", 19)) == ["BASKS PEAKS"]
    assert blocks(spaced("第一章 总则", 32)) == ["第一章 总则"]


def test_letters_that_have_real_spaces_or_stand_far_apart_stay_apart():
    assert blocks(text("a b c d e f")) == ["a b c d e f"]
    assert blocks(spaced("ABKSP", 30)) == ["A B K S P"]


def test_quotation_marks_that_are_drawn_late_go_back_to_their_places():
    def row(*runs):
        shown = " ".join(f"{-1000 * step} <{words.encode('utf-16-be').hex()}>" for step, words in runs)
        return f"BT /Chinese 10 Tf 72 722 Td [{shown}] TJ ET\n"

    document = located(row((0, "所称"), (1, "产品"), (1, "是指货物"), (-8, "「"), (2, "」")))
    assert document.text == "所称「产品」是指货物"
    assert places(document, "「产品」") == [("「产品」", 1, [92, 112, 132, 122])]
