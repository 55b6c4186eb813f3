"""Read the pages of a PDF or an image with Tesseract."""

import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from typing import IO

from splitter.ocr import programs, prose
from splitter.ocr.programs import OcrError

PAGE_S = 300  # for one page of a PDF; a dense one takes about 15
IMAGE_S = 1800  # for an image, which may be a fax of many pages
PAGE_BREAK = "\f"

# Tesseract takes any input that is not an image for a list of files and URLs to read, so nothing else may reach it.
_IMAGE = re.compile(rb"\x89PNG\r\n\x1a\n|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|BM.{4}\0{4}|RIFF.{4}WEBP", re.DOTALL)
_HEAD = 1024  # a PDF's signature may stand anywhere in this many bytes


class Tesseract:
    def __init__(self, languages: Sequence[str]) -> None:
        """Raises OcrError if the program or a language is missing."""
        program = shutil.which("tesseract")
        if program is None:
            raise OcrError(
                "tesseract is not on PATH: install Debian's tesseract-ocr and tesseract-ocr-chi-sim, "
                "or conda-forge's tesseract"
            )
        listing = subprocess.run([program, "--list-langs"], capture_output=True, text=True).stdout
        installed = listing.splitlines()[1:]
        if missing := [language for language in languages if language not in installed]:
            raise OcrError(
                f"Tesseract has no data for {', '.join(missing)}: install it, or choose --languages from "
                f"those that it has ({', '.join(installed) or 'none'})"
            )
        # Mode 1 also finds a page's orientation, so that a sideways scan is read.
        self._command = [program, "stdin", "stdout", "-l", "+".join(languages), "--psm", "1"]

    async def read(self, file: IO[bytes], pages: Sequence[int]) -> list[str]:
        """The text of each page from the first: of a PDF, blank but for `pages`; of an image, every frame's."""
        file.seek(0)
        head = file.read(_HEAD)
        if _IMAGE.match(head):
            return await self._recognise(file, IMAGE_S, "the image could not be read")
        if b"%PDF-" not in head:
            raise OcrError("the file is not a PDF or a PNG, JPEG, TIFF, GIF, BMP or WebP image: save it as one of them")
        texts = {number: await self._read_page(file, number) for number in pages}
        return [texts.get(number, "") for number in range(1, max(pages) + 1)]

    async def _read_page(self, pdf: IO[bytes], number: int) -> str:
        failure = f"page {number} could not be read"
        render = [sys.executable, "-m", "splitter.ocr.render", str(number)]
        with tempfile.TemporaryFile() as image:
            image.write(await programs.run(render, pdf, PAGE_S, failure))
            return (await self._recognise(image, PAGE_S, failure))[0]

    async def _recognise(self, image: IO[bytes], seconds: float, failure: str) -> list[str]:
        output = await programs.run(self._command, image, seconds, failure)
        return [prose.tidy(page) for page in output.decode(errors="replace").split(PAGE_BREAK)]
