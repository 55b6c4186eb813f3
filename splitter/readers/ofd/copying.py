"""Copy an OFD file's scans into a PDF, which is what a converter reads."""

import io
from contextlib import closing

import pypdfium2 as pdfium
import pypdfium2.raw as raw
from PIL import Image

from splitter.document.errors import SplitError
from splitter.readers.archive import naming_damage
from splitter.readers.file import File
from splitter.readers.ofd.package import Leaf, Package
from splitter.readers.ofd.surface import Placed, Surface, fill_colour, steps
from splitter.readers.pdf.source import PDFIUM

QUALITY = 90  # of a JPEG, the only kind of picture that PDFium keeps compressed

_UPRIGHT = pdfium.PdfMatrix(1, 0, 0, -1, 0, 1)  # PDF puts an image's first row at y = 1, and OFD at y = 0


def as_pdf(file: File, pages: list[int]) -> bytes:
    """It has as many pages as the file. Those listed have their pictures and filled shapes, and the rest are blank."""
    saved, wanted = io.BytesIO(), set(pages)
    with naming_damage(), PDFIUM, closing(pdfium.PdfDocument.new()) as pdf:
        for number, leaf in enumerate(Package(file).leaves, 1):
            with closing(pdf.new_page(1, 1)) as page:
                if number in wanted:
                    _copy(leaf, number, page)
        pdf.save(saved)
    return saved.getvalue()


def _copy(leaf: Leaf, number: int, page: pdfium.PdfPage) -> None:
    drawn = Surface(leaf, number)
    page.set_mediabox(*drawn.box)
    for path in drawn.paths:
        if path.element.get("Fill") == "true":
            raw.FPDFPage_InsertObject(page, _shape(path))
    for element, matrix in drawn.images:
        data = leaf.body.package.archive.read(leaf.body.media[element.get("ResourceID")])
        image = pdfium.PdfImage.new(page.pdf)
        image.load_jpeg(io.BytesIO(_jpeg(data, number)), inline=True)
        image.set_matrix(_UPRIGHT.multiply(matrix))
        page.insert_obj(image)
    page.gen_content()


def _shape(path: Placed) -> raw.FPDF_PAGEOBJECT:
    """Such as a letter that was converted to curves. An arc becomes a straight line."""
    shape = raw.FPDFPageObj_CreateNewPath(0, 0)
    for kind, operands in steps(path.element):
        if len(operands) == {"Q": 4, "B": 6}.get(kind):
            raw.FPDFPath_BezierTo(shape, *operands[:2], *operands[-4:])
        elif len(operands) >= 2:
            (raw.FPDFPath_MoveTo if kind in "SM" else raw.FPDFPath_LineTo)(shape, *operands[-2:])
    rule = raw.FPDF_FILLMODE_ALTERNATE if path.element.get("Rule") == "Even-Odd" else raw.FPDF_FILLMODE_WINDING
    raw.FPDFPath_SetDrawMode(shape, rule, False)
    raw.FPDFPageObj_SetFillColor(shape, *fill_colour(path.element), 255)
    raw.FPDFPageObj_Transform(shape, *path.matrix.get())
    return shape


def _jpeg(data: bytes, page: int) -> bytes:
    try:
        with Image.open(io.BytesIO(data)) as picture:
            if picture.format == "JPEG":
                return data
            paper = Image.new("L", picture.size, "white")
            shown = picture.convert("LA")
            paper.paste(shown, mask=shown)
    except (OSError, Image.DecompressionBombError) as error:
        message = f"the scan on page {page} is damaged, too large, or in a form such as JBIG2: export the file as PDF"
        raise SplitError("unreadable", message) from error
    paper.save(saved := io.BytesIO(), "JPEG", quality=QUALITY)
    return saved.getvalue()
