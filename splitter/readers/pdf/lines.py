"""A page's characters as lines, each with its place and style."""

import ctypes
import math
import re
import sys
from collections.abc import Iterator
from itertools import pairwise

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from splitter.readers.numerals import superscript
from splitter.readers.pdf.characters import HYPHEN, is_wide, plain, with_bullets
from splitter.readers.pdf.frames import Frame, Frames
from splitter.readers.pdf.model import Gap, Line, Style, Word

ASCENT = 0.8  # of an em. Fonts' own figures are often wrong.
SPACE = 0.15  # ems between two pieces of a line that make them two words
WIDE_SPACE = 0.4  # the same between Chinese characters, which justification moves apart
RAISED = (0.2, 0.7)  # ems above the baseline between which a smaller digit is a power or a footnote's mark

_PIECE = re.compile(rf"[^\s{HYPHEN}](?:[^\r\n{HYPHEN}]*\S)?{HYPHEN}?")
_LETTERS = re.compile(r"[^\W\d_⁰¹²³⁴-⁹]+")
_DIGITS = re.compile(r"(?:(?<=\d)|(?<=\d\r\n))[-−+]?\d+")  # those that follow a digit
_WORD = re.compile(r"\S+")
_BOLD = re.compile(rb"(?i)bold|black|heavy|demi|medi\b|simhei|heiti|(?:cm|sf|ec)(?:ss)?bx|[-,]bd?$")


