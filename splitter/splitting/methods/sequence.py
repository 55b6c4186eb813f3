"""Tells a label from a reference by its number: a label continues the count, and no other label has its number."""

import re
from collections.abc import Iterator, Mapping

_NUMBERED = re.compile(r"(?P<before>\D*?)(?P<number>\d{1,9}|[〇零一二两三四五六七八九十百千]{1,9})(?P<after>.?)").match
_DIGITS = {digit: value for value, digit in enumerate("零一二三四五六七八九")} | {"〇": 0, "两": 2}
_POWERS = {"十": 10, "百": 100, "千": 1000}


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
    return (found["before"] + found["after"], _value(found["number"])) if found else None


def _value(numeral: str) -> int:
    if numeral.isdecimal():
        return int(numeral)
    total = digits = 0
    for character in numeral:
        if character in _POWERS:
            total, digits = total + (digits or 1) * _POWERS[character], 0
        else:
            digits = digits * 10 + _DIGITS[character]
    return total + digits
