"""Where text and pictures stand in Word files and slides."""

import pytest

from tests.readers.samples import cell, document, docx, links, paragraph, pptx, row, run, slide, table, unzipped, zipped
from tests.readers.test_pptx import SLIDE_LINKS, line, shape

NEW_PAGE = "<w:r><w:lastRenderedPageBreak/></w:r>"
BREAK = '<w:r><w:br w:type="page"/></w:r>'
PICTURES = '<a:blip r:embed="image"/><a:blip r:link="elsewhere"/>'
WIDTH, HEIGHT = 9_144_000, 6_858_000  # of a slide


def places(data, *keys):
    found = document(data, locations=True)
    return [(found.text[one.start : one.end].strip(), *(one.place[key] for key in keys)) for one in found.origins]


def test_paragraphs_are_counted_with_empty_ones_and_those_in_tables():
    body = paragraph("One") + "<w:p/>" + table(row(cell("a"), cell("b"))) + paragraph("Last")
    assert places(docx(body), "paragraph", "page") == [
        ("One", 1, None),
        ("a", 3, None),
        ("b", 4, None),
        ("Last", 5, None),
    ]


def test_pages_are_those_that_word_recorded_and_a_typed_break_counts_once():
    body = paragraph(run("One ") + NEW_PAGE + run("two") + BREAK) + paragraph(NEW_PAGE + run("Three"))
    assert places(docx(body), "paragraph", "page") == [("One", 1, 1), ("two", 1, 2), ("Three", 2, 3)]


def test_cells_that_tell_of_the_same_new_page_turn_it_once():
    cells = [cell(paragraph(NEW_PAGE + run(text))) for text in "ab"]
    body = paragraph("One") + table(row(*cells)) + paragraph("Last")
    assert places(docx(body), "page") == [("One", 1), ("a", 2), ("b", 2), ("Last", 2)]


def test_a_note_has_the_place_of_its_mark():
    body = paragraph("One") + paragraph(run("Two") + '<w:r><w:footnoteReference w:id="1"/></w:r>') + paragraph("Three")
    data = docx(body, footnotes=f'<w:footnote w:id="1">{paragraph("Net.")}</w:footnote>')
    assert places(data, "paragraph") == [("One", 1), ("Two[1]", 2), ("[1]", 2), ("Net.", 2), ("Three", 3)]


def test_a_stored_picture_has_its_place_and_a_linked_one_has_none():
    members = unzipped(
        docx(paragraph("One") + paragraph(f"<w:r><w:drawing>{PICTURES}</w:drawing></w:r>") + paragraph("Two"))
    )
    members |= {"word/_rels/document.xml.rels": links(image="a.png"), "word/a.png": "x"}
    assert [(one.start, one.name) for one in document(zipped(members)).pictures] == [(len("One"), "word/a.png")]


def area(left, top, width, height, turn="", inner=""):
    offset = f'<a:off x="{left * WIDTH:.0f}" y="{top * HEIGHT:.0f}"/>'
    return f'<a:xfrm {turn}>{offset}<a:ext cx="{width * WIDTH:.0f}" cy="{height * HEIGHT:.0f}"/>{inner}</a:xfrm>'


def box(frame):
    return f"<p:sp><p:spPr>{frame}</p:spPr><p:txBody>{line('Text')}</p:txBody></p:sp>"


def grouped(frame, content):
    return f"<p:grpSp><p:grpSpPr>{frame}</p:grpSpPr>{content}</p:grpSp>"


WHOLE_SLIDE = f'<a:chOff x="0" y="0"/><a:chExt cx="{WIDTH}" cy="{HEIGHT}"/>'


@pytest.mark.parametrize(
    ("shapes", "expected"),
    [
        (box(area(0.1, 0.2, 0.3, 0.4)), [0.1, 0.2, 0.4, 0.6]),
        (box(area(0.8, -0.1, 0.4, 0.3)), [0.8, 0, 1, 0.2]),
        (box(area(0.2, 0.4, 0.6, 0.2, 'rot="5400000"')), [0.425, 0.1, 0.575, 0.9]),
        (grouped(area(0.5, 0.5, 0.5, 0.5, inner=WHOLE_SLIDE), box(area(0, 0, 0.5, 0.2))), [0.5, 0.5, 0.75, 0.6]),
        (grouped(area(0, 0, 1, 1, 'flipH="1"', WHOLE_SLIDE), box(area(0, 0, 0.2, 0.2))), [0.8, 0, 1, 0.2]),
    ],
    ids=["plain", "over the edge", "turned", "in a scaled group", "in a flipped group"],
)
def test_a_shapes_box_is_where_a_viewer_sees_it(shapes, expected):
    assert places(pptx("", shapes), "page", "box") == [("Text", 2, expected)]


def test_speaker_notes_have_a_page_and_no_box():
    members = {SLIDE_LINKS: links(notesSlide="../notes.xml"), "ppt/notes.xml": slide(shape("Say this", (0, 0)))}
    assert places(pptx("", members=members), "page", "box") == [("Say this", 1, None)]


def test_a_slides_picture_stands_after_the_text_above_it():
    picture = f"<p:pic><p:blipFill>{PICTURES}</p:blipFill><p:spPr>{area(0, 0.4, 0.5, 0.2)}</p:spPr></p:pic>"
    members = {SLIDE_LINKS: links(image="../a.png"), "ppt/a.png": "x"}
    found = document(pptx(picture + shape("Below", (0, HEIGHT - 10)) + shape("Above", (0, 0)), members=members))
    assert [(one.start, one.name) for one in found.pictures] == [(len("Above"), "ppt/a.png")]
