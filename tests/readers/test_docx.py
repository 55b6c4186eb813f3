import pytest

from tests.readers.samples import (
    BASE,
    blocks,
    cell,
    document,
    docx,
    field,
    headers,
    links,
    outline,
    paragraph,
    row,
    run,
    style,
    table,
    unzipped,
    zipped,
)


def test_headings_come_from_styles_in_any_language_and_from_outline_levels():
    styles = style("berschrift1", "heading 1") + style("Mine", content='<w:basedOn w:val="berschrift1"/>')
    styles += style("Loop", content='<w:basedOn w:val="Loop"/>')
    body = paragraph("One", style="berschrift1") + paragraph("Two", style="Mine") + paragraph("Text", style="Loop")
    body += paragraph("Three", '<w:outlineLvl w:val="2"/>') + paragraph("Text", '<w:outlineLvl w:val="9"/>', "Mine")
    assert outline(document(docx(body, styles=styles))) == [(1, "One"), (1, "Two"), (3, "Three")]


@pytest.mark.parametrize("text", ["The Supplier shall deliver the goods.", "乙方应当按时交货。", "word " * 50 + "and"])
def test_a_clause_in_a_heading_style_is_a_paragraph(text):
    found = document(docx(paragraph(text, style="Heading2")))
    assert (found.text, found.headings) == (text, [])


def test_tracked_changes_are_accepted():
    changed = (
        run("Pay in ") + f"<w:del>{run('60')}</w:del><w:ins>{run('30')}</w:ins><w:moveFrom>{run('x')}</w:moveFrom>"
    )
    body = paragraph(changed, "<w:rPr><w:del/></w:rPr>") + paragraph(f"<w:moveTo>{run(' days')}</w:moveTo>")
    body += table(row(cell("a"), cell("b")), row(cell("gone"), cell("too"), settings="<w:del/>"))
    assert blocks(docx(body)) == ["Pay in 30 days", "| a | b |"]


@pytest.mark.parametrize(
    ("content", "text"),
    [
        (run("Seen") + run("hidden", "<w:vanish/>") + run("!", '<w:vanish w:val="0"/>'), "Seen!"),
        (field("begin") + run("REF x") + field("separate") + run("Clause 4") + field("end") + run("."), "Clause 4."),
        (f"<w:sdt><w:sdtContent><w:hyperlink>{run('Link')}</w:hyperlink></w:sdtContent></w:sdt>", "Link"),
        ("<w:r><w:t>a</w:t><w:tab/><w:t>b</w:t><w:br/><w:t>c</w:t><w:noBreakHyphen/></w:r>", "a\tb\nc-"),
        (run("10") + run("6", '<w:vertAlign w:val="superscript"/>'), "10⁶"),
        ('<w:r><w:sym w:font="Wingdings 2" w:char="F052"/><w:sym w:font="Symbol" w:char="F0B3"/></w:r>', "☑≥"),
        (field("begin", "<w:ffData><w:checkBox><w:checked/></w:checkBox></w:ffData>") + field("end"), "☒"),
        (f"<w:r><w:ruby><w:rt>{run('hé')}</w:rt><w:rubyBase>{run('合')}</w:rubyBase></w:ruby></w:r>", "合"),
        ("<m:oMath><m:f><m:num><m:t>a+b</m:t></m:num><m:den><m:t>2</m:t></m:den></m:f></m:oMath>", "(a+b)/2"),
    ],
)
def test_a_paragraph_reads_as_it_is_shown(content, text):
    assert blocks(docx(paragraph(content))) == [text]


def test_a_text_box_appears_once_after_its_paragraph():
    box = f"<w:txbxContent>{paragraph('Boxed')}</w:txbxContent>"
    copies = f"<mc:Choice><w:drawing>{box}</w:drawing></mc:Choice><mc:Fallback><w:pict>{box}</w:pict></mc:Fallback>"
    body = paragraph(f"<w:r><mc:AlternateContent>{copies}</mc:AlternateContent></w:r>{run('Anchor')}") + paragraph(
        "Next"
    )
    assert blocks(docx(body)) == ["Anchor", "Boxed", "Next"]


def test_each_kind_of_note_has_its_mark_and_running_headers_stay_out():
    marks = '<w:footnoteReference w:id="7"/><w:endnoteReference w:id="1"/><w:commentReference w:id="0"/>'
    data = docx(
        paragraph(f"{run('Fee')}<w:r>{marks}</w:r>"),
        footnotes="".join(
            f'<w:footnote w:id="{id}">{paragraph(text)}</w:footnote>' for id, text in [(2, "Unused"), (7, "Net.")]
        ),
        endnotes=f'<w:endnote w:id="1">{paragraph("Yearly.")}</w:endnote>',
        comments=f'<w:comment w:id="0" w:author="Legal">{paragraph("Too low?")}</w:comment>',
        header=paragraph("Confidential"),
    )
    assert blocks(data) == ["Fee[1][i]", "[1] Net.", "[i] Yearly.", "[Comment by Legal] Too low?"]


def test_a_merged_cell_appears_once_and_columns_stay_aligned():
    body = table(
        row(
            cell("Party", '<w:vMerge w:val="restart"/>'),
            cell("Fees", '<w:gridSpan w:val="2"/>'),
            settings="<w:tblHeader/>",
        ),
        row(cell("Party", "<w:vMerge/>"), cell("Net"), cell("Tax"), settings="<w:tblHeader/>"),
        row(
            cell(paragraph("a|b") + paragraph("c")),
            cell(table(row(cell("1"), cell("2")))),
            settings='<w:gridBefore w:val="1"/>',
        ),
    )
    found = document(docx(body))
    assert headers(found) == [["| Party | Fees |  |", "|  | Net | Tax |"]]
    assert found.text.endswith("\n|  | a\\|b c | 1 2 |")


def test_a_table_of_one_cell_is_a_frame():
    found = document(docx(table(row(cell(paragraph("Notice", style="Heading1") + paragraph("Text"))))))
    assert (found.text, outline(found)) == ("Notice\n\nText", [(1, "Notice")])


def test_lines_of_code_make_one_block():
    body = "".join(paragraph(line, style="Code") for line in ("if x:", "  y()"))
    found = document(docx(body))
    assert (found.text, found.code_blocks) == ("if x:\n  y()", [(0, 11)])


def test_embedded_pages_are_read_and_other_embedded_files_are_warned_of():
    members = unzipped(docx('<w:altChunk r:id="aFChunk1"/><w:altChunk r:id="aFChunk2"/>'))
    members["word/_rels/document.xml.rels"] = links(aFChunk1="a.html", aFChunk2="b.rtf")
    found = document(zipped(members | {"word/a.html": "<p>Pasted</p>", "word/b.rtf": r"{\rtf1 x}"}))
    assert (found.text, [warning["code"] for warning in found.warnings]) == ("Pasted", ["content_left_out"])


def test_strict_open_xml_reads_alike():
    members = unzipped(docx(paragraph("Hello")))
    for kind in ("wordprocessingml", "officeDocument"):
        usual, strict = f"{BASE}/{kind}/2006/".encode(), f"http://purl.oclc.org/ooxml/{kind}/".encode()
        members = {name: content.replace(usual, strict) for name, content in members.items()}
    assert blocks(zipped(members)) == ["Hello"]


def test_a_long_document_is_whole_and_reports_progress():
    texts, shares = [f"Paragraph {number}" for number in range(2000)], []
    assert blocks(docx("".join(map(paragraph, texts))), progress=shares.append) == texts
    assert shares == sorted(shares)
    assert 0.9 < shares[-1] <= 1
