from email.message import EmailMessage

import pytest

from tests.readers.samples import blocks, document, headers, outline


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("<p>One <b>bold</b>,\n  <a>li</a>nk&nbsp;&amp;<!-- no --> more<p>Two", ["One bold, link & more", "Two"]),
        ("<div>a<div>b</div>c</div>d <br> e<br/><br>f", ["a", "b", "c", "d\ne", "f"]),
        ("<title>Tab</title><style>p{}</style><script>x()</script><template>t</template>Seen", ["Seen"]),
        (
            '<p hidden>a</p><p style="color:red; DISPLAY: none">b</p><details><summary>c</summary>d</details>',
            ["c", "d"],
        ),
        ('<title/><script src="a"/><p>Seen</p>', ["Seen"]),
        ("<script>$('<script/>'); leak()</script>Seen", ["Seen"]),
        ("10<sup>6</sup> m<sup>2</sup> <ruby>合<rt>hé</rt></ruby>", ["10⁶ m² 合"]),
        ('<ol start="3"><li><p>a<ol type="a"><li>b</ol><li value="7">c<li>d</ol>', ["3. a", "a. b", "7. c", "8. d"]),
        ("<ul><li>a<li><li><h2>b</h2></ul><ol reversed><li>c<li>d</ol>", ["• a", "b", "2. c", "1. d"]),
        ('<input type="checkbox" checked>Yes<select><option>a<option selected>b</select>', ["☒ Yes b"]),
        ('<input type="hidden" value="token"><input type="password" value="x"><input value="Li">', ["Li"]),
    ],
)
def test_text_reads_as_a_browser_shows_it(markup, expected):
    assert blocks(markup, "a.html") == expected


def test_headings_and_code_have_their_spans():
    found = document("<h1>Guide<br><i>one</i></h1><h3></h3><h2>Run</h2><pre>if x:\n  <b>y</b>()<br>z</pre>", "a.html")
    assert outline(found) == [(1, "Guide one"), (2, "Run")]
    assert [found.text[start:end] for start, end in found.code_blocks] == ["if x:\n  y()\nz"]


def test_a_heading_that_is_never_closed_does_not_take_the_page():
    found = document("<h1>Terms" + "<p>Some words.</p>" * 100, "a.html")
    assert (found.headings, found.text.count("\n\n")) == ([], 100)


def test_a_merged_cell_appears_once_and_columns_stay_aligned():
    markup = """<table><caption>Fees</caption><tfoot><tr><td colspan=99>Net</tfoot>
        <tr><th rowspan=2>Area<th colspan=2>Year<tr><th>A<th>B<tr><td>x|y<td><p>1<p>2<td>3</table>"""
    found = document(markup, "a.html")
    assert found.text == "Fees\n\n| Area | Year |  |\n|  | A | B |\n| x\\|y | 1 2 | 3 |\n| Net |  |  |"
    assert headers(found) == [["| Area | Year |  |", "|  | A | B |"]]


def test_a_list_of_properties_has_no_header():
    assert headers(document("<table><tr><th>Name<td>Li<tr><th>Age<td>30</table>", "a.html")) == [[]]


def test_a_table_that_arranges_the_page_is_no_table():
    inner = "<table><tr><td>a<td>b<tr><td>1<td>2</table>"
    found = document(f"<table><tr><td>Menu<td><h1>Title</h1>Text{inner}</table>", "a.html")
    assert (found.text, outline(found)) == ("Menu\n\nTitle\n\nText\n\n| a | b |\n| 1 | 2 |", [(1, "Title")])


def test_a_declared_encoding_is_used():
    assert blocks('<meta charset="windows-1250"><p>Łódź</p>'.encode("cp1250"), "a.html") == ["Łódź"]


def test_a_web_archive_gives_its_page():
    message = EmailMessage()
    message["Subject"] = "Exported"
    message.set_content("<h1>合同</h1>", subtype="html", cte="quoted-printable")
    message.add_related(b"picture", "image", "png")
    assert blocks(message.as_bytes(), "export.doc") == ["合同"]
