import pytest

from tests.readers.pdf.making import blocks, lines, text
from tests.readers.pdf.test_order import FIRST, SECOND

ARTICLES = {"第一条": "为了保护劳动者，制定本法。", "第二条": "本法适用于企业。", "第三条": "本法自公布之日起施行。"}
CLAUSES = {"Article 1": "The buyer pays.", "Article 2": "The seller delivers.", "Article 3": "Both sign."}


@pytest.mark.parametrize("provisions", [ARTICLES, CLAUSES])
@pytest.mark.parametrize("drawn", ["labels last", "labels first", "each after its text"])
def test_labels_stand_before_their_text_whenever_they_were_drawn(provisions, drawn):
    labels = [text(label, y=120 + 24 * row) for row, label in enumerate(provisions)]
    bodies = [text(body, x=124, y=120 + 24 * row) for row, body in enumerate(provisions.values())]
    order = {
        "labels last": bodies + labels,
        "labels first": labels + bodies,
        "each after its text": map(str.__add__, bodies, labels),
    }
    assert blocks("".join(order[drawn])) == [f"{label} {body}" for label, body in provisions.items()]


def test_a_link_that_is_drawn_late_fills_its_hole():
    page = (
        text("根据", size=10) + text("，制定本法。", x=112, size=10) + text("完。", y=200) + text("宪法", x=92, size=10)
    )
    assert blocks(page) == ["根据宪法，制定本法。", "完。"]


def test_the_number_of_an_equation_does_not_label_the_next_column():
    page = text("(1)", x=250, y=134) + text(FIRST[1]) + text("a + b", x=120, y=134) + lines(*SECOND, x=280)
    assert blocks(page)[-1].endswith(" ".join(SECOND))
