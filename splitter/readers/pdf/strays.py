"""Put words that a file draws apart from their line back into it.

A browser prints what a page's style positions, such as the numbers of a statute's articles, after all the other text.
"""

from collections.abc import Iterator
from operator import attrgetter

from splitter.readers.pdf.lines import separator
from splitter.readers.pdf.marks import LABEL
from splitter.readers.pdf.model import COLUMN, Line

SAME_ROW = 0.25  # ems between two baselines
ADJOINING = 0.55  # ems: more than a space between words, and less than any gutter
TITLED = 1.5  # ems from a label with a short title to its text
HANGING = 4  # ems from a label alone to its text
OVERLAP = 0.2  # ems


def gather(lines: list[Line]) -> list[Line]:
    """A line that is put together stands in the order where its longest part stood."""
    longest: dict[Line, Line] = {}  # the whole line for each longest part
    parts: set[Line] = set()
    for row in _rows(lines):
        whole = main = row[0]
        length = len(main.text)
        for line in row[1:]:
            if _adjoins(whole, line) or _labels(whole, line, lines):
                whole.extend(line, separator(whole, line))
            elif not _fills_hole(whole, line):
                whole, main, length = line, line, len(line.text)
                continue
            longest.pop(main, None)
            parts.update((whole, line))
            if len(line.text) > length:
                main, length = line, len(line.text)
            longest[main] = whole
    return [longest.get(line, line) for line in lines if line in longest or line not in parts]


def _rows(lines: list[Line]) -> Iterator[list[Line]]:
    """The lines that share a baseline with others, from the left."""
    ordered = sorted(lines, key=attrgetter("angle", "baseline"))
    start = 0
    for end in range(1, len(ordered) + 1):
        first = ordered[start]
        if end == len(ordered) or not _is_level(first, ordered[end]):
            if end - start > 1:
                yield sorted(ordered[start:end], key=attrgetter("left"))
            start = end


def _is_level(a: Line, b: Line) -> bool:
    return a.angle == b.angle and b.baseline - a.baseline < SAME_ROW * min(a.style.size, b.style.size)


def _adjoins(line: Line, following: Line) -> bool:
    return line.style.same_size(following.style) and -OVERLAP < _blank(line, following) < ADJOINING


def _labels(label: Line, line: Line, lines: list[Line]) -> bool:
    """The number of an equation is no label of the column on its right."""
    widest = COLUMN * line.style.size
    if label.width > widest or not (found := LABEL.match(f"{label.text} ")):
        return False
    if not -OVERLAP < _blank(label, line) < (HANGING if found.end() >= len(label.text) else TITLED):
        return False
    if len(line.text) < 2 or LABEL.fullmatch(f"{line.text} "):
        return False
    return not any(other.left < label.left - widest and label.left < other.right < line.left for other in lines)


def _fills_hole(line: Line, stray: Line) -> bool:
    """Put the stray between the two words that leave room for it, if there are such."""
    slack = OVERLAP * line.style.size
    if stray.right > line.right or not line.style.same_size(stray.style):
        return False
    for index, (right, left) in enumerate(zip(line.edges[1::2], line.edges[2::2], strict=False), 1):
        if right - slack < stray.left and stray.right < left + slack:
            if min(stray.left - right, left - stray.right) > TITLED * line.style.size:
                return False
            whole, after = line.part(0, index), line.part(index)
            for part in (stray, after):
                whole.extend(part, separator(whole, part))
            line.text, line.gaps, line.edges, line.origins = whole.text, whole.gaps, whole.edges, whole.origins
            return True
    return False


def _blank(line: Line, following: Line) -> float:
    return (following.left - line.right) / following.style.size
