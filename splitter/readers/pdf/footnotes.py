"""Find a page's footnotes, so that those under one column do not part its text from that of the next."""

import re

from splitter.readers.pdf.model import COLUMN, Line

_MARK = re.compile(r"\d{1,3}(?![\d,%)]|\.\d)|[*∗†‡§¹²³⁴-⁹①-⑳]")

Run = list[Line]


def _find(runs: list[Run], height: float) -> list[Run]:
    """Smaller text at the foot of a column, of which some opens with a mark. A note may go on from the page before."""
    if len(runs) < 2 or not (low := [run for run in runs if run[0].top > height / 2 and _is_text(run)]):
        return []
    marked = {run[0].style.size for run in low if any(_MARK.match(line.text) for line in run)}
    return [run for run in low if run[0].style.size in marked and _is_at_foot(run, runs, height)]


def put_last(runs: list[Run], height: float) -> list[Run]:
    """The notes go after all that starts above their end, unless they go on in the next column, as references do."""
    if not (notes := _find(runs, height)):
        return runs
    firsts, end = {run[0] for run in notes}, max(run[-1].bottom for run in notes)
    others = [run for run in runs if run[0] not in firsts]
    if any(run[0].style == notes[0][0].style and len(run) > 2 and _MARK.match(run[0].text) for run in others):
        return runs
    for run in notes:
        for line in run:
            line.footnote = True
    at = max((index for index, run in enumerate(others, 1) if run[0].top < end and not run[0].angle), default=0)
    return others[:at] + notes + others[at:]


def _is_text(run: Run) -> bool:
    return not run[0].angle and any(line.width > COLUMN * line.style.size and not line.table for line in run)


def _is_at_foot(note: Run, runs: list[Run], height: float) -> bool:
    first = note[0]
    column = [run for run in runs if not run[0].angle and run[0].left < first.right and first.left < run[0].right]
    larger = [run for run in column if run[0].table or run[0].style.larger_than(first.style)]
    under = [run for run in larger if run[0].top > first.top and (len(run) > 1 or run[0].top < 0.85 * height)]
    return not under and any(run[0].top < first.top and _is_text(run) for run in larger)
