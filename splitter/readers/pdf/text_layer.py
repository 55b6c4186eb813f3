"""The characters that PDFium finds on a page, as lines, each with its place and style."""

import ctypes
import math
import re
import sys
from collections.abc import Iterator
from itertools import pairwise

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from splitter.readers.numerals import RAISED_DIGITS, superscript
from splitter.readers.pdf import lines, spacing
from splitter.readers.pdf.bare import bare
from splitter.readers.pdf.characters import HYPHEN, WIDE, is_wide, plain, with_bullets
from splitter.readers.pdf.frames import SKEW, Frame, Frames
from splitter.readers.pdf.lines import RAISED, SPREAD, WIDE_SPACE, Printed
from splitter.readers.pdf.model import Colour, Line, Style, names_bold, on_white

LETTER = 0.62  # ems: a little more than a digit takes
_SAMPLES = 9  # characters that tell which way up a page is

_PIECE = re.compile(rf"[^\s{HYPHEN}](?:[^\r\n{HYPHEN}]*\S)?{HYPHEN}?")
_LETTERS = re.compile(rf"[^\W\d_{RAISED_DIGITS}]+")
_DIGITS = re.compile(r"(?:(?<=[\d.,])|(?<=[\d.,]\r\n))[-−+]?\d+")  # those that follow a digit or a stop
_WORD = re.compile(r"\S+")
_WORD_OR_WIDE = re.compile(rf"[\ud800-\udbff][\udc00-\udfff]|[{WIDE}]|\S[^\s{WIDE}\ud800-\udbff]*")

_get_origin = bare(raw.FPDFText_GetCharOrigin)
_get_box = bare(raw.FPDFText_GetLooseCharBox)
_get_matrix = bare(raw.FPDFText_GetMatrix)
_get_size = bare(raw.FPDFText_GetFontSize)
_get_font = bare(raw.FPDFText_GetFontInfo)
_get_colour = bare(raw.FPDFText_GetFillColor)
_get_object = bare(raw.FPDFText_GetTextObject)
_get_mode = bare(raw.FPDFTextObj_GetTextRenderMode)
_is_generated = bare(raw.FPDFText_IsGenerated)


