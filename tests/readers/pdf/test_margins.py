import pytest

from tests.readers.pdf.making import blocks, lines, text

BODIES = ["Apples are red.", "Pears are green.", "Plums are blue.", "Limes are sour."]


def pages(extra, count=4):
    return [text(body, y=300) + extra(number) for number, body in enumerate(BODIES[:count], 1)]


@pytest.mark.parametrize("count", [2, 4])
@pytest.mark.parametrize(
    "extra",
    [
        lambda n: text("Acme Limited, confidential", y=50, size=9),
        lambda n: lines("Acme Limited", "12 High Street", y=790, size=9, pitch=10),
        lambda n: text(f"Sales agreement, page {n + 40} of 90", y=800, size=9),
        lambda n: text(str(n + 310), x=290, y=730),
        lambda n: text(f"- {'i' * n if n < 4 else 'iv'} -", x=290, y=800),
        lambda n: text(f"第{n}页 共4页", x=260, y=800),
        lambda n: text(f"Notes on {BODIES[n - 1][:5]}", y=60) + text(str(n), x=500, y=60),
        lambda n: text("DRAFT", x=150, y=600, size=80, turn=".7 .7 -.7 .7"),
    ],
    ids=["header", "address", "footer", "number", "roman", "chinese", "chapter titles", "watermark"],
)
def test_running_lines_are_dropped(extra, count):
    assert blocks(*pages(extra, count)) == BODIES[:count]


def test_a_single_page_loses_its_number_but_not_its_year():
    assert blocks(text(BODIES[0], y=300) + text("1", y=800)) == BODIES[:1]
    assert blocks(text(BODIES[0], y=300) + text("2024", y=800)) == [BODIES[0], "2024"]


@pytest.mark.parametrize(
    ("wording", "style"),
    [
        ("Signed for the buyer", {"y": 500}),
        ("Article {}", {"y": 80}),
        ("Invoice 700{}", {"y": 80}),
        ("Quarterly results", {"y": 90, "size": 24}),
    ],
)
def test_body_text_that_recurs_is_kept(wording, style):
    found = blocks(*pages(lambda n: text(wording.format(n), **style)))
    assert [block for block in found if block not in BODIES] == [wording.format(n) for n in range(1, 5)]


def test_a_line_that_recurs_under_each_heading_is_kept():
    drawn = [text(body[:5], y=70, size=16) + text("Subject to clause 9.", y=100) + text(body, y=300) for body in BODIES]
    assert blocks(*drawn).count("Subject to clause 9.") == 4


def test_a_word_that_opens_a_few_pages_by_chance_is_kept():
    drawn = [text("Note" if n % 4 == 0 else f"Rule {'x' * n}", y=80) + text(BODIES[n % 4], y=300) for n in range(12)]
    assert blocks(*drawn).count("Note") == 3


def test_pages_with_one_line_each_are_not_emptied():
    assert blocks(*(text(f"This is page {n}.", y=60) for n in (1, 2, 3))) == [f"This is page {n}." for n in (1, 2, 3)]
