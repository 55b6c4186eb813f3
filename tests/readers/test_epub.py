from tests.readers.samples import document, outline, refusal, zipped

PACKAGE = """<package xmlns="http://www.idpf.org/2007/opf"><manifest>
    <item id="two" href="../a.xhtml" media-type="application/xhtml+xml"/>
    <item id="one" href="text/first%20part.xhtml" media-type="application/xhtml+xml"/>
    <item id="cover" href="cover.png" media-type="image/png"/>
</manifest><spine><itemref idref="cover"/><itemref idref="one"/><itemref idref="two"/></spine></package>"""
BOOK = {
    "mimetype": "application/epub+zip",
    "META-INF/container.xml": '<container><rootfiles><rootfile full-path="book/content.opf"/></rootfiles></container>',
    "book/content.opf": PACKAGE,
    "book/text/first part.xhtml": '<title/><h1>One</h1><p>It be<span epub:type="pagebreak">12</span>gan.</p>',
    "a.xhtml": "<title>The book</title><h1>Two</h1><p>It ended.</p>",
}


def encrypting(name):
    return zipped(BOOK | {"META-INF/encryption.xml": f'<encryption><CipherReference URI="{name}"/></encryption>'})


def test_chapters_are_read_in_the_order_of_the_spine():
    found = document(zipped(BOOK))
    assert (found.format, found.text) == ("epub", "One\n\nIt began.\n\nTwo\n\nIt ended.")
    assert outline(found) == [(1, "One"), (1, "Two")]


def test_encrypted_chapters_are_named_but_encrypted_fonts_are_harmless():
    assert refusal(encrypting("a.xhtml")).code == "encrypted"
    assert document(encrypting("font.otf")).text.endswith("It ended.")


def test_a_missing_chapter_is_damage():
    error = refusal(zipped({name: content for name, content in BOOK.items() if name != "a.xhtml"}))
    assert error.code == "unreadable"
    assert "a.xhtml" in error.message


def test_cdata_is_text_except_in_scripts():
    chapter = "<script>//<![CDATA[\ngo()//]]></script><!-- <![CDATA[ --><pre><![CDATA[a < b && <c/>]]></pre>"
    assert document(zipped(BOOK | {"a.xhtml": chapter})).text.endswith("began.\n\na < b && <c/>")


def test_the_books_style_sheet_can_strike_text_out():
    chapter = '<link rel="stylesheet" href="book/a.css"/><p><span class="old">60</span>30</p>'
    members = {"a.xhtml": chapter, "book/a.css": ".old { text-decoration: line-through }"}
    assert document(zipped(BOOK | members)).text.endswith("~~60~~30")


def test_an_anchor_names_its_chapter():
    found = document(zipped(BOOK | {"book/text/first part.xhtml": 'Zero<h1 id="c1">One</h1>'}), locations=True)
    anchors = [(found.text[origin.start : origin.end], origin.place["anchor"]) for origin in found.origins]
    assert anchors == [("Zero", None), ("One", "text/first part.xhtml#c1"), ("Two\n\nIt ended.", None)]
