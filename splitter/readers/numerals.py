"""Write a number as a list, a footnote or an exponent shows it. Styles go by their names in Word."""

from collections.abc import Callable
from functools import partial
from string import ascii_uppercase

_LARGEST = 9999  # beyond it, and below 1, every style falls back to digits
_ROMAN = (
    *(("M", 1000), ("CM", 900), ("D", 500), ("CD", 400), ("C", 100), ("XC", 90), ("L", 50)),
    *(("XL", 40), ("X", 10), ("IX", 9), ("V", 5), ("IV", 4), ("I", 1)),
)
_UNITS = (
    "zero one two three four five six seven eight nine ten "
    "eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ORDINALS = {
    "one": "first",
    "two": "second",
    "three": "third",
    "five": "fifth",
    "eight": "eighth",
    "nine": "ninth",
    "twelve": "twelfth",
}
_RAISABLE = "0123456789+-−"
RAISED_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_RAISED = str.maketrans(_RAISABLE, f"{RAISED_DIGITS}⁺⁻⁻")
_LOWERED = str.maketrans(_RAISABLE, "₀₁₂₃₄₅₆₇₈₉₊₋₋")


def numeral(number: int, style: str) -> str:
    if style == "none":
        return ""
    return _STYLES.get(style, str)(number) if 0 < number <= _LARGEST else str(number)


def superscript(text: str) -> str:
    """Raised digits must stay raised, or 10 to the power of 6 would read as 106."""
    return text if text.strip().strip(_RAISABLE) else raised(text)


def raised(text: str) -> str:
    return text.translate(_RAISED)


def lowered(text: str) -> str:
    return text.translate(_LOWERED)


def _roman(number: int) -> str:
    text = ""
    for letters, value in _ROMAN:
        count, number = divmod(number, value)
        text += letters * count
    return text


def _letter(number: int, alphabet: str = ascii_uppercase) -> str:
    """After Z come AA and BB."""
    laps, index = divmod(number - 1, len(alphabet))
    return alphabet[index] * (laps + 1)


def _chinese(number: int, digits: str = "零一二三四五六七八九", units: str = "十百千") -> str:
    text = ""
    for unit, digit in zip(["", *units], map(int, reversed(str(number))), strict=False):
        if digit:
            text = digits[digit] + unit + text
        elif text and not text.startswith(digits[0]):
            text = digits[0] + text
    return text[1:] if text.startswith("一十") else text


def _words(number: int) -> str:
    if number < 20:
        return _UNITS.split()[number]
    if number < 100:
        tens, rest = divmod(number, 10)
        return _TENS.split()[tens - 2] + (f"-{_words(rest)}" if rest else "")
    size, name = (100, "hundred") if number < 1000 else (1000, "thousand")
    count, rest = divmod(number, size)
    return f"{_words(count)} {name}" + (f" {_words(rest)}" if rest else "")


def _ordinal_words(number: int) -> str:
    words = _words(number)
    for cardinal, ordinal in _ORDINALS.items():
        if words.endswith(cardinal):
            return words.removesuffix(cardinal) + ordinal
    return f"{words[:-1]}ieth" if words.endswith("y") else f"{words}th"


def _ordinal(number: int) -> str:
    return f"{number}{_ordinal_words(number)[-2:]}"


def _from(symbols: str) -> Callable[[int], str]:
    return lambda number: symbols[number - 1] if number <= len(symbols) else str(number)


def _digit_by_digit(digits: str) -> Callable[[int], str]:
    return lambda number: "".join(digits[int(digit)] for digit in str(number))


_CIRCLED = _from("①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳")
_STYLES: dict[str, Callable[[int], str]] = {
    "decimalZero": "{:02}".format,
    "upperRoman": _roman,
    "lowerRoman": lambda number: _roman(number).lower(),
    "upperLetter": _letter,
    "lowerLetter": lambda number: _letter(number).lower(),
    "chicago": partial(_letter, alphabet="*†‡§"),
    "numberInDash": "- {} -".format,
    "ordinal": _ordinal,
    "cardinalText": lambda number: _words(number).capitalize(),
    "ordinalText": lambda number: _ordinal_words(number).capitalize(),
    "chineseCounting": _chinese,
    "chineseCountingThousand": _chinese,
    "japaneseCounting": _chinese,  # what Chinese Word saves when it turns a typed 第一条 into a list
    "taiwaneseCounting": _chinese,
    "taiwaneseCountingThousand": _chinese,
    "chineseLegalSimplified": partial(_chinese, digits="零壹贰叁肆伍陆柒捌玖", units="拾佰仟"),
    "ideographLegalTraditional": partial(_chinese, digits="零壹貳參肆伍陸柒捌玖", units="拾佰仟"),
    "ideographDigital": _digit_by_digit("〇一二三四五六七八九"),
    "taiwaneseDigital": _digit_by_digit("〇一二三四五六七八九"),
    "ideographTraditional": _from("甲乙丙丁戊己庚辛壬癸"),
    "ideographZodiac": _from("子丑寅卯辰巳午未申酉戌亥"),
    "ideographEnclosedCircle": _from("㈠㈡㈢㈣㈤㈥㈦㈧㈨㈩"),
    "decimalFullWidth": _digit_by_digit("０１２３４５６７８９"),
    "decimalFullWidth2": _digit_by_digit("０１２３４５６７８９"),
    "decimalEnclosedCircle": _CIRCLED,
    "decimalEnclosedCircleChinese": _CIRCLED,
    "decimalEnclosedParen": _from("⑴⑵⑶⑷⑸⑹⑺⑻⑼⑽⑾⑿⒀⒁⒂⒃⒄⒅⒆⒇"),
    "decimalEnclosedFullstop": _from("⒈⒉⒊⒋⒌⒍⒎⒏⒐⒑⒒⒓⒔⒕⒖⒗⒘⒙⒚⒛"),
}
