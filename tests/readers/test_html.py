import random
from email.message import EmailMessage
from itertools import pairwise

import pytest

from splitter import split_text
from splitter.readers import read_string
from tests.readers.samples import blocks, document, headers, outline, refusal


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


def test_a_web_archive_of_frames_gives_them_all():
    message = EmailMessage()
    message.set_content("<frameset><frame src=a.htm></frameset>", subtype="html")
    for text in ("One", "Two"):
        message.add_related(f"<p>{text}", subtype="html")
    assert blocks(message.as_bytes(), "a.mht") == ["One", "Two"]


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("in <del>60 </del><ins>30</ins> <s>a</s><strike>b<b>c</b></strike>", "in ~~60~~ 30 ~~abc~~"),
        ("<del><p>a<br></p><ul><li>b</ul></del>c<s> </s>d", "~~a~~\n\n• ~~b~~\n\nc d"),
        ('<span style="TEXT-DECORATION: red line-through">80</span>65', "~~80~~65"),
        ('<style>@media all{.x,.a.old{text-decoration:line-through}}</style><i class="old a">8</i>6', "~~8~~6"),
        ("<style>#c > b{text-decoration-line:line-through}</style><p id=c><b>8</b>6<p><b>5", "~~8~~6\n\n5"),
        ("<style>a:hover{text-decoration:line-through}</style><a>8</a>", "8"),
        ('<table><tr style="text-decoration:line-through"><td>1<td>2</table>', "| ~~1~~ | ~~2~~ |"),
        ("<pre>x = <del>1</del>2</pre>", "x = ~~1~~2"),
        ('10 <font face="Symbol">m<font face="Arial">g</font></font>', "10 μg"),
        ("""<span style="font-family:'Wingdings 2', serif">R</span><b style="font:9pt Symbol">&#xF0A3;</b>""", "☑≤"),
        ('<span style="font-family:Arial, Symbol">m</span>', "m"),
        ("2<sup>1.5</sup> 1<sup>st</sup> log<sub>2</sub>8 H<sub>2</sub>O", "2^(1.5) 1st log₂8 H2O"),
        ('<div style="vertical-align: super">6</div>', "6"),
        ('10<span style="vertical-align: super">6</span>', "10⁶"),
    ],
)
def test_a_look_that_changes_the_meaning_is_kept(markup, expected):
    assert document(markup, "a.html").text == expected


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("Title<div {0}><p>{1}<p {0}>Copied</div><p {0}>Liked", ["Title", "Body " * 30 + "end"]),
        ("Title<p {0}>One.<p {0}>Two.<p {0}>Three.", ["Title", "One.", "Two.", "Three."]),
        ("{1}<p {0}>No<script>{1}{1}</script> <b style='visibility:visible'>Yes</b>", ["Body " * 30 + "end", "Yes"]),
        ("<table><tr><td>Item<td>Fee<tr><td {0}>x<td>1</table>", ["| Item | Fee |\n|  | 1 |"]),
    ],
)
def test_invisible_text_is_read_only_if_it_is_most_of_the_page(markup, expected):
    assert blocks(markup.format('style="visibility: hidden"', "Body " * 30 + "end"), "a.html") == expected


def test_a_permalink_is_no_part_of_a_heading():
    markup = (
        '<h1>A<a class="headerlink" href="#a">¶</a></h1><h2><a href="#b">#</a> C#</h2><h2><a href="#c">§</a> 5</h2>'
    )
    assert outline(document(markup, "a.html")) == [(1, "A"), (2, "C#"), (2, "§ 5")]


@pytest.mark.parametrize("title", ["td", "th"])
@pytest.mark.parametrize("name", ["td", "th"])
def test_a_title_across_a_table_does_not_replace_its_header(title, name):
    markup = f"<table><tr><{title} colspan=2>Fees<tr><{name}>Item<{name}>Fee<tr><td>Tea<td>1</table>"
    assert headers(document(markup, "a.html")) == [["| Fees |  |", "| Item | Fee |"]]


def test_a_cell_merged_downward_names_the_rows_that_it_covers():
    markup = "<table><tr><th rowspan=2>Area<th>Fee<tr><th>net<tr><td rowspan=2>North<td>1<tr><td>2<tr><td>South<td>3"
    found = document(markup, "a.html")
    assert [(found.text[start:end], value) for start, end, value in found.merged_cells] == [("|  | 2 |", "North")]


