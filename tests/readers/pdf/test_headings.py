import pytest

from tests.readers.pdf.making import document, lines, text

BODY = "This sentence is the body of its section, and is set in the usual type."


def page(*headings):
    """Each of (title, size, bold), with a sentence under it."""
    return "".join(
        text(title, y=150 + 70 * at, size=size, bold=bold) + text(BODY, y=180 + 70 * at)
        for at, (title, size, bold) in enumerate(headings)
    )


def outline_of(*pages, **options):
    read = document(*pages, **options)
    assert all(read.text[heading.start : heading.end] == heading.title for heading in read.headings)
    return [(heading.level, heading.title) for heading in read.headings]


def test_size_weight_and_numbering_give_the_levels():
    found = outline_of(
        page(("Handbook", 20, False), ("1 Pay", 11, True), ("1.1 Dates", 11, True), ("2 Leave", 11, True))
    )
    assert found == [(1, "Handbook"), (2, "1 Pay"), (3, "1.1 Dates"), (2, "2 Leave")]


def test_bookmarks_name_headings_in_plain_type_with_or_without_their_numbers():
    pages = page(("PART I", 11, False), ("1. Scope", 11, False)), page(("2. Price", 11, False))
    outline = [("Part I", 1, [("Scope", 1, []), ("2. Price", 2, []), ("Not on the page", 2, [])])]
    assert outline_of(*pages, outline=outline) == [(1, "PART I"), (2, "1. Scope"), (2, "2. Price")]


def test_a_heading_may_wrap():
    title = ["The duties of the seller and of those", "who act for it"]
    drawn = lines(*title, size=18, pitch=22) + lines(BODY, BODY, y=200)
    assert outline_of(drawn) == outline_of(drawn, outline=[(" ".join(title), 1, [])]) == [(1, " ".join(title))]


def test_large_sentences_and_captions_are_not_headings():
    assert outline_of(page(("所有董事均已出席了会议。", 16, False), ("Table 1 Prices", 11, True))) == []


def test_a_statute_has_chapters_in_the_type_of_its_body():
    assert outline_of(text("第一章 总则", x=260) + text("第一条 为了保护劳动者，制定本法。", y=140)) == [
        (1, "第一章 总则")
    ]


def test_the_date_on_a_cover_is_not_over_the_whole_document():
    cover = text("Annual report", y=300, size=28) + text("April of last year", y=500, size=18)
    assert outline_of(cover, page(("Results", 14, True))) == [(1, "Annual report"), (2, "Results")]


def test_a_sentence_in_much_larger_type_is_a_heading():
    assert outline_of(page(("The farm and its fields, drawn to scale.", 18, False))) != []
    assert outline_of(page(("The farm and its fields, drawn to scale.", 13, False))) == []


def test_a_number_over_its_title_is_a_part_of_it():
    assert outline_of(text("4", y=120, size=26) + page(("Payment", 18, True))) == [(1, "4 Payment")]


def test_footnotes_do_not_set_the_size_of_the_body():
    notes = lines(
        *[f"{number} See the report of the board for that year, at its end." for number in range(1, 7)],
        y=600,
        size=8,
        pitch=10,
    )
    assert outline_of(lines(BODY, BODY) + text("Rents rose in the next year", y=200) + notes) == []


@pytest.mark.parametrize(
    "extra",
    [
        text("ACME COLLEGE", y=50, size=14) + text("Course 12", x=460, y=50, size=14),
        text("Printed for the board", y=810, bold=True),
        text("Payment and delivery", y=400, bold=True) + text("12", x=500, y=400, bold=True),
        text("and so the year ended", y=90, size=13),
    ],
    ids=["header", "footer", "contents", "end of a sentence"],
)
def test_what_only_looks_like_a_heading(extra):
    assert outline_of(page(("Results", 14, True)) + extra) == [(1, "Results")]


@pytest.mark.parametrize(
    ("line", "opening"), [("Ann Lee and Bo Chen", "Abstract. We count hens."), ("3 March 2024", "We count hens.")]
)
def test_authors_and_dates_under_a_title_head_nothing(line, opening):
    drawn = text("Hens", size=20) + text(line, y=150, size=13) + lines(opening, BODY, y=190)
    assert outline_of(drawn) == [(1, "Hens")]


def test_a_slide_has_the_titles_of_its_boxes_but_not_the_line_over_its_title():
    drawn = text("Our farm", y=100, size=13) + text("Three herds", y=128, size=22)
    drawn += text("Cows", y=200, size=16) + text("Milk", y=230, size=13) + text(BODY, y=260)
    assert outline_of(drawn) == [(1, "Three herds"), (2, "Cows"), (3, "Milk")]


@pytest.mark.parametrize(
    ("opening", "is_title"), [("Notes on Hens", True), ("Dear Sirs,", False), ("Hens lay eggs", False)]
)
def test_a_title_in_plain_type(opening, is_title):
    drawn = text(opening) + lines(BODY[:-1], "and so it goes on.", y=150)
    assert outline_of(drawn) == [(1, opening)] * is_title
