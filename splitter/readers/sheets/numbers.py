"""Write a number as its cell's display format does, or else as its plain value."""

import re
import unicodedata
from collections.abc import Callable
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache, partial
from itertools import takewhile

from splitter.readers.sheets.dates import write_date

Writer = Callable[[str], str]  # takes the number as it is stored

# The formats that a workbook uses by number without defining them. Those of dates only need the right letters.
BUILT_IN = {
    1: "0",
    2: "0.00",
    3: "#,##0",
    4: "#,##0.00",
    9: "0%",
    10: "0.00%",
    **dict.fromkeys((5, 6, 37, 38, 41, 42), "#,##0"),
    **dict.fromkeys((7, 8, 39, 40, 43, 44), "#,##0.00"),
    **dict.fromkeys((14, 15, 16), "ymd"),
    17: "ym",
    18: "hm",
    19: "hms",
    20: "hm",
    21: "hms",
    45: "ms",
    46: "[h]ms",
    47: "ms",
    **dict.fromkeys((22, *range(27, 37), *range(50, 59), *range(71, 79), 81), "ymd hm"),
}

_TOKEN = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\!_*].|general|G/通用格式|e[+-]|.', re.IGNORECASE | re.DOTALL)
_ELAPSED = re.compile(r"\[(h+|m+|s+)\]")
_GENERAL = ("general", "g/通用格式", "@")
_DIGITS = frozenset("0#?")
_SIGNS = tuple("-−(（▲△")
_UNSUPPORTED = {"/", "e+", "e-"}  # fractions and exponents
_LONGEST_CODE = 255  # Excel's own limit
_REMEMBERED = 2048  # values for each format: dates and rates repeat down a column
_EXACT = Context(prec=1000, rounding=ROUND_HALF_UP)  # room for any float at any number of decimals


class _NotUnderstoodError(Exception):
    """A guess at what the format shows might be a wrong number."""


@lru_cache(maxsize=64)
def number_writer(code: str, from_1904: bool = False) -> Writer:
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(code if len(code) <= _LONGEST_CODE else ""):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    conditional = any(token[:2] in ("[<", "[>", "[=") for section in sections for token in section)
    letters = _date_letters(sections[0])
    if letters and (not conditional or all(map(_date_letters, sections[:2]))):
        return _or_as_stored(lambda stored: write_date(float(stored), letters, from_1904))
    if conditional or code.lower() in _GENERAL:
        return _or_as_stored(_general)
    return _or_as_stored(partial(_signed, _section(sections[0]), _negative(*sections[:2])))


def _date_letters(tokens: list[str]) -> str:
    """Empty unless the format is that of a date or a time. Each `0` is a decimal of the seconds."""
    lowered = [token.lower() for token in tokens]
    plain = "".join(token for token in lowered if len(token) == 1 or _ELAPSED.fullmatch(token))
    if "general" in lowered or _DIGITS.intersection(re.sub(r"s]?[.,]0+", "s", plain)):
        return ""
    return re.sub(r"[^ymdhs\[0]", "", plain.replace("aaa", "d"))  # in Chinese Excel, the day of the week


def _or_as_stored(write: Writer) -> Writer:
    """For what no format can show: text in a number's place, or a date after the year 9999."""

    @lru_cache(maxsize=_REMEMBERED)
    def safely(stored: str) -> str:
        try:
            return write(stored)
        except (ValueError, ArithmeticError):
            return stored

    return safely


def _general(stored: str) -> str:
    if stored.isdigit():
        return stored
    text = f"{float(stored):.15g}"  # Excel's precision, which hides the noise of binary fractions
    return f"{Decimal(text):f}" if "e" in text and abs(Decimal(text).adjusted()) < 21 else text


def _signed(positive: Writer, negative: Writer, stored: str) -> str:
    return negative(stored[1:]) if stored.startswith("-") else positive(stored)


def _negative(positive: list[str], own: list[str] | None = None) -> Writer:
    """A section for negative numbers may show the sign as (5) or 5Cr, but also by colour alone, which text cannot."""
    write = _section(positive if own is None else own)
    if own and write is not _general:
        added = set(_literal(own)) - set(_literal(positive)) - set("0#?.,% ")
        if _literal(own).startswith(_SIGNS) or any(unicodedata.category(sign) != "Sc" for sign in added):
            return write
    return lambda stored: f"-{write(stored)}"


