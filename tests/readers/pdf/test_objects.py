"""These tell most on a machine with no Chinese font, such as CI's."""

import io

import pypdfium2 as pdfium

from splitter.readers import File, read
from tests.readers.pdf.making import HEIGHT, WIDTH, blocks, pdf, text

CLAUSE = "甲方应当按期交货。"
SINGLY = "".join(text(character, x=72 + 12 * at, size=12) for at, character in enumerate(CLAUSE))


def test_characters_drawn_singly_are_read_without_their_font():
    assert blocks(SINGLY) == [CLAUSE]


def test_so_are_those_of_a_page_that_is_placed_on_another():
    outer = pdfium.PdfDocument.new()
    page = outer.new_page(WIDTH, HEIGHT)
    page.insert_obj(pdfium.PdfDocument(pdf(SINGLY)).page_as_xobject(0, outer).as_pageobject())
    page.gen_content()
    outer.save(saved := io.BytesIO())
    assert read(File(saved.getvalue())).text == CLAUSE
