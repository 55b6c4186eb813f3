"""Drop watermarks: slanted text that is on most pages, and slanted or pale text that is tiled over one."""

from collections import Counter, defaultdict
from itertools import islice

from splitter.readers.pdf.model import Line, Page

REPEATS = 3  # pages, or both of two
TILES = 3
SPREAD = 0.4  # of the page's shorter side, from the first tile to the last
PALE = 140  # of 255, in each of red, green and blue
CHART_LABEL = 11  # points: slanted text this small, unless it is pale, may well recur along an axis
TRIED = 50  # of the marks on a page, that are compared with others


def strip(pages: list[Page]) -> None:
    marks = [_marks(page) for page in pages]
    slanted = Counter(text for found in marks for text, lines in found.items() if lines[0].angle % 90)
    most = max(2, min(REPEATS, len(pages)), len(pages) / 2)
    for page, found in zip(pages, marks, strict=True):
        dropped: set[Line] = set()
        for text, lines in found.items():
            if (lines[0].angle % 90 and slanted[text] >= most) or _is_tiled(lines, page):
                dropped.update(lines, _cropped(text, lines[0], found))
        if dropped:
            page.lines = [line for line in page.lines if line not in dropped]


def _marks(page: Page) -> dict[str, list[Line]]:
    """The slanted and the pale lines by their text. One that repeats a text is listed under that, once for each."""
    found: defaultdict[str, list[Line]] = defaultdict(list)
    for line in page.lines:
        if line.angle % 90 or _is_pale(line):
            spaced = f"{line.text} "
            period = (spaced * 2).index(spaced, 1)
            found[spaced[: period - 1]] += [line] * (len(spaced) // period)
    return found


def _cropped(text: str, tile: Line, marks: dict[str, list[Line]]) -> list[Line]:
    """What is left of the tiles at the page's edges."""
    parts = [line for part, lines in islice(marks.items(), TRIED) if part in f"{text} {text}" for line in lines]
    return [line for line in parts if (line.angle, line.colour) == (tile.angle, tile.colour)]


def _is_tiled(tiles: list[Line], page: Page) -> bool:
    """Pale text that is level must also lie over other text, as a table's greyed values do not."""
    first, tops = tiles[0], [line.top for line in tiles]
    if len(tiles) < TILES or max(tops) - min(tops) < SPREAD * min(page.width, page.height):
        return False
    if first.angle % 90:
        return _is_pale(first) or first.style.size > CHART_LABEL
    others = [line for line in page.lines if not _is_pale(line)]
    return any(_covers(tile, other) for tile in tiles[:TRIED] for other in others)


def _is_pale(line: Line) -> bool:
    return min(line.colour) > PALE


def _covers(tile: Line, line: Line) -> bool:
    """By more than an em, and not as the shadow of the same words does."""
    if tile.text == line.text or not tile.shares_row(line):
        return False
    return any(min(a.right, b.right) - max(a.left, b.left) > line.style.size for a in tile.words for b in line.words)
