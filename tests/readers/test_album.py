"""What goes to the converter, and where its answer stands."""

import pypdfium2
import pytest
import urllib3
from PIL import Image

from splitter.document import storing
from splitter.readers import File, read
from splitter.readers.album import for_converter
from splitter.readers.converted import with_pages, with_text
from tests.ocr.scans import saved
from tests.readers.pdf import making
from tests.readers.samples import (
    cell,
    document,
    docx,
    links,
    outline,
    paragraph,
    png,
    pptx,
    refusal,
    row,
    table,
    unzipped,
    zipped,
)
from tests.readers.test_converted import pages
from tests.readers.test_mail import SEPARATOR, mail
from tests.readers.test_pptx import shape
from tests.support.waiting import until

LINE = making.text("Hens lay an egg a day.")
SCAN = making.picture()
GREYS = [png(600, 600, (grey,) * 3) for grey in (0, 100, 200)]


def sent(data, **options):
    """The waiting document, and the grey in the middle of each page that the converter is to read."""
    file = File(data, has_converter=True, **options)
    waiting, upload, numbers = for_converter(read(file), file)
    pdf = pypdfium2.PdfDocument(upload.data) if numbers else None
    images = [pdf[number - 1].render(scale=0.2, grayscale=True).to_pil() for number in numbers]
    greys = [round(image.getpixel((image.width // 2, image.height // 2)), -1) for image in images]
    return storing.load(storing.dump(waiting)), greys


def drawing(number):
    return paragraph(f'<w:r><w:drawing><a:blip r:embed="image{number}"/></w:drawing></w:r>')


def word_file(body, *images):
    targets = links(**{f"image{n}": f"{n}.png" for n in range(len(images))})
    files = {f"word/{n}.png": image for n, image in enumerate(images)}
    return zipped(unzipped(docx(body)) | {"word/_rels/document.xml.rels": targets} | files)


def deck(*slides):
    """Each slide is its text and its picture."""
    picture = '<p:pic><p:blipFill><a:blip r:embed="image"/></p:blipFill></p:pic>'
    members = {}
    for number, (_, image) in enumerate(reversed(slides), 1):
        members |= {
            f"ppt/slides/_rels/{number}.xml.rels": links(image=f"{number}.png"),
            f"ppt/slides/{number}.png": image,
        }
    return pptx(*(picture + (shape(text, (0, 0)) if text else "") for text, _ in slides), members=members)


def test_a_pictures_text_stands_where_it_stood_or_after_its_table():
    body = drawing(0) + paragraph("One") + table(row(cell(drawing(1)), cell("a")), row(cell("b"), cell("c")))
    data = word_file(body + paragraph("Two") + drawing(2), *GREYS)
    assert sent(data)[1] == []
    waiting, greys = sent(data, ocr="pictures")
    found = with_pages(waiting, ["First", "Second", "Third"])
    assert found.text == "First\n\nOne\n\n|  | a |\n| b | c |\n\nSecond\n\nTwo\n\nThird"
    assert (greys, len(found.tables), found.pictures, found.warnings) == ([0, 100, 200], 1, [], [])


def test_icons_logos_and_drawings_are_not_sent_and_a_repeated_diagram_is_sent_once():
    images = png(32, 32), png(300, 120), GREYS[0], b"EMF", GREYS[1]
    body = paragraph("One") + "".join(map(drawing, [0, 1, 1, 2, 2, 2, 3, 4, 4]))
    waiting, greys = sent(word_file(body, *images), ocr="pictures")
    found = with_pages(waiting, ["Plan"])
    assert (greys, found.text, len(found.pictures)) == ([100], "One\n\nPlan\n\nPlan", 7)
    assert [warning["code"] for warning in found.warnings] == ["content_left_out"]
    assert sent(word_file(paragraph("One") + drawing(0) * 3, GREYS[0]), ocr="pictures")[1] == []


@pytest.mark.parametrize(("title", "ocr"), [("", "auto"), ("Hens", "pictures")])
def test_each_slide_gets_its_own_pictures_text(title, ocr):
    waiting, greys = sent(deck(("", GREYS[0]), (title, GREYS[1]), ("", png(9, 9)), ("", GREYS[2])), ocr=ocr)
    found = with_pages(waiting, ["One", "Two", "Four"])
    assert [page.split() for page in pages(found)] == [["One"], [*title.split(), "Two"], [], ["Four"]]
    assert (greys, [origin.place["page"] for origin in found.origins]) == ([0, 100, 200], [1, 2, 4])


def test_a_pdfs_scans_and_pictures_go_together():
    figure = making.picture(72, 200, 200, 200, (120, 120, bytes(120 * 120)))
    data = making.pdf(SCAN + making.text("p. 1", y=820), LINE + figure, SCAN)
    waiting, greys = sent(data, ocr="pictures")
    found = with_pages(waiting, ["One", "Figure", "Three"])
    assert (greys, pages(found)) == ([130, 0, 130], ["One\n\n", "Hens lay an egg a day.\n\nFigure\n\n", "Three"])


def test_all_ignores_a_pdfs_own_text():
    waiting, greys = sent(making.pdf(LINE, LINE), ocr="all")
    assert (len(greys), pages(with_pages(waiting, ["One", "Two"]))) == (2, ["One\n\n", "Two"])


def test_without_a_converter_all_fails_and_pictures_warns():
    assert refusal(making.pdf(LINE), ocr="all").code == "needs_ocr"
    assert refusal(deck(("", GREYS[0])), ocr="pictures").code == "needs_ocr"
    assert [warning["code"] for warning in document(deck(("Hens", GREYS[0])), ocr="pictures").warnings] == ["needs_ocr"]


def test_scans_in_an_archive_return_under_their_names():
    frames = [Image.new("L", (200, 200), grey) for grey in (0, 200)]
    fax = saved(frames[0], "TIFF", save_all=True, append_images=frames[1:])
    clear = saved(Image.new("LA", (200, 200)), "PNG")
    data = zipped({"a.pdf": making.pdf(LINE, SCAN), "in.zip": zipped({"fax": fax}), "b.png": clear, "c.txt": "End"})
    waiting, greys = sent(data, locations=True)
    found = with_pages(waiting, ["Scan", "# Fax", "More", "Photo"])
    assert greys == [130, 0, 200, 260]
    assert found.text.split("\n\n")[2:] == ["Scan", "in.zip", "fax", "# Fax", "More", "b.png", "Photo", "c.txt", "End"]
    assert outline(found)[1:5] == [(1, "in.zip"), (2, "fax"), (3, "Fax"), (1, "b.png")]
    places = [(origin.place["file"], origin.place.get("page")) for origin in found.origins[-5:-1]]
    assert places == [("a.pdf", 2), ("in.zip/fax", 1), ("in.zip/fax", 2), ("b.png", 1)]
    assert with_text(waiting, "All").text.split("\n\n")[2:5] == ["All", "in.zip", "fax"]
    assert [warning["code"] for warning in with_pages(waiting, ["Scan"]).warnings] == ["needs_ocr"]


def test_a_mailboxs_pasted_pictures_are_sent_but_not_its_signatures_logo():
    mails = [mail() for _ in range(3)]
    for message, image in [*((each, GREYS[0]) for each in mails), (mails[1], GREYS[1])]:
        message.add_related(image, "image", "png", cid="<a>")
    waiting, greys = sent(b"\n".join(SEPARATOR + bytes(each) for each in mails), ocr="pictures")
    assert (greys, with_pages(waiting, ["Pasted"]).text.split("\n\n")[5:8]) == ([100], ["Hens lay.", "Pasted", "Farm"])


def test_a_job_sends_a_mails_scans_in_one_request(site):
    site.start(converter_url=site.web.converter_url)
    crm = site.business()
    source = site.web.serve("/mail", bytes(mail(scan=making.pdf(SCAN), photo=GREYS[0])))
    assert crm.result(crm.submit("off", source, options={"ocr": "off"}))["warnings"][0]["code"] == "content_left_out"
    crm.submit("auto", source, include_text=True)
    [conversion] = until(lambda: site.web.conversions)
    assert (conversion.pages, len(pypdfium2.PdfDocument(conversion.file))) == ("1,2", 2)
    urllib3.request("POST", conversion.callback_url, json={"pages": ["One", "Two"]})
    assert crm.result("auto")["text"].endswith("scan\n\nOne\n\nphoto\n\nTwo")
