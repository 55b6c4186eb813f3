"""What a reviewer leaves in a Word file: tracked changes, comments and notes."""

import pytest

import splitter
from tests.readers.samples import blocks, cell, document, docx, paragraph, row, run, table
from tests.readers.test_docx_numbering import OUTLINE, member

END_INSERTED, END_DELETED = "<w:rPr><w:ins/></w:rPr>", "<w:rPr><w:del/></w:rPr>"


def inserted(content, author="Buyer"):
    return f'<w:ins w:author="{author}">{content if content.startswith("<") else run(content)}</w:ins>'


def deleted(text, author="Seller"):
    return f'<w:del w:author="{author}"><w:r><w:delText>{text}</w:delText></w:r></w:del>'


def mark(id, kind="footnote"):
    return f'<w:r><w:{kind}Reference w:id="{id}"/></w:r>'


def notes(*texts, kind="footnote", style=None):
    return "".join(f'<w:{kind} w:id="{id}">{paragraph(text, style=style)}</w:{kind}>' for id, text in enumerate(texts))


def both_ways(data):
    return blocks(data), blocks(data, tracked_changes="reject")


def annotated(data, **labels):
    found = document(data, annotations=True, **labels)
    return [(one.kind, one.text, one.author, found.text[one.start : one.end]) for one in found.annotations]


REDLINE = docx(paragraph(run("Pay in ") + deleted("60") + inserted("30") + run(" days.")))


def test_changes_are_accepted_or_rejected_with_a_warning_either_way():
    assert both_ways(REDLINE) == (["Pay in 30 days."], ["Pay in 60 days."])
    for choice in ("accept", "reject"):
        assert [one["code"] for one in document(REDLINE, tracked_changes=choice).warnings] == ["tracked_changes"]
    assert document(docx(paragraph("Clean"))).warnings == []


def test_text_that_is_left_out_is_annotated_where_it_stood():
    assert annotated(REDLINE) == [("deletion", "60", "Seller", ""), ("insertion", "30", "Buyer", "30")]
    assert annotated(REDLINE, tracked_changes="reject") == [
        ("deletion", "60", "Seller", "60"),
        ("insertion", "30", "Buyer", ""),
    ]
    assert document(REDLINE, annotations=True).annotations[0].start == len("Pay in ")


def test_what_one_side_inserted_and_the_other_deleted_is_in_neither_version():
    assert both_ways(docx(paragraph(run("Net") + inserted(deleted(" of tax"))))) == (["Net"], ["Net"])


def test_moved_text_stands_in_one_place():
    body = paragraph(f"<w:moveFrom>{run('B ')}</w:moveFrom>{run('A')}<w:moveTo>{run(' B')}</w:moveTo>")
    assert both_ways(docx(body)) == (["A B"], ["B A"])


def test_an_inserted_or_deleted_clause_renumbers_those_after_it():
    body = paragraph(inserted("New"), member(0) + END_INSERTED) + paragraph("Kept", member(0))
    body += paragraph(deleted("Old"), member(0) + END_DELETED) + paragraph("Last", member(0))
    assert both_ways(docx(body, numbering=OUTLINE)) == (
        ["1. New", "2. Kept", "3. Last"],
        ["1. Kept", "2. Old", "3. Last"],
    )


def test_a_change_of_level_is_undone_too():
    demoted = f"{member(1)}<w:pPrChange><w:pPr>{member(0)}</w:pPr></w:pPrChange>"
    data = docx(paragraph("One", member(0)) + paragraph("Two", demoted), numbering=OUTLINE)
    assert both_ways(data) == (["1. One", "1.1 Two"], ["1. One", "2. Two"])


def test_rows_are_inserted_and_deleted_whole():
    data = docx(
        table(
            row(cell("Item"), cell("Fee")),
            row(cell(paragraph(deleted("Audit"))), cell(paragraph(deleted("5"))), settings="<w:del/>"),
            row(cell(paragraph(inserted("Help"))), cell(paragraph(inserted("7"))), settings="<w:ins/>"),
        )
    )
    assert both_ways(data) == (["| Item | Fee |\n| Help | 7 |"], ["| Item | Fee |\n| Audit | 5 |"])
    assert [text for _, text, *_ in annotated(data)] == ["Audit", "5", "Help", "7"]


