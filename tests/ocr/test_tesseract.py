import sys
import tempfile

import psutil
import pytest

from splitter.ocr import programs
from splitter.ocr.programs import OcrError
from splitter.ocr.tesseract import Tesseract
from tests.ocr.scans import CROP, photo, saved, scan
from tests.readers.pdf.making import lines, pdf, rule, text

FIRST, SECOND = "The buyer pays within thirty days.", "The seller delivers the goods."

# Strokes on a square of ten, so that the test needs no Chinese font.
STROKES = {
    "王": [(1, 1, 9, 1), (1.5, 5, 8.5, 5), (0, 9.3, 10, 9.3), (5, 1, 5, 9.3)],
    "山": [(5, 0, 5, 9), (1, 3, 1, 9), (9, 3, 9, 10), (1, 9, 9, 9)],
    "工": [(1, 1.5, 9, 1.5), (5, 1.5, 5, 9), (0, 9, 10, 9)],
    "业": [(3.6, 0, 3.6, 9.3), (6.4, 0, 6.4, 9.3), (0, 9.3, 10, 9.3), (0.7, 2.5, 2.2, 6.8), (9.3, 2.5, 7.6, 6.8)],
}


async def read(tesseract, data, pages=(1,)):
    with tempfile.TemporaryFile() as file:
        file.write(data)
        return await tesseract.read(file, pages)


async def test_only_the_pages_asked_for_are_read(tesseract):
    scanned = pdf(scan(text(FIRST)), scan(text(SECOND)), scan(text(FIRST)), page_keys=CROP)
    assert await read(tesseract, scanned, [2]) == ["", SECOND]


@pytest.mark.parametrize("format", ["PNG", "JPEG", "GIF", "BMP", "WEBP"])
async def test_an_image_is_one_page(tesseract, format):
    assert await read(tesseract, saved(photo(text(FIRST)), format)) == [FIRST]


async def test_each_frame_of_a_fax_is_a_page(tesseract):
    fax = saved(photo(text(FIRST)), "TIFF", save_all=True, append_images=[photo(text(SECOND))])
    assert await read(tesseract, fax) == [FIRST, SECOND]


async def test_a_sideways_scan_is_read(tesseract):
    image = photo(lines(FIRST, SECOND, FIRST, SECOND, y=40)).rotate(90, expand=True)
    (page,) = await read(tesseract, saved(image, "PNG"))
    assert page.split() == f"{FIRST} {SECOND} {FIRST} {SECOND}".split()


async def test_chinese_is_read_with_no_spaces(tesseract):
    page = "0.8 w " + "".join(
        rule(72 + 12 * at + x0, 80 + y0, 72 + 12 * at + x1, 80 + y1)
        for at, character in enumerate("王山工业")
        for x0, y0, x1, y1 in STROKES[character]
    )
    assert await read(Tesseract(["chi_sim"]), saved(photo(page), "PNG")) == ["王山工业"]


async def test_a_list_of_file_names_is_not_followed(tesseract, tmp_path):
    (path := tmp_path / "private.png").write_bytes(saved(photo(text(FIRST)), "PNG"))
    with pytest.raises(OcrError, match="not a PDF or a PNG"):
        await read(tesseract, f"{path}\n".encode())


@pytest.mark.parametrize(
    ("data", "cause"),
    [(b"\x89PNG\r\n\x1a\n" + b"cut off" * 9, "the image"), (b"%PDF-1.4 cut", "page 2"), (pdf(""), "page 2")],
    ids=["image", "pdf", "no such page"],
)
async def test_what_cannot_be_read_is_named(tesseract, data, cause):
    with pytest.raises(OcrError, match=f"{cause} could not be read"):
        await read(tesseract, data, [2])


@pytest.mark.parametrize(
    ("code", "seconds", "cause"),
    [("import signal; signal.pause()", 0.2, "took more than"), (f"bytes({programs.MEMORY_BYTES})", 60, "too large")],
)
async def test_a_program_that_hangs_or_swells_is_ended(code, seconds, cause):
    with tempfile.TemporaryFile() as file, pytest.raises(OcrError, match=cause):
        await programs.run([sys.executable, "-c", code], file, seconds, "no good")
    assert not [child for child in psutil.Process().children() if code in child.cmdline()]