def test_text_is_under_the_nearest_id():
    markup = """Top<div id=a><span id=b></span><ol><li>One <b id=c> two</b></ol></div>three<p hidden id=x></p>
        <table><tr><td>h<td>i<tr id=d><td>j<td id=e>k</table><h2 id=f>End</h2>"""
    found = document(markup, "a.html", locations=True)
    assert [
        (found.text[origin.start : origin.end].strip(" |\n"), origin.place["anchor"]) for origin in found.origins
    ] == [*(("Top", None), ("1. One", "b"), ("two\n\nthree\n\n| h | i", "c"), ("j", "d"), ("k", "e"), ("End", "f"))]


def test_neither_anchors_nor_the_parting_of_runs_change_the_text():
    chance = random.Random(13)
    tags = [
        "<p>",
        "<br>",
        "<s>",
        "</s>",
        "<sup>",
        "</sup>",
        "<li>",
        "<pre>",
        "</pre>",
        "<h2>",
        "</h2>",
        "<table><td>",
    ]
    for _ in range(300):
        parts = chance.choices([*tags, *"12a|", " ", "\n", "\u3000", "&nbsp;"] + ["7"] * 5, k=25)
        parted = "".join(
            part if "<" in part or not part.strip() else f"<span id=i{n}>{part}</span>" for n, part in enumerate(parts)
        )
        whole, located = read_string(f"x{''.join(parts)}", "html"), read_string(f"x{parted}", "html", locations=True)
        assert located.text == whole.text, parted
        assert all(a.end <= b.start for a, b in pairwise(located.origins))


@pytest.mark.parametrize("tag", ['font color="#{:06x}"', 'b style="color:#{:06x}"'])
def test_tags_left_open_in_many_colours_are_read(tag):
    assert blocks("".join(f"<p><{tag.format(n)}>x</p>" for n in range(5000)), "a.html") == ["x"] * 5000


def test_tags_that_their_cells_close_are_no_burden():
    assert document("<table>" + "<tr><td><font class=a>1<td><span>2" * 6000, "a.html").text.count("| 1 | 2 |") == 6000


@pytest.mark.parametrize(
    "markup",
    [
        "<nav>" * 80_000,
        "</div>" * 20_000 + "<ul><li>" * 20_000,
        "<span><div></span>" * 20_000,
        "".join(f"<p><b class=c{n}>x" for n in range(5000)),
        f"<p><b title={'x' * 100_000}>" + "<p>x" * 5000,
        "<p " + " ".join(f"a{n}" for n in range(20_000)) + ">",
        "<table><tr><td>a<td>" * 1000 + "<p>x" * 5000,
    ],
    ids=["nested", "lists", "crossed", "copies", "long copies", "attributes", "tables"],
)
def test_a_page_that_would_run_away_is_refused(markup):
    assert refusal(markup, "a.html").code == "too_large"


def test_a_caption_goes_with_its_table():
    markup = f"<p>{'Some words. ' * 5}</p><table><caption>Frozen goods</caption>{'<tr><td>Zone<td>Fee' * 4}</table>"
    assert split_text(markup, format="html", max_size=80).chunks[1].text.startswith("Frozen goods\n\n| Zone")


def test_what_only_looks_costly_is_read():
    script = f"<script>if (a<b) {'go; ' * 6000}{'<div>' * 11_000}</script>"
    page = script + "".join(f"<p><b class=c{n}>" for n in range(20)) + "<p>" + "<span>x</span>" * 15_000
    assert document(page, "a.html").text == "x" * 15_000


@pytest.mark.parametrize("holder", ["<noscript><p>{}</p></noscript>", '<iframe srcdoc="<p>{}</p>"></iframe>'])
@pytest.mark.parametrize(("inside", "codes"), [("Turn scripts on.", []), ("Cows low. " * 40, ["content_left_out"])])
def test_a_page_inside_a_page_gives_a_warning(holder, inside, codes):
    found = document(f"<p>Hens</p>{holder.format(inside)}", "a.html")
    assert (found.text, [warning["code"] for warning in found.warnings]) == ("Hens", codes)
