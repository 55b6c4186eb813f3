import pytest

from tests.readers.pdf.making import blocks, lines, text

ROWS = [
    f"and the seller shall then deliver all of the goods in lot {letter} to the place that" for letter in "abcdeghknopq"
]
PROSE = " ".join(ROWS)
CHINESE = ["用人单位应当依法建立规章制度，保障劳动者享有劳动权利和"] * 6


def numbers(values, x=40, pitch=14, first=1):
    return "".join(text(str(value), x=x, y=120 + pitch * (value - first), size=9) for value in values)


@pytest.mark.parametrize(
    "page",
    [
        "".join(numbers([at]) + text(row, y=106 + 14 * at) for at, row in enumerate(ROWS, 1)),
        "".join(text(row, y=106 + 14 * at) + numbers([at], x=520) for at, row in enumerate(ROWS, 1)),
        numbers(range(201, 213), first=201) + lines(*ROWS),
        lines(*ROWS) + numbers([5, 10]),
        numbers(range(1, 29), pitch=24) + lines(*ROWS),
    ],
    ids=["left", "right", "drawn apart", "every fifth", "pleading paper"],
)
def test_line_numbers_are_dropped(page):
    assert blocks(page) == [PROSE]


def test_so_they_are_beside_chinese_and_on_a_page_with_no_running_text():
    pages = lines(*CHINESE) + numbers(range(1, 7)), lines("Signed", "Dated") + numbers([7, 8], first=7)
    assert "".join(blocks(*pages)) == "".join(CHINESE) + "Signed\nDated"


def test_the_numbers_of_paragraphs_stay():
    page = "".join(
        numbers([at], pitch=42) + lines(ROWS[at].capitalize(), "is named.", y=78 + 42 * at) for at in (1, 2, 3)
    )
    assert [word for word in " ".join(blocks(page)).split() if word.isdigit()] == ["1", "2", "3"]
