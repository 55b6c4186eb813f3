"""What a Word file says by how its text is set."""

import pytest

from tests.readers.samples import blocks, cell, document, docx, field, headers, outline, paragraph, row, run, table
from tests.readers.test_docx_numbering import OUTLINE, member

BOLD, STRIKE, RAISED = "<w:b/>", "<w:strike/>", '<w:vertAlign w:val="superscript"/>'
PROSE = paragraph("The parties agree on the terms that are set out below, and sign two copies.")


def font(name):
    return f'<w:rFonts w:ascii="{name}" w:hAnsi="{name}"/>'


def points(size):
    return f'<w:sz w:val="{2 * size}"/>'


def drawn(instruction):
    return f"{field('begin')}<w:r><w:instrText>{instruction}</w:instrText></w:r>{field('end')}"


@pytest.mark.parametrize(
    ("content", "text"),
    [
        (run("60 ", STRIKE) + run("30 days"), "~~60~~ 30 days"),
        (run("6", "<w:dstrike/>") + run("0", STRIKE) + run("30"), "~~60~~30"),
        (run("30", '<w:strike w:val="0"/>'), "30"),
        (run("10 ") + run("m", font("Symbol")) + run("g"), "10 μg"),
        (run("\uf0b3", font("Symbol")) + run("5"), "≥5"),
        (run("\uf0fe", font("Wingdings")) + run(" yes"), "☑ yes"),
        (run("101") + run("2", '<w:vertAlign w:val="subscript"/>'), "101₂"),
        (run("10") + run("-", RAISED) + run("3", RAISED), "10⁻³"),
        (drawn(r"EQ \f(1,4)"), "1/4"),
        (run("3") + drawn(r"eq \f(1;2)"), "3 1/2"),
        (drawn(r"EQ \f(a+b,\r(2))"), "(a+b)/(√2)"),
        (drawn(r"EQ \o\ac(○,7)"), "⑦"),
        (drawn(r"EQ \o\ac(□,√)"), "☑"),
        (drawn(r'EQ \* jc2 \* "Font:宋体" \* hps10 \o\ad(\s\up 9(hé),合)'), "合"),
        (drawn(r'SYMBOL 163 \f "Symbol"') + run("8"), "≤8"),
        (run("2") + "<m:oMath><m:f><m:num><m:t>1</m:t></m:num><m:den><m:t>3</m:t></m:den></m:f></m:oMath>", "2 1/3"),
    ],
)
def test_a_number_or_symbol_reads_as_it_is_shown(content, text):
    found = document(docx(paragraph(content)))
    assert (found.text, found.warnings) == (text, [])


@pytest.mark.parametrize(
    ("content", "code"),
    [
        (drawn("LISTNUM") + run("Fees"), "content_left_out"),
        (run("Sum") + "<w:r><w:object><w:objectEmbed/></w:object></w:r>", "content_left_out"),
        ('<w:r><w:sym w:font="House Marks" w:char="F041"/></w:r>', "garbled_text"),
    ],
)
def test_what_cannot_be_read_is_warned_of(content, code):
    assert [one["code"] for one in document(docx(paragraph(content))).warnings] == [code]


def test_an_empty_paragraph_that_only_ends_a_section_takes_no_number():
    body = paragraph(run(""), member(0) + "<w:sectPr/>") + paragraph("Service", member(0))
    assert blocks(docx(body, numbering=OUTLINE)) == ["1. Service"]


def test_lines_that_are_only_bold_or_large_are_headings_ranked_by_their_type():
    lines = [
        ("Supply Agreement", points(18)),
        ("Goods", BOLD + points(14)),
        ("Packing", BOLD),
        ("Fees", BOLD + points(14)),
    ]
    body = "".join(paragraph(run(*line)) + PROSE for line in lines)
    assert outline(document(docx(body))) == [(1, "Supply Agreement"), (2, "Goods"), (3, "Packing"), (2, "Fees")]


def test_both_lines_of_a_heading_that_was_wrapped_by_hand_stand_over_its_text():
    first, second, other = (paragraph(run(line, BOLD)) for line in ("Delivery of Goods and", "Passing of Risk", "Fees"))
    found = outline(document(docx(first + second + PROSE + other + PROSE)))
    assert found == [(1, "Delivery of Goods and"), (2, "Passing of Risk"), (1, "Fees")]


@pytest.mark.parametrize(
    "content",
    [
        run("The Buyer pays all of the costs.", BOLD),
        run("Note", BOLD) + run(" on delivery"),
        run("甲方：某公司", BOLD),
        run("Table 2 Fees", BOLD),
        run("Signed ______", BOLD),
    ],
)
def test_bold_text_that_is_no_title_is_no_heading(content):
    assert document(docx(PROSE + paragraph(content) + PROSE)).headings == []


def test_bold_is_only_stress_where_the_author_uses_heading_styles():
    body = paragraph("Goods", style="Heading1") + paragraph(run("Important", BOLD)) + PROSE
    assert outline(document(docx(body + paragraph("Fees", style="Heading1") + PROSE))) == [(1, "Goods"), (1, "Fees")]


def test_a_list_item_in_a_heading_style_is_no_heading():
    body = paragraph("Warranties", member(0), "Heading1") + paragraph("Goods are new; and", member(2), "Heading1")
    assert outline(document(docx(body, numbering=OUTLINE))) == [(1, "1. Warranties")]


@pytest.mark.parametrize(
    ("first", "is_header"),
    [
        (row(cell("Item"), cell("Fee")), True),
        (row(cell(paragraph(run("Item", BOLD))), cell(paragraph(run("Fee in 2025", BOLD)))), True),
        (row(cell("Term"), cell("12 months")), False),
        (row(cell(paragraph(run("Seller", BOLD))), cell("The maker")), False),
    ],
)
def test_a_title_row_is_followed_by_column_names_unless_the_table_is_a_form(first, is_header):
    title = row(cell("Order", '<w:gridSpan w:val="2"/>'))
    found = document(docx(table(title, first, row(cell("Help"), cell("7")))))
    assert headers(found) == [found.text.splitlines()[: 1 + is_header]]


def test_a_cell_merged_downward_is_known_for_the_rows_that_it_covers():
    rows = [row(cell("North", '<w:vMerge w:val="restart"/>'), cell("1")), row(cell("", "<w:vMerge/>"), cell("2"))]
    found = document(docx(table(row(cell("Area"), cell("Lot")), *rows, row(cell("South"), cell("3")))))
    assert [(one.text, found.text[one.start : one.end]) for one in found.merged_cells] == [("North", "|  | 2 |")]