class TextLayer:
    """An index is that of a character, both for PDFium and in `text`."""

    def __init__(self, textpage: pdfium.PdfTextPage, frames: Frames, locations: bool) -> None:
        self._page = ctypes.byref(textpage.raw.contents)
        self._frames = frames
        self._locations = locations
        self._x, self._y = ctypes.c_double(), ctypes.c_double()
        self._box, self._matrix = raw.FS_RECTF(), raw.FS_MATRIX()
        self._to_x, self._to_y, self._to_box, self._to_matrix = map(
            ctypes.byref, (self._x, self._y, self._box, self._matrix)
        )
        self._channels = [ctypes.c_uint() for _ in "RGBA"]
        self._to_channels = list(map(ctypes.byref, self._channels))
        self._font = ctypes.create_string_buffer(128)
        self.text = _DIGITS.sub(self._with_powers, with_bullets(_characters(textpage)))

    def lines(self) -> list[Line]:
        return lines.joined(self._pieces())

    def is_invisible(self) -> bool:
        """Whether the text is only there to be searched, as on a scan that has been through OCR."""
        word = _WORD.search(self.text, len(self.text) // 2)
        return word is not None and self._mode(word.start()) == raw.FPDF_TEXTRENDERMODE_INVISIBLE

    def _with_powers(self, digits: re.Match[str]) -> str:
        """A digit that is raised after a number or a sentence must not join it. Offsets stay."""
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
                if piece := self._piece(*row, frame):
                    yield piece

    def _is_shown(self, first: int, last: int) -> bool:
        shows, origin = self._frames.shows, self._origin
        return shows(*origin(first)) or shows(*origin((first + last) // 2)) or shows(*origin(last))

    def _row_starts(self, start: int, end: int, frame: Frame) -> list[int]:
        """PDFium sometimes leaves a line break out. The last entry is `end`."""
        starts = [start]
        baseline = frame.point(*self._origin(start))[1]
        drop = abs(frame.point(*self._origin(end - 1))[1] - baseline)
        if drop > 1 and drop > (limit := self._size(start)):
            for index in range(start + 1, end):
                if not self.text[index].isspace():
                    y = frame.point(*self._origin(index))[1]
                    if abs(y - baseline) > limit:
                        starts.append(index)
                    baseline = y
        return [*starts, end]

    def _piece(self, start: int, end: int, frame: Frame) -> Line | None:
        printed = self.text[start:end].rstrip()
        end = start + len(printed)
        spans = [word.span() for word in _WORD.finditer(self.text, start, end)]
        parts = words = self._printed(spans, frame)
        if not words:
            return None
        samples = self._samples(start, end - 1)
        size, typical = sorted([(self._size(index), index) for index in samples])[1]
        style = Style(round(size, 1), all(map(self._is_bold, samples)))
        if any(right - left > (LETTER * len(text) + 1) * size for text, left, right, _ in words if text.isascii()):
            spans = [part for span in spans for part in self._unspread(*span, frame)]
            parts = words = self._printed(spans, frame)
        if (tracking := spacing.tracking(words, size)) or not printed.isascii():
            misplaced = spacing.is_misplaced(words)
            words = self._closed_up(words, spans, style.size, tracking)
            if misplaced or self._locations:
                found = [part.span() for part in _WORD_OR_WIDE.finditer(self.text, start, end)]
                parts = self._printed(found, frame) if len(found) > len(spans) else parts
            if misplaced and (ordered := spacing.from_left(parts, size)):
                parts, words = ordered, spacing.words(ordered, size)
        baseline = frame.point(*self._origin(typical))[1]
        piece = lines.piece(words, baseline, style, frame)
        piece.colour = self._colour(typical)
        if self._locations:
            lines.locate(piece, parts, self._frames, frame)
        return piece

    def _printed(self, spans: list[tuple[int, int]], frame: Frame) -> list[Printed]:
        """This loop runs for every word, so it calls nothing of ours that it can do without."""
        page, text, x, y, box = self._page, self.text, self._x, self._y, self._box
        to_x, to_y, to_box = self._to_x, self._to_y, self._to_box
        upright, (_, _, _, x0, y0) = frame.cos == 1, frame
        printed = []
        for start, end in spans:
            word = text[start:end]
            if not (word.isascii() and word.isprintable()) and not (word := plain(word)):
                continue
            _get_origin(page, start, to_x, to_y)
            _get_box(page, end - 1, to_box)
            if upright:
                left, baseline, right = x.value - x0, -y.value - y0, box.right - x0
            else:
                left, baseline = frame.point(x.value, y.value)
                right = max(frame.point(box.left, box.bottom)[0], frame.point(box.right, box.top)[0])
            printed.append((word, left, right if right > left else left, baseline))
        return printed

    def _unspread(self, start: int, end: int, frame: Frame) -> Iterator[tuple[int, int]]:
        """A file may reach a table's next cell by the spacing of its letters, and PDFium then sees no space."""
        lefts = [frame.point(*self._origin(index))[0] for index in range(start, end)]
        em = self._size(start)
        cuts = [index for index, (a, b) in enumerate(pairwise(lefts), start + 1) if b - a > SPREAD * em]
        return pairwise([start, *cuts, end] if self.text[start:end].isascii() else [start, end])

    def _closed_up(
        self, words: list[Printed], spans: list[tuple[int, int]], em: float, tracking: float
    ) -> list[Printed]:
        """Without the spaces that are only PDFium's guess: in spaced-out type, and among single Chinese characters."""
        if len(spans) > len(words):
            spans = [(start, end) for start, end in spans if plain(self.text[start:end])]
        closed = words[:1]
        for word, span in zip(words[1:], spans[1:], strict=True):
            text, left, right, baseline = closed[-1]
            tracked = tracking and word[1] - right < tracking and _is_generated(self._page, span[0] - 1) == 1
            if tracked or (word[1] - right <= WIDE_SPACE * em and self._only_spread(*span)):
                closed[-1] = text + word[0], left, max(right, word[2]), baseline
            else:
                closed.append(word)
        return closed

    def _only_spread(self, start: int, end: int) -> bool:
        if not (is_wide(self.text[start]) and is_wide(self.text[start - 2])):
            return False
        single = end - start == 1 or not self.text[max(0, start - 3) : start - 2].strip()
        return single and _is_generated(self._page, start - 1) == 1

    def _samples(self, first: int, last: int) -> list[int]:
        """Three characters that stand for a piece's style: not its bullet, nor a footnote's mark."""
        words = list(_LETTERS.finditer(self.text, first, last + 1))
        if not words:
            return [first] * 3
        return [words[0].start(), sum(words[len(words) // 2].span()) // 2, words[-1].end() - 1]

    def _frame(self, first: int, last: int) -> Frame:
        degrees = self._degrees(first)
        frame = self._frames.along(degrees)
        if first < last and is_wide(self.text[first]) and is_wide(self.text[first + 1]):
            (x0, y0), (x1, y1) = frame.point(*self._origin(first)), frame.point(*self._origin(first + 1))
            if y1 - y0 > 2 * abs(x1 - x0):  # vertical writing, which reads as if it were turned clockwise
                return self._frames.along(degrees - 90)
        return frame

    def _degrees(self, index: int) -> float:
        _get_matrix(self._page, index, self._to_matrix)
        return math.degrees(math.atan2(self._matrix.b, self._matrix.a))

    def _origin(self, index: int) -> tuple[float, float]:
        _get_origin(self._page, index, self._to_x, self._to_y)
        return self._x.value, self._y.value

    def _size(self, index: int) -> float:
        _get_matrix(self._page, index, self._to_matrix)
        size: float = abs(_get_size(self._page, index)) * math.hypot(self._matrix.c, self._matrix.d)
        if size < 2:  # a bitmap font, which scales its own glyphs
            _get_box(self._page, index, self._to_box)
            return max(float(self._box.top - self._box.bottom), 1.0)
        return size

    def _is_bold(self, index: int) -> bool:
        self._font.value = b""
        _get_font(self._page, index, self._font, len(self._font), None)
        # Most Chinese fonts have no bold, so word processors stroke the outline too.
        return names_bold(self._font.value) or self._mode(index) == raw.FPDF_TEXTRENDERMODE_FILL_STROKE

    def _colour(self, index: int) -> Colour:
        _get_colour(self._page, index, *self._to_channels)
        red, green, blue, alpha = self._channels
        return on_white(red.value, green.value, blue.value, alpha.value)

    def _mode(self, index: int) -> int:
        return int(_get_mode(_get_object(self._page, index)))


def is_upside_down(textpage: pdfium.PdfTextPage, rotation: int) -> bool:
    """Whether most of the text is, on a page that is shown with this rotation."""
    count, matrix = textpage.count_chars(), raw.FS_MATRIX()
    votes = []
    for index in range(0, count, count // _SAMPLES + 1):
        if not raw.FPDFText_IsGenerated(textpage, index) and raw.FPDFText_GetMatrix(textpage, index, matrix):
            votes.append(abs((math.degrees(math.atan2(matrix.b, matrix.a)) - rotation) % 360 - 180) <= SKEW)
    return 2 * sum(votes) > len(votes)


def _characters(textpage: pdfium.PdfTextPage) -> str:
    """One for each of PDFium's indexes. Its whole text is quicker to get, but may leave some out."""
    count = textpage.count_chars()
    whole: str = textpage.get_text_range(errors="surrogatepass")
    if len(whole) == count:
        return whole.replace("\ufffe", HYPHEN)
    codes = (raw.FPDFText_GetUnicode(textpage.raw, index) for index in range(count))
    return "".join([chr(code) if code <= sys.maxunicode else "\ufffd" for code in codes])
