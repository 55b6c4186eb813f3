"""Put a page's own text among the labels of its template, as an invoice's values belong among those of its form."""

from bisect import bisect_left
from itertools import chain
from operator import attrgetter

from splitter.readers.pdf import lines
from splitter.readers.pdf.model import Line

_baseline, _left = attrgetter("baseline"), attrgetter("left")


def filled(form: list[Line], own: list[Line]) -> list[Line]:
    """A value joins the row of the nearest label on its left. Other lines follow the form's."""
    labels = sorted(form, key=_baseline)
    values: dict[Line, list[Line]] = {label: [] for label in form}
    rest: list[Line] = []
    for line in own:
        low, high = (bisect_left(labels, line.baseline + reach * line.style.size, key=_baseline) for reach in (-1, 1))
        before = [label for label in labels[low:high] if label.left < line.left and label.shares_row(line)]
        (values[max(before, key=_left)] if before else rest).append(line)
    return [*chain.from_iterable(_row([label, *found]) for label, found in values.items()), *rest]


def _row(found: list[Line]) -> list[Line]:
    """One line of the form may hold several labels, each with a gap for its value."""
    if len(found) == 1:
        return found
    pieces = []
    for line in found:
        while line.gaps:
            piece, line = line.cut(line.gaps[0])
            pieces.append(piece)
        pieces.append(line)
    return lines.joined(sorted(pieces, key=_left))
