"""Put a page's lines in reading order.

Most files draw their text in the order in which it is read, so that order stands unless the layout contradicts it.
"""

from collections import Counter
from typing import NamedTuple

from splitter.readers.pdf.model import COLUMN, Gap, Line

RUN_GAP = 2.5  # ems of blank that end a run
GUTTER_ROWS = 3  # lines that must show a gutter
MAX_RUNS = 300  # beyond this the page is a map or a chart, and comparing each run with each other gains nothing

Run = list[Line]  # lines that are drawn one after another, each under the last


class _Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float


def runs(lines: list[Line]) -> list[Run]:
    """Text that is turned another way than most, such as a stamp in the margin, comes last."""
    weights: Counter[int] = Counter()
    for line in lines:
        weights[line.angle] += len(line.text) if not line.table else sum(map(len, line.table.rows)) * COLUMN
    ordered = []
    for angle, _ in weights.most_common():
        ordered += _ordered(_stacked(_by_column([line for line in lines if line.angle == angle])))
    return ordered


def _by_column(lines: list[Line]) -> list[Line]:
    """Part the lines of a file that draws across its columns, row by row."""
    gutters = Counter(round(gap.right) for line in lines for gap in line.gaps if _parts_columns(gap, line))
    edge = min((edge for edge, rows in gutters.items() if rows >= GUTTER_ROWS), default=None)
    if edge is None:
        return lines
    parted: list[Line] = []
    right: list[Line] = []
    for line in lines:
        if gap := next((gap for gap in line.gaps if gap.left < edge <= gap.right + 1), None):
            before, after = line.cut(gap)
            parted.append(before)
            right.append(after)
        elif line.left >= edge - 1:
            right.append(line)
        elif line.right < edge:
            parted.append(line)
        else:  # it spans the columns, and so ends them
            parted += [*_by_column(right), line]
            right = []
    return parted + _by_column(right)


def _parts_columns(gap: Gap, line: Line) -> bool:
    """Whether running text fills the line on both sides, as it does not in a form or a table."""
    start = max((other.right for other in line.gaps if other.offset < gap.offset), default=line.left)
    end = min((other.left for other in line.gaps if other.offset > gap.offset), default=line.right)
    return min(gap.left - start, end - gap.right) > max(COLUMN * line.style.size, gap.right - gap.left)


def _stacked(lines: list[Line]) -> list[Run]:
    stacks: list[Run] = []
    for line in lines:
        if stacks and _is_under(line, stacks[-1][-1]):
            stacks[-1].append(line)
        elif stacks and _is_under(stacks[-1][0], line):  # PDFium gives sideways text from its last line
            stacks[-1].insert(0, line)
        else:
            stacks.append([line])
    return stacks


def _is_under(line: Line, above: Line) -> bool:
    if line.table or above.table or not line.style.same_size(above.style):
        return False
    em = line.style.size
    aligned = line.left < above.right + 2 * em and above.left < line.right + 2 * em  # an indent may pass a short line
    return aligned and -em / 2 < line.top - above.bottom < RUN_GAP * em


def _ordered(stacks: list[Run]) -> list[Run]:
    if len(stacks) > MAX_RUNS:
        return stacks
    boxes = [
        _Box(min(line.left for line in run), run[0].top, max(line.right for line in run), run[-1].bottom)
        for run in stacks
    ]
    waiting = {i: {j for j, other in enumerate(boxes) if _precedes(other, box)} for i, box in enumerate(boxes)}
    ordered, chosen = [], -1
    while waiting:
        ready = [index for index, blockers in waiting.items() if not blockers]
        chosen = chosen + 1 if chosen + 1 in ready else min(ready or waiting)
        ordered.append(stacks[chosen])
        del waiting[chosen]
        for blockers in waiting.values():
            blockers.discard(chosen)
    return ordered


def _precedes(a: _Box, b: _Box) -> bool:
    """Whether `a` is straight above `b`, or beside it on the left."""
    shared_width = min(a.right, b.right) - max(a.left, b.left)
    shared_height = min(a.bottom, b.bottom) - max(a.top, b.top)
    if shared_width > 0:
        return shared_height <= 0 and a.top < b.top
    return shared_height > 0 and a.left < b.left
