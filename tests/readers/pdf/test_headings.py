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