def _section(tokens: list[str]) -> Writer:
    """How one section writes a number with no sign."""
    try:
        first, end = _number_place(tokens)
        pattern = tokens[first:end]
        write = _digit_writer(pattern, tokens.count("%")) if _DIGITS.intersection(pattern) else _general
    except _NotUnderstoodError:
        return _general
    before, after = _literal(tokens[:first]).lstrip(), _literal(tokens[end:]).rstrip()

    def write_whole(stored: str) -> str:
        try:
            return before + write(stored) + after
        except _NotUnderstoodError:
            return _general(stored)

    return write_whole


def _number_place(tokens: list[str]) -> tuple[int, int]:
    """From the first placeholder to the last, with the points and commas that touch them."""
    lowered = [token.lower() for token in tokens]
    generals = [index for index, token in enumerate(lowered) if token in _GENERAL]
    places = generals + [index for index, token in enumerate(tokens) if token in _DIGITS]
    if not places or _UNSUPPORTED.intersection(lowered) or (generals and (len(places) > 1 or "%" in tokens)):
        raise _NotUnderstoodError
    first, end = places[0], places[-1] + 1
    if not generals:
        first -= tokens[first - 1 : first] == ["."]
        end += len(list(takewhile((".", ",").__contains__, tokens[end:])))
    if "," in tokens[:first] or "," in tokens[end:]:
        raise _NotUnderstoodError
    return first, end


def _digit_writer(pattern: list[str], percents: int) -> Writer:
    """The digits before the decimal point fill their placeholders from the right, around any text between them.

    That text may itself be a point: `0"."0,"万"` makes 123456 thousands, by its comma, and deals 123 out as 12.3万.
    """
    if pattern.count(".") > 1:
        raise _NotUnderstoodError
    point = pattern.index(".") if "." in pattern else len(pattern)
    (whole, thousands), (fraction, more_thousands) = _scaled(pattern[:point]), _scaled(pattern[point + 1 :])
    has_text = not _DIGITS.issuperset(token for token in whole if token != ",")
    if _literal([token for token in fraction if token not in _DIGITS]).strip():
        raise _NotUnderstoodError
    decimals = "".join(token for token in fraction if token in _DIGITS)
    power, step = 2 * percents - 3 * (thousands + more_thousands), Decimal(1).scaleb(-len(decimals))
    style = ",f" if "," in whole and not has_text else "f"
    padded, fixed = len("".join(token for token in whole if token in _DIGITS).lstrip("#?")), decimals.rfind("0") + 1

    def write(stored: str) -> str:
        number = format(_EXACT.quantize(Decimal(_general(stored)).scaleb(power), step), style)
        if padded <= 1 and fixed == len(decimals) and not has_text:
            return number
        integer, _, digits = number.partition(".")
        digits = digits[:fixed] + digits[fixed:].rstrip("0")
        integer = _fill(whole, integer.zfill(padded)) if has_text else integer.zfill(padded)
        return integer + (f".{digits}" if digits else "")

    return write


def _scaled(pattern: list[str]) -> tuple[list[str], int]:
    """Each comma at the end divides by a thousand."""
    commas = len(list(takewhile(",".__eq__, reversed(pattern))))
    return pattern[: len(pattern) - commas], commas


def _fill(pattern: list[str], digits: str) -> str:
    text = ""
    for token in reversed(pattern):
        if token in _DIGITS:
            digits, text = digits[:-1], digits[-1:] + text
        elif token != ",":
            text = _literal([token]) + text
    if (digits + text).startswith((".", ",")):  # too few digits: `#"."####` would make .12 of 0.0012
        raise _NotUnderstoodError
    return digits + text


def _literal(tokens: list[str]) -> str:
    text = ""
    for token in tokens:
        if token.startswith("[$"):  # a currency and a locale, as in [$€-407]
            text += token[2:-1].partition("-")[0]
        elif token[0] not in "[_*":  # colours and padding
            text += token[1:] if token[0] in "\\!" else token.strip('"')
    return text
