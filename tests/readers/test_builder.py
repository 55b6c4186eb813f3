from splitter.document.model import Heading, Span, Table
from splitter.readers import Builder


def test_blocks_are_spaced_and_their_spans_are_kept():
    builder = Builder("test")
    builder.heading(" Two\r\nlines ", 2)
    builder.paragraph(" \n")
    builder.paragraph("a\r\nb\0c")
    builder.code("\n  x = 1\n")
    builder.table([["", " "], ["a|b", "c\nd"], ["1", ""]])
    found = builder.build()
    assert found.text == "Two lines\n\na\nb c\n\n  x = 1\n\n| a\\|b | c d |\n| 1 |  |"
    assert (found.headings, found.code_blocks) == ([Heading(0, 9, 2, "Two lines")], [Span(18, 25)])
    assert found.tables == [Table(27, len(found.text), found.text.index("| 1"))]
    assert found.page_starts is None


def test_a_page_with_no_text_starts_where_the_next_does():
    builder = Builder("test")
    for text in ("", "one", "", "two", ""):
        builder.page()
        builder.paragraph(text)
    assert builder.build().page_starts == [0, 0, 5, 5, 8]


def test_a_table_of_one_row_has_no_header():
    builder = Builder("test")
    builder.table([["a"]])
    assert builder.build().tables == [Table(0, 5, 0)]
