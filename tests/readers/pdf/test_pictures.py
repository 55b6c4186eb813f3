import io

import pypdfium2 as pdfium
import pytest

from splitter.readers import File, read
from tests.readers.pdf.making import HEIGHT, WIDTH, document, lines, pdf, picture, text
from tests.readers.pdf.test_order import FIRST, SECOND

ABOVE, BELOW = "The words above the picture.", "The words below it."
PAGE = text(ABOVE) + text(BELOW, y=400) + picture(119, 210.5, 119, 84.2)


def before_each(found):
    return [found.text[: standing.start] for standing in found.pictures]


def test_a_picture_stands_between_its_blocks_with_its_name_and_place():
    found = document(text("The first page."), PAGE)
    assert before_each(found) == [f"The first page.\n\n{ABOVE}"]
    assert found.pictures[0][2:] == ("2/2", {"page": 2, "box": [0.2, 0.25, 0.4, 0.35]})


def test_a_picture_stands_in_its_own_column():
    page = text(ABOVE) + text(BELOW, y=400) + text("On the right.", x=320) + text("Far below.", x=320, y=400)
    assert before_each(document(page + picture(320, 200, 99, 99)))[0].endswith("On the right.")


def test_a_picture_does_not_part_a_sentence_that_runs_over_a_page():
    found = document(lines(*FIRST), picture(72, 20, 50, 50) + lines(*SECOND) + text(BELOW, y=400))
    assert before_each(found) == [" ".join(FIRST + SECOND)]


def test_a_picture_in_a_form_is_where_the_form_puts_it():
    outer = pdfium.PdfDocument.new()
    page, form = outer.new_page(WIDTH, HEIGHT), pdfium.PdfDocument(pdf(PAGE)).page_as_xobject(0, outer).as_pageobject()
    form.transform(pdfium.PdfMatrix().scale(0.5, 0.5))
    page.insert_obj(form)
    page.gen_content()
    outer.save(saved := io.BytesIO())
    [found] = read(File(saved.getvalue())).pictures
    assert found[2:] == ("1/0/2", {"page": 1, "box": [0.1, 0.625, 0.2, 0.675]})


@pytest.mark.parametrize(
    "page",
    [picture(), picture() + "3 Tr " + text(ABOVE), text(ABOVE) + picture(700, 100, 50, 50)],
    ids=["scan", "scan with a text layer", "off the page"],
)
def test_what_is_no_unread_picture(page):
    assert document(text("The first page."), page).pictures == []
