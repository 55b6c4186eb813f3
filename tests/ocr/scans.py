"""Pictures of text. They are small, since Tesseract's time goes by their area."""

import io

import pypdfium2

from tests.readers.pdf.making import HEIGHT, pdf, picture

WIDE, HIGH = 400, 160  # points, at the top left of the page
CROP = f"/CropBox[0 {HEIGHT - HIGH} {WIDE} {HEIGHT}]"


def photo(page):
    """A Pillow image of a page's drawing commands."""
    return pypdfium2.PdfDocument(pdf(page, page_keys=CROP))[0].render(scale=3, grayscale=True).to_pil()


def scan(page):
    """The drawing commands for a picture of a page."""
    image = photo(page)
    return picture(0, 0, WIDE, HIGH, (*image.size, image.tobytes()))


def saved(image, format, **options):
    image.save(buffer := io.BytesIO(), format, **options)
    return buffer.getvalue()
