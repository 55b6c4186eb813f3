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


def kept_whole(text):
    return [text[start:end] for start, end in markdown.parse(text).unbreakable]


@pytest.mark.parametrize(
    "formula",
    [
        "$$\nA\n=\n\\pi r^2\n$$",
        "$$ a\n-\nb $$",
        "$$\n# of 苹果\n\n    x\n$$",
        "\\[\nA\n=\nb\n\\]",
        "\\begin{align*}\nA\n=\nb\n\\end{align*}",
        "$a. b$",
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_formula_is_whole_and_holds_no_heading(formula, newline):
    text = f"# 圆\n\nIt is\n{formula}\n\n## Next".replace("\n", newline)
    document = markdown.parse(text)
    assert [text[heading.start : heading.end] for heading in document.headings] == ["# 圆", "## Next"]
    assert (kept_whole(text), document.code_blocks) == ([formula.replace("\n", newline)], [])


@pytest.mark.parametrize(
    "text",
    [
        "From $5 ($ 4 net) to $6.\n\n# A\n\n售价$5，现价$3",
        "Price: $$\n# A\nPrice: $$",
        "```sh\n$$\n```\n# A\n`$$` and `$x$`",
        "$$\n\n# A\n\n$$",
    ],
)
def test_other_dollar_signs_are_no_formula(text):
    assert (kept_whole(text), [heading.title for heading in markdown.parse(text).headings]) == ([], ["A"])


def test_images_are_whole():
    images = ["![图 1. Pump](a.png)", "[![Built. Ok](b.svg)](http://c.example)", '<img alt="A. B" src="d.png">']
    assert kept_whole("See {}.\n\n| a |\n|---|\n| {} |\n\n{}".format(*images)) == images


def test_links_are_whole():
    links = ["[Vol. 2. Pumps](https://example.com/a.b)", "[the terms][1]", "<https://example.com/c>"]
    assert kept_whole("See {}, {} and {}. [No link]\n\n[1]: terms.html".format(*links)) == links


@pytest.mark.parametrize("link", ["¶", '[¶](#fees "Link")', " [#](#fees)", '<a href="#fees">#</a>'])
def test_a_permalink_is_no_part_of_a_title(link):
    assert markdown.parse(f"## Fees{link}").headings[0].title == "Fees"


def test_struck_words_keep_their_marks_in_a_title():
    assert markdown.parse("# ~~60~~30 days").headings[0].title == "~~60~~30 days"


@pytest.mark.parametrize("gap", ["", "\n", "\n\n", "\n  \n    "])
def test_an_html_table_has_its_header_rows_and_merged_cells(gap):
    rows = [
        '<table><tr><td colspan="2">价目</td></tr>',
        "<tr><td>Area</td><td>Fee</td></tr>",
        '<tr><td rowspan="2"><b>R&amp;D</b></td><td>1</td></tr>',
        "<tr><td><table><tr><td>2</td></tr></table></td></tr></table>",
    ]
    text = f"# 表\n\n{gap.join(rows)}\n\n`<table>` <table>"
    document = markdown.parse(text)
    assert [text[start:body].strip() for start, _, body in document.tables] == [gap.join(rows[:2])]
    assert (kept_whole(text), document.code_blocks) == (rows, [])
    assert [(text[start:end], value) for start, end, value in document.merged_cells] == [(rows[3], "R&D")]
