from splitter.document.builder import Builder
from splitter.document.markdown import markdown
from splitter.readers import read_string
from splitter.readers.converted import with_pages


def test_headings_tables_and_code_are_marked():
    builder = Builder("docx")
    builder.heading("#1 farm", 9)
    builder.table([["a"], ["1", "x|y"]])
    builder.code("say(```)")
    expected = "###### #1 farm\n\n| a |  |\n|---|---|\n| 1 | x\\|y |\n\n````\nsay(```)\n````"
    assert markdown(builder.build()) == expected


def test_no_row_becomes_a_header_that_was_none():
    builder = Builder("csv")
    builder.table([["1", "2"], ["3", "4"]], header_rows=0)
    assert markdown(builder.build()) == "|  |  |\n|---|---|\n| 1 | 2 |\n| 3 | 4 |"


def test_a_paragraph_that_looks_like_a_mark_stays_a_paragraph():
    builder = Builder("docx")
    builder.paragraph("# of hens\n```\nSigned\n-----\n#1 stays")
    marked = read_string(markdown(builder.build()), "markdown")
    assert marked.text == "\\# of hens\n\\```\nSigned\n\\-----\n#1 stays"
    assert (marked.headings, marked.code_blocks) == ([], [])


def test_what_has_its_marks_gets_no_more():
    text = "## Farm\n\n| a |\n|---|\n| 1 |\n\n```\nx\n```"
    scan = Builder("pdf")
    scan.page()
    assert markdown(with_pages(scan.build(), [text])) == markdown(read_string(text, "markdown")) == text


def test_a_source_file_is_one_block_of_code():
    assert markdown(read_string("x = 1\n", filename="a.py")) == "```python\nx = 1\n```"
