"""`python -m splitter.ocr.render PAGE` turns one page of the PDF on standard input into a grey image (PGM)."""

import math
import sys

import pypdfium2 as pdfium

DPI = 300  # what Tesseract's manual asks for
POINTS_PER_INCH = 72
MAX_PIXELS = 20_000_000  # above A3 at that resolution. Photo apps make pages a metre wide.


def main(number: int) -> None:
    page = pdfium.PdfDocument(sys.stdin.buffer)[number - 1]
    width, height = page.get_size()
    scale = min(DPI / POINTS_PER_INCH, math.sqrt(MAX_PIXELS / (width * height)))
    bitmap = page.render(scale=scale, grayscale=True)  # its rows have no padding
    sys.stdout.buffer.write(b"P5 %d %d 255\n" % (bitmap.width, bitmap.height) + bytes(bitmap.buffer))


if __name__ == "__main__":
    main(int(sys.argv[1]))
