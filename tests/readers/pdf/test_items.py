import pytest

from splitter.readers.pdf.items import follows
from tests.readers.pdf.making import blocks, lines

LONG = "the supplier shall deliver the goods to the place that the buyer has named"
BLANK = "＿" * 20


@pytest.mark.parametrize(
    ("earlier", "label"),
    [("(b)", "(c)"), ("(h)", "(i)"), ("(i)", "(ii)"), ("2.9", "2.10"), ("９．", "１０．"), ("（十）", "（十一）")],
)
def test_a_label_follows_only_its_forerunner(earlier, label):
    assert follows(f"{label} x", f"{earlier} x") and not follows(f"{earlier} x", f"{label} x")


@pytest.mark.parametrize("ending", ["", ", and", ", or"])
def test_the_next_item_starts_a_paragraph_after_a_full_line(ending):
    rows = [f"(a) {LONG}{ending}", f"(b) {LONG}."]
    assert blocks(lines(*rows)) == rows


@pytest.mark.parametrize(
    "rows",
    [
        [f"(a) {LONG} in paragraph", "(b) of this clause."],
        [f"4.1 {LONG} in 3.1 and", "4.2 of these terms."],
        [f"Either (a) {LONG}; or", "(b) it pays a fine."],
    ],
    ids=["reference", "two references", "enumeration"],
)
def test_a_wrapped_label_does_not(rows):
    assert blocks(lines(*rows)) == [" ".join(rows)]


def test_a_line_that_ends_in_a_blank_is_not_joined_to_the_next_item_or_row():
    rows = [f"１．房屋外观：{BLANK}", f"３．设备运行：{BLANK}", f"小修的时限：{BLANK}"]
    assert blocks(lines(*rows)) == [rows[0], f"{rows[1]}\n{rows[2]}"]


def test_a_blank_inside_a_sentence_is_wrapped_like_a_word():
    rows = ["房屋共用部位的小修和养护费用，以及更新费用，由＿＿＿", "承担。"]
    assert blocks(lines(*rows)) == ["".join(rows)]
