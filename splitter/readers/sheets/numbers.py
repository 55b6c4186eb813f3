"""Write a number as its cell's display format does."""

import re
from collections.abc import Callable
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache, partial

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
    **dict.fromkeys((22, *range(27, 37), *range(50, 59)), "ymd hm"),
}

_TOKEN = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\!_*].|general|G/通用格式|e[+-]|.', re.IGNORECASE | re.DOTALL)
_ELAPSED = re.compile(r"\[(h+|m+|s+)\]")
_GENERAL = ("general", "g/通用格式", "@")
_DIGITS = frozenset("0#?")
_NUMERIC = _DIGITS | {".", ","}
_LONGEST_CODE = 255  # Excel's own limit
_REMEMBERED = 2048  # values for each format: dates and rates repeat down a column
_EXACT = Context(prec=1000, rounding=ROUND_HALF_UP)  # room for any float at any number of decimals


@lru_cache(maxsize=64)
def number_writer(code: str, from_1904: bool = False) -> Writer:
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(code[:_LONGEST_CODE]):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    if letters := _date_letters(sections[0]):
        return _or_as_stored(lambda stored: write_date(float(stored), letters, from_1904))
    conditional = any(token[:2] in ("[<", "[>", "[=") for section in sections for token in section)
    if conditional or code.lower() in _GENERAL:
        return _or_as_stored(_general)
    return _or_as_stored(partial(_signed, [_section(section) for section in sections[:2]]))


def _date_letters(tokens: list[str]) -> str:
    """Empty unless the format is that of a date or a time. In Chinese Excel, `aaa` is the day of the week."""
    plain = "".join(token for token in map(str.lower, tokens) if len(token) == 1 or _ELAPSED.fullmatch(token))
    if _DIGITS.intersection(re.sub(r"s]?[.,]0+", "s", plain)):  # only seconds have decimals
        return ""
    return re.sub(r"[^ymdhs\[]", "", plain.replace("aaa", "d"))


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


def _signed(sections: list[Writer], stored: str) -> str:
    if not stored.startswith("-"):
        return sections[0](stored)
    text = sections[-1](stored[1:])
    # A format may show the sign by colour alone, which text cannot.
    return text if len(sections) > 1 and any(sign in text for sign in "-−(（▲△") else f"-{text}"


def _section(tokens: list[str]) -> Writer:
    """How one section writes a number with no sign. Fractions and exponents are left as plain numbers."""
    if any(token.lower() in ("/", "e+", "e-") for token in tokens):
        return _general
    places = [index for index, token in enumerate(tokens) if token in _NUMERIC or token.lower() in _GENERAL]
    if not any(tokens[index] not in ".," for index in places):
        return _general
    first, last = places[0], places[-1] + 1
    before, after = _literal(tokens[:first]).lstrip(), _literal(tokens[last:]).rstrip()
    pattern = tokens[first:last]
    shape = "".join(token for token in pattern if token in _NUMERIC)
    if not _DIGITS.intersection(shape):
        return lambda stored: before + _general(stored) + after
    write = _decimal_writer(shape, tokens.count("%"))
    if len(shape) == len(pattern) or "." in shape or "," in shape.rstrip(","):
        return lambda stored: before + write(stored) + after
    return lambda stored: before + _fill(pattern, write(stored)) + after


def _decimal_writer(shape: str, percents: int) -> Writer:
    """`shape` is such as `#,##0.00`. Each comma at its end divides by a thousand."""
    whole, _, fraction = shape.rstrip(",").partition(".")
    power = 2 * percents - 3 * (len(shape) - len(shape.rstrip(",")))
    step = Decimal(1).scaleb(-len(fraction))
    style = ",f" if "," in whole else "f"
    padded, fixed = whole.count("0"), fraction.count("0")

    def write(stored: str) -> str:
        number = _EXACT.quantize(Decimal(_general(stored)).scaleb(power), step)
        if padded <= 1 and fixed == len(fraction):
            return format(number, style)
        integer, _, decimals = format(number, style).partition(".")
        decimals = decimals[:fixed] + decimals[fixed:].rstrip("0")
        return integer.zfill(padded) + (f".{decimals}" if decimals else "")

    return write


def _fill(pattern: list[str], digits: str) -> str:
    """Deal digits from the right into a pattern with text between them, such as `000-0000`."""
    text = ""
    for token in reversed(pattern):
        if token in _DIGITS:
            digits, text = digits[:-1], digits[-1:] + text
        elif token != ",":
            text = _literal([token]) + text
    return digits + text


def _literal(tokens: list[str]) -> str:
    text = ""
    for token in tokens:
        if token.startswith("[$"):  # a currency and a locale, as in [$€-407]
            text += token[2:-1].partition("-")[0]
        elif token[0] not in "[_*":  # colours and padding
            text += token[1:] if token[0] in "\\!" else token.strip('"')
    return text
