"""Make words and lines of a page's characters, however its text objects divide them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, groupby, pairwise
from xml.etree.ElementTree import Element

from splitter.readers.numerals import superscript
from splitter.readers.ofd import glyphs
from splitter.readers.ofd.glyphs import Glyph
from splitter.readers.ofd.surface import Placed
from splitter.readers.pdf import lines
from splitter.readers.pdf.characters import is_wide, plain
from splitter.readers.pdf.frames import Frames
from splitter.readers.pdf.lines import OFF_LINE, RAISED, SPREAD, WIDE_SPACE, Printed
from splitter.readers.pdf.model import Line, Style

SPACE = 0.17  # ems past a letter's width that part two words

Widths = Mapping[tuple[str, Style], float]


def read(texts: list[Placed], fonts: Mapping[str | None, Element], frames: Frames, locations: bool) -> list[Line]:
    drawn = chain.from_iterable(glyphs.read(text, fonts, frames) for text in texts)
    pieces = []
    rows = list(_rows(_with_powers(drawn)))
    widths = _widths(rows)
    for row in rows:
        if words := _words(row, widths):
            look = row[0].look
            pieces.append(piece := lines.piece(list(map(_printed, words)), row[0].baseline, look.style, look.frame))
            piece.colour = look.colour
            if locations:
                lines.locate(piece, [_printed(part) for word in words for part in _parts(word)], frames, look.frame)
    return lines.joined(pieces)


def _with_powers(drawn: Iterable[Glyph]) -> Iterator[Glyph]:
    """A digit that is raised after a number must not join it."""
    base = None
    for glyph in drawn:
        if base and glyph.text in "0123456789-+" and _is_raised(glyph, base):
            yield glyph._replace(text=superscript(glyph.text))
        else:
            base = glyph if glyph.text in "0123456789.," else None
            yield glyph


def _is_raised(glyph: Glyph, base: Glyph) -> bool:
    em = base.look.style.size
    return glyph.look.style.size < em and RAISED[0] * em < base.baseline - glyph.baseline < RAISED[1] * em


def _rows(drawn: Iterable[Glyph]) -> Iterator[list[Glyph]]:
    """The stretches that look alike and run on along one baseline."""
    row: list[Glyph] = []
    for glyph in drawn:
        if row and not _goes_on(row[-1], glyph):
            yield row
            row = []
        row.append(glyph)
    if row:
        yield row


def _goes_on(last: Glyph, glyph: Glyph) -> bool:
    slack = OFF_LINE * last.look.style.size
    return glyph.look == last.look and abs(glyph.baseline - last.baseline) < slack and glyph.left > last.left - slack


def _widths(rows: list[list[Glyph]]) -> Widths:
    """What the page shows of its letters' widths. The usual step after one that only ends words includes a space."""
    steps = defaultdict(list)
    for glyph, following in chain.from_iterable(map(pairwise, rows)):
        style, step = glyph.look.style, following.left - glyph.left
        if not is_wide(glyph.text) and step < glyph.width + SPACE * style.size:
            steps[glyph.text, style].append(step)
    return {letter: sorted(found)[len(found) // 4] for letter, found in steps.items() if len(found) > 2}


def _words(row: list[Glyph], widths: Widths) -> list[list[Glyph]]:
    """Spaces part them, and so does room for one. No letter is narrower than the least step between two letters."""
    em = row[0].look.style.size
    steps = [b.left - a.left for a, b in pairwise(row) if a.width < em and a.text.isalnum() and not is_wide(a.text)]
    least = min(steps) if steps and min(steps) < (SPREAD if len(steps) > 2 else WIDE_SPACE) * em else 0
    words: list[list[Glyph]] = [[]]
    for glyph, following in zip(row, [*row[1:], None], strict=True):
        if glyph.text.isspace() or not (text := plain(glyph.text)):
            words.append([])
            continue
        width = max(widths.get((glyph.text, glyph.look.style), glyph.width), least)
        room = max(following.left - glyph.left, 0) if following else width
        words[-1].append(glyph._replace(text=text, width=min(width, room)))
        if following and not following.joined:
            space = WIDE_SPACE if is_wide(glyph.text) or is_wide(following.text) else SPACE
            if room - width > space * em:
                words.append([])
    return [word for word in words if word]


def _parts(word: list[Glyph]) -> Iterator[list[Glyph]]:
    """Each Chinese character is boxed by itself."""
    for wide, run in groupby(word, key=lambda glyph: is_wide(glyph.text)):
        part = list(run)
        yield from ([glyph] for glyph in part) if wide else [part]


def _printed(word: list[Glyph]) -> Printed:
    return "".join(glyph.text for glyph in word), word[0].left, word[-1].left + word[-1].width, word[0].baseline
