import pytest

from splitter.readers.file import File
from splitter.readers.text import markdown


@pytest.mark.parametrize(
    ("source", "level", "title"),
    [
        ("## The *big* `cat` [sat](http://a.example) \\# &amp; ##", 2, "The big cat sat # &"),
        ("Two\nlines\n===", 1, "Two lines"),
        ("> ### 引文 🙂", 3, "引文 🙂"),
        ("#", 1, ""),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_heading_spans_its_marks_and_its_title_has_none(source, level, title, newline):
    text = f"前言 🙂\n\n{source}\n\nBody.".replace("\n", newline)
    [heading] = markdown.parse(text).headings
    assert (text[heading.start : heading.end], heading.level, heading.title) == (
        source.replace("\n", newline),
        level,
        title,
    )


@pytest.mark.parametrize(
    "text",
    ["```\n# a\n```", "~~~\n# a", "    # a", "<!--\n# a\n-->", "---\ntitle: a\n---\n", "+++\n# a\n+++\n", "#tag"],
)
def test_what_only_looks_like_a_heading(text):
    assert markdown.parse(text).headings == []


def test_code_blocks_and_tables():
    code, header, rows = "  ```\n  é\n\n  ```", "| 名 | b |\n|---|---|\n", "| 1 | 2 |\n| 3 | 4 |"
    text = f"- 项\n\n{code}\n\n{header}{rows}\n\n    indented\n"
    document = markdown.parse(text)
    assert [text[start:end] for start, end in document.code_blocks] == [code, "    indented"]
    assert [(text[start:body], text[body:end]) for start, end, body in document.tables] == [(header, rows)]


def test_a_table_with_no_rows_is_all_header():
    assert markdown.parse("| a |\n|---|\n").tables == [(0, 11, 11)]


def test_a_string_keeps_its_byte_order_mark_and_its_first_heading():
    assert markdown.parse("\ufeff# A\n\n# B").headings == [(0, 4, 1, "A"), (6, 9, 1, "B")]


def test_a_file_is_decoded():
    document = markdown.read(File("# 标题\r\n".encode("gbk"), encoding="gbk"))
    assert (document.text, document.encoding, document.headings[0].title) == ("# 标题\n", "gbk", "标题")


@pytest.mark.parametrize("front", ["", "---\ntitle: 甲\n---\n", "\ufeff+++\r\n# a comment\r\nx = 1\r\n+++\r\n"])
def test_only_the_top_of_a_file_is_front_matter(front):
    text = f"{front}# One\n\n---\n# Two\nText.\n\n---\n# Three"
    assert [text[h.start : h.end] for h in markdown.parse(text).headings] == ["# One", "# Two", "# Three"]


def test_an_anchor_is_no_part_of_a_title():
    assert [h.title for h in markdown.parse("# Fees {#fees}\n# GET /users/{id}").headings] == [
        "Fees",
        "GET /users/{id}",
    ]
