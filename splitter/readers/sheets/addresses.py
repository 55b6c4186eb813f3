"""The addresses of cells. Rows count from 1, as they are shown, and columns from 0."""

import re
from functools import lru_cache
from string import digits

_COLUMN = re.compile("[A-Z]{1,3}")


def position(address: str) -> tuple[int, int]:
    """`B3` is row 3 and column 1."""
    letters = address.rstrip(digits)
    return int(address[len(letters) :]), column_number(letters)


@lru_cache(maxsize=2**14)
def column_number(letters: str) -> int:
    letters = letters.replace("$", "").upper()
    if not _COLUMN.fullmatch(letters):
        raise ValueError("a cell has no valid address")
    number = 0
    for letter in letters:
        number = 26 * number + ord(letter) - ord("A") + 1
    return number - 1


def column_letters(column: int) -> str:
    before, last = divmod(column, 26)
    return (column_letters(before - 1) if before else "") + chr(ord("A") + last)