class TextLayer:
    def __init__(self, textpage: pdfium.PdfTextPage, frames: Frames) -> None:
        self._page = textpage.raw
        self._frames = frames
        self._x, self._y = ctypes.c_double(), ctypes.c_double()
        self._box, self._matrix = raw.FS_RECTF(), raw.FS_MATRIX()
        self._font = ctypes.create_string_buffer(128)
        self.text = _DIGITS.sub(self._with_powers, with_bullets(_characters(textpage)))
        self.words: list[Word] = []  # the upright ones, once `lines` has been called

    def lines(self) -> list[Line]:
        lines: list[Line] = []
        for piece in self._pieces():
            # PDFium also breaks a line at a superscript or a change of font.
            if lines and piece.shares_row(last := lines[-1]) and piece.left > last.right - last.style.size:
                wide = is_wide(last.text[-1]) and is_wide(piece.text[0])
                apart = piece.left - last.right > (WIDE_SPACE if wide else SPACE) * last.style.size
                last.extend(piece, " " if apart else "")
            else:
                lines.append(piece)
        return lines

    def _with_powers(self, digits: re.Match[str]) -> str:
        """A digit that is raised after a number must not join it. Offsets stay."""
        start, end = digits.span()
        base = start - 3 if digits.string[start - 1] == "\n" else start - 1
        if not self._is_raised(end - 1, base):
            return digits[0]
        cut = next(index for index in range(start, end) if self._is_raised(index, base)) - start
        return digits[0][:cut] + superscript(digits[0][cut:])

    def _is_raised(self, index: int, base: int) -> bool:
        (x0, y0), (x1, y1) = self._origin(base), self._origin(index)
        if y0 == y1 or self._size(index) >= (em := self._size(base)):
            return False
        frame = self._frames.along(self._degrees(base))
        return RAISED[0] * em < frame.point(x0, y0)[1] - frame.point(x1, y1)[1] < RAISED[1] * em

    def _pieces(self) -> Iterator[Line]:
        for match in _PIECE.finditer(self.text):
            start, end = match.span()
            if not self._is_shown(start, end - 1):
                continue
            frame = self._frame(start, end - 1)
            for row in pairwise(self._row_starts(start, end, frame)):
                if (words := [word.span() for word in _WORD.finditer(self.text, *row)]) and (
                    piece := self._piece(words, frame)
                ):
                    yield piece

    def _is_shown(self, first: int, last: int) -> bool:
        return any(self._frames.shows(*self._origin(index)) for index in (first, (first + last) // 2, last))

    def _row_starts(self, start: int, end: int, frame: Frame) -> list[int]:
        """PDFium sometimes leaves a line break out. The last entry is `end`."""
        starts = [start]
        limit, baseline = self._size(start), frame.point(*self._origin(start))[1]
        if abs(frame.point(*self._origin(end - 1))[1] - baseline) > limit:
            for index in range(start + 1, end):
                if not self.text[index].isspace():
                    y = frame.point(*self._origin(index))[1]
                    if abs(y - baseline) > limit:
                        starts.append(index)
                    baseline = y
        return [*starts, end]

    def _piece(self, words: list[tuple[int, int]], frame: Frame) -> Line | None:
        samples = self._samples(words[0][0], words[-1][1] - 1)
        sizes = {index: self._size(index) for index in set(samples)}
        size, typical = sorted((sizes[index], index) for index in samples)[1]
        top = frame.point(*self._origin(typical))[1] - ASCENT * size
        style = Style(round(size, 1), all(map(self._is_bold, sizes)))
        line = Line("", math.inf, top, -math.inf, top + size, style, frame.angle)
        for start, end in words:
            self._add_word(line, start, end, frame)
        return line if line.text else None

    def _add_word(self, line: Line, start: int, end: int, frame: Frame) -> None:
        if not (text := plain(self.text[start:end])):
            return
        left, right = frame.point(*self._origin(start))[0], self._right(end - 1, frame)
        if line.text:
            blank = (left - line.right) / line.style.size
            if blank > 1:
                line.gaps += (Gap(len(line.text), line.right, left),)
            if text.isascii() or blank > WIDE_SPACE or not self._only_spread(start, end):
                line.text += " "
        line.text += text
        line.left, line.right = min(line.left, left), max(line.right, left, right)
        if not frame.angle:
            self.words.append(Word(text, left, right, (line.top + line.bottom) / 2))

    def _only_spread(self, start: int, end: int) -> bool:
        """Whether the space before a word is PDFium's guess, among Chinese characters that stand singly."""
        if not (is_wide(self.text[start - 2]) and is_wide(self.text[start])):
            return False
        single = end - start == 1 or not self.text[max(0, start - 3) : start - 2].strip()
        return single and raw.FPDFText_IsGenerated(self._page, start - 1) == 1

    def _samples(self, first: int, last: int) -> list[int]:
        """Three characters that stand for a piece's style: not its bullet, nor a footnote's mark."""
        words = [word.span() for word in _LETTERS.finditer(self.text, first, last + 1)] or [(first, first + 1)]
        start, end = words[len(words) // 2]
        return [words[0][0], (start + end) // 2, words[-1][1] - 1]

    def _frame(self, first: int, last: int) -> Frame:
        degrees = self._degrees(first)
        frame = self._frames.along(degrees)
        if first < last and is_wide(self.text[first]) and is_wide(self.text[first + 1]):
            (x0, y0), (x1, y1) = frame.point(*self._origin(first)), frame.point(*self._origin(first + 1))
            if y1 - y0 > 2 * abs(x1 - x0):  # vertical writing, which reads as if it were turned clockwise
                return self._frames.along(degrees - 90)
        return frame

    def _degrees(self, index: int) -> float:
        raw.FPDFText_GetMatrix(self._page, index, self._matrix)
        return math.degrees(math.atan2(self._matrix.b, self._matrix.a))

    def _origin(self, index: int) -> tuple[float, float]:
        raw.FPDFText_GetCharOrigin(self._page, index, self._x, self._y)
        return self._x.value, self._y.value

    def _right(self, index: int, frame: Frame) -> float:
        box = self._box
        raw.FPDFText_GetLooseCharBox(self._page, index, box)
        return max(frame.point(box.left, box.bottom)[0], frame.point(box.right, box.top)[0])

    def _size(self, index: int) -> float:
        raw.FPDFText_GetMatrix(self._page, index, self._matrix)
        scale = math.hypot(self._matrix.c, self._matrix.d)
        size: float = abs(raw.FPDFText_GetFontSize(self._page, index)) * scale
        if size < 2:  # a bitmap font, which scales its own glyphs
            raw.FPDFText_GetLooseCharBox(self._page, index, self._box)
            return max(float(self._box.top - self._box.bottom), 1.0)
        return size

    def _is_bold(self, index: int) -> bool:
        self._font.value = b""
        raw.FPDFText_GetFontInfo(self._page, index, self._font, len(self._font), None)
        if _BOLD.search(self._font.value):
            return True
        # Most Chinese fonts have no bold, so word processors stroke the outline too.
        mode = raw.FPDFTextObj_GetTextRenderMode(raw.FPDFText_GetTextObject(self._page, index))
        return bool(mode == raw.FPDF_TEXTRENDERMODE_FILL_STROKE)


def _characters(textpage: pdfium.PdfTextPage) -> str:
    """One for each of PDFium's indexes. Its whole text is quicker to get, but may leave some out."""
    count = textpage.count_chars()
    whole: str = textpage.get_text_range(errors="surrogatepass")
    if len(whole) == count:
        return whole.replace("\ufffe", HYPHEN)
    codes = (raw.FPDFText_GetUnicode(textpage.raw, index) for index in range(count))
    return "".join([chr(code) if code <= sys.maxunicode else "\ufffd" for code in codes])
