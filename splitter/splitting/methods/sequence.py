"""Tells a label from a reference by its number: a label continues the count, and no other label has its number."""

import re
from collections.abc import Iterator, Mapping

from splitter.document.labels import NUMERAL, numeral_value

_NUMBERED = re.compile(rf"(?P<before>\D*?)(?P<number>{NUMERAL})(?P<after>.?)").match


def filling_gaps(certain: Mapping[int, str], doubtful: Mapping[int, str]) -> Iterator[int]:
    """Both give titles by their starts. Yields the starts of the doubtful ones that the certain ones leave room for."""
    places = {start: place for start, title in {**certain, **doubtful}.items() if (place := _place(title))}
    taken = {place for start, place in places.items() if start in certain}
    counts = {series: 0 for series, _ in taken}
    for start, (series, number) in sorted(places.items()):
        if start in certain:
            counts[series] = number
        elif counts.get(series) == number - 1 and (series, number) not in taken:
            counts[series] = number
            yield start


def _place(title: str) -> tuple[str, int] | None:
    """第十二条 is number 12 of the series 第条."""
    found = _NUMBERED(title)
    return (found["before"] + found["after"], numeral_value(found["number"])) if found else None