def test_a_comment_is_about_its_range_which_may_cross_paragraphs():
    body = paragraph(run("The ") + '<w:commentRangeStart w:id="0"/>' + run("cap"))
    body += paragraph(run("is low") + '<w:commentRangeEnd w:id="0"/>' + mark(0, "comment") + run(".")) + paragraph(
        "Next"
    )
    data = docx(body, comments=f'<w:comment w:id="0" w:author="Legal">{paragraph("Raise it")}</w:comment>')
    assert blocks(data) == ["The cap", "is low.", "[Comment by Legal] Raise it", "Next"]
    assert annotated(data) == [("comment", "Raise it", "Legal", "cap\n\nis low")]


def test_a_note_follows_the_paragraph_or_table_that_refers_to_it():
    body = paragraph(run("Fee") + mark(0)) + table(row(cell(paragraph(run("a") + mark(1))), cell("b")))
    data = docx(body + paragraph("Last"), footnotes=notes("Net.", "Each."))
    assert blocks(data) == ["Fee[1]", "[1] Net.", "| a[2] | b |", "[2] Each.", "Last"]
    assert annotated(data) == [("footnote", "Net.", None, "[1]"), ("footnote", "Each.", None, "[2]")]


def test_a_note_whose_mark_is_deleted_goes_with_it_and_takes_no_number():
    body = paragraph(run("Fee") + f"<w:del>{mark(0)}</w:del>" + mark(1))
    assert both_ways(docx(body, footnotes=notes("Old.", "Kept."))) == (
        ["Fee[1]", "[1] Kept."],
        ["Fee[1][2]", "[1] Old.", "[2] Kept."],
    )


@pytest.mark.parametrize(
    ("settings", "marks"),
    [
        ("", "[2][3]"),
        ('<w:numRestart w:val="eachSect"/>', "[1][2]"),
        ('<w:numFmt w:val="upperLetter"/><w:numStart w:val="4"/>', "[D][E]"),
        ('<w:numFmt w:val="decimalEnclosedCircle"/>', "[②][③]"),
    ],
)
def test_footnotes_follow_their_sections_format_and_start(settings, marks):
    body = paragraph(run("A") + mark(0), "<w:sectPr/>") + paragraph(run("B") + mark(1) + mark(2))
    body += f"<w:sectPr><w:footnotePr>{settings}</w:footnotePr></w:sectPr>"
    assert blocks(docx(body, footnotes=notes("x", "y", "z")))[:3] == ["A[1]", "[1] x", f"B{marks}"]


def test_a_note_is_never_a_heading_or_a_provision(tmp_path):
    body = paragraph(run("第一条 甲方付款。") + mark(0)) + paragraph("第二条 乙方交货。")
    note = f"<w:p>{run('见')}<w:r><w:br/></w:r>{run('第二条 旧文本')}</w:p>"
    path = tmp_path / "a.docx"
    path.write_bytes(
        docx(body, footnotes=f'<w:footnote w:id="0">{note}{paragraph("题", style="Heading1")}</w:footnote>')
    )
    result = splitter.split_file(path, "legal", outline=True)
    assert [node["number"] for node in result.outline] == ["第一条", "第二条"]
    assert result.chunks[-1].text == "第二条 乙方交货。"


def test_annotations_follow_the_text_through_processors_and_change_no_chunk(tmp_path):
    path = tmp_path / "a.docx"
    path.write_bytes(
        docx(paragraph(run("See  https://example.com/terms  and pay in ") + inserted("30") + run(" days.")))
    )
    options = {"processors": ["remove_urls", "collapse_whitespace"], "max_size": 12}
    result, bare = splitter.split_file(path, annotations=True, **options), splitter.split_file(path, **options)
    assert [result.text[one["start"] : one["end"]] for one in result.annotations] == ["30"]
    assert (bare.annotations, bare.chunks) == (None, result.chunks)
