"""Put a page's lines in reading order.

Most files draw their text in the order in which it is read, so that order stands unless the layout contradicts it.
"""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from splitter.readers.pdf.marks import ENDS_CLAUSE
from splitter.readers.pdf.model import COLUMN, Gap, Line, Page

RUN_GAP = 2.5  # ems of blank that end a run
GUTTER_ROWS = 3  # lines that must show a gutter
BOXES_APART = 4  # ems between the text boxes of a slide
BOX_REACH = 10  # ems under a line within which such a box shows its edge
FOOT = 0.88  # of the page's height: a lone line below this is no part of a column
MAX_RUNS = 300  # beyond this the page is a map or a chart, and comparing each run with each other gains nothing

Run = list[Line]  # lines that are drawn one after another, each under the last


class _Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float


def runs(page: Page) -> list[Run]:
    """Text that is turned another way than most comes last, as a stamp in the margin, unless it is amid the rest."""
    weights: Counter[int] = Counter()
    for line in page.lines:
        weights[line.angle] += len(line.text) if not line.table else sum(map(len, line.table.rows)) * COLUMN
    ordered: list[Run] = []
    for angle, _ in weights.most_common():
        lines = [line for line in page.lines if line.angle == angle]
        found = _stacked(_by_column(_unshared(lines) if page.width > page.height and not angle else lines))
        if len(found) <= MAX_RUNS:
            found = _Order(found, page.width if angle % 180 else page.height).runs()
        if ordered and not ordered[0][0].angle and angle % 180 == 90 and len(ordered) + len(found) <= MAX_RUNS:
            _put_amid(found, ordered, page)
        else:
            ordered += found
    return ordered


def _put_amid(sideways: list[Run], ordered: list[Run], page: Page) -> None:
    """The labels of a chart's axis follow the last upright text above them, unless that is in mid-sentence."""
    upright = [(run, _box(run)) for run in ordered if not run[0].angle]
    if not (text := [box for run, box in upright if box.right - box.left > COLUMN * run[0].style.size]):
        ordered += sideways
        return
    margins = min(box.left for box in text), max(box.right for box in text)
    for run in reversed(sideways):
        box = _shown(_box(run), run[0].angle, page)
        above = [other for other, edges in upright if edges.bottom < box.bottom and edges.left < box.right]
        amid = above and margins[0] < box.right and box.left < margins[1]
        at = next(index for index, other in enumerate(ordered, 1) if other is above[-1]) if amid else len(ordered)
        ordered.insert(at, run)


def _shown(box: _Box, angle: int, page: Page) -> _Box:
    if angle == 90:
        return _Box(page.width - box.bottom, box.left, page.width - box.top, box.right)
    return _Box(box.top, page.height - box.right, box.bottom, page.height - box.left)


def _unshared(lines: list[Line]) -> list[Line]:
    """Part a line that runs over the tops of a slide's text boxes: far along it, a word starts where a box does."""
    if not any(line.gaps for line in lines) or len(lines) > MAX_RUNS:
        return lines
    parted = []
    for line in lines:
        parts, em = [line], line.style.size
        lefts = [other.left for other in lines if 0 < other.top - line.top < BOX_REACH * em and len(other.text) > 9]
        for gap in reversed(line.gaps):
            apart = gap.right - gap.left > BOXES_APART * em and line.text[gap.offset - 1] not in ":："
            if apart and any(abs(gap.right - left) < 2 for left in lefts):
                parts[:1] = parts[0].cut(gap)
        parted += parts
    return parted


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


class _Order:
    """Takes, of the runs that nothing has to precede, the next one that is drawn."""

    def __init__(self, runs: list[Run], height: float) -> None:
        self._runs, self._height = runs, height
        self._boxes = list(map(_box, runs))

    def runs(self) -> list[Run]:
        boxes = self._boxes
        waiting = {i: {j for j, other in enumerate(boxes) if _precedes(other, box)} for i, box in enumerate(boxes)}
        for before, after in self._sentences():
            waiting[after].add(before)
        ordered, chosen = [], -1
        while waiting:
            ready = [index for index, blockers in waiting.items() if not blockers]
            chosen = chosen + 1 if chosen + 1 in ready else min(ready or waiting)
            if higher := [index for index in ready if self._overtakes(index, chosen)]:
                chosen = min(higher, key=lambda index: boxes[index].top)
            ordered.append(self._runs[chosen])
            del waiting[chosen]
            for blockers in waiting.values():
                blockers.discard(chosen)
        return ordered

    def _sentences(self) -> Iterator[tuple[int, int]]:
        """A column that opens in mid-sentence follows all the text of its size in the column on its left."""
        text = [index for index, run in enumerate(self._runs) if _is_running(run)]
        for after in text:
            first, box = self._runs[after][0], self._boxes[after]
            if not first.text[:1].islower():
                continue
            alike = [index for index in text if self._runs[index][0].style.same_size(first.style)]
            left = [index for index in alike if self._boxes[index].right < box.left]
            if left and not any(_is_over(self._boxes[index], box) for index in alike):
                before = max(left, key=lambda index: self._boxes[index].bottom)
                if not ENDS_CLAUSE.search(self._runs[before][-1].text):
                    yield before, after

    def _overtakes(self, index: int, chosen: int) -> bool:
        """Whether a run that is wholly higher goes first. It does not if it opens the column after the chosen one."""
        high, low = self._boxes[index], self._boxes[chosen]
        if high.bottom > low.top or index == chosen:
            return False
        if high.left < low.right or (low.top > FOOT * self._height and len(self._runs[chosen]) == 1):
            return True
        if any(_precedes(box, high) and _is_over(box, low) for box in self._boxes if box.right <= high.left):
            return False
        first = self._runs[index][0]
        if self._runs[chosen][0].style.larger_than(first.style) and not first.table:
            return True
        reach = RUN_GAP * first.style.size
        heads = any(_is_over(high, box) and box.top - high.bottom < reach for box in self._boxes)
        return not (heads or first.table or _is_running(self._runs[index]))


def _is_running(run: Run) -> bool:
    return len(run) > 1 and run[0].width > COLUMN * run[0].style.size


def _box(run: Run) -> _Box:
    return _Box(min(line.left for line in run), run[0].top, max(line.right for line in run), run[-1].bottom)


def _is_over(a: _Box, b: _Box) -> bool:
    return a.left < b.right and b.left < a.right and a.top < b.top


def _precedes(a: _Box, b: _Box) -> bool:
    """Whether `a` is straight above `b`, or beside it on the left, or flows around it."""
    if a.top >= b.bottom:
        return False
    if a.right <= b.left:
        return b.top < a.bottom
    return a.left < b.right and a.top < b.top and (a.bottom <= b.top or (a.left < b.left and b.bottom < a.bottom))
