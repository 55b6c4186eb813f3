import pytest

import splitter
from tests.readers.samples import cell, docx, paragraph, row, style, table

PROSE = "The depot ships on every working day. " * 3
ROWS = "| Zone | Fee |\n|---|---|\n" + "".join(f"| Zone {number} | {number} |\n" for number in range(12))


def holding(result, words):
    return next(chunk.text for chunk in result.chunks if words in chunk.text)


@pytest.mark.parametrize("caption", ["Table 2: Frozen", "TABLE IV Frozen", "**Table A.1.** Frozen", "表3-1 Frozen"])
def test_a_caption_goes_with_the_first_rows(caption):
    result = splitter.split_text(f"{PROSE}\n\n{caption}\n\n{ROWS}", format="markdown", max_size=160)
    assert "Zone 0" in holding(result, "Frozen")


@pytest.mark.parametrize("sentence", ["Table 2 lists Frozen goods.", "表3是 Frozen 的费用。"])
def test_a_sentence_about_a_table_is_prose(sentence):
    result = splitter.split_text(f"{PROSE}\n\n{sentence}\n\n{ROWS}", format="markdown", max_size=160)
    assert "depot" in holding(result, "Frozen")


def test_a_caption_below_goes_with_the_last_rows():
    for max_size in range(130, 240, 10):
        result = splitter.split_text(f"{ROWS}\nTable 2: Frozen\n\n{PROSE}", format="markdown", max_size=max_size)
        assert "Zone 11" in holding(result, "Frozen")


def test_a_caption_style_needs_no_number(tmp_path):
    rows = [row(cell(f"Zone {number}"), cell("4")) for number in range(20)]
    body = paragraph(PROSE) + paragraph("Frozen goods", style="a3") + table(*rows)
    (tmp_path / "a.docx").write_bytes(docx(body, styles=style("a3", "caption")))
    assert "Zone 0" in holding(splitter.split_file(tmp_path / "a.docx", max_size=160), "Frozen")
