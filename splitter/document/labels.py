"""How articles and chapters are labelled: pieces of patterns for whatever looks for one, and the numerals' values.

These are the forms that can be trusted at a glance. Chunk ids depend on them, so rarer words go in rules/legal.toml.
"""

_DIGITS = {
    digit: value
    for value, forms in enumerate(
        ["〇零", "一壹", "二两兩贰貳", "三叁參叄参", "四肆", "五伍", "六陆陸", "七柒", "八捌", "九玖"]
    )
    for digit in forms
}
_POWERS = {"十": 10, "拾": 10, "百": 100, "佰": 100, "千": 1000, "仟": 1000}
_ROMAN = {"i": 1, "v": 5, "x": 10, "l": 50, "c": 100}

CHINESE_DIGITS = "".join([*_DIGITS, *_POWERS])
NUMERAL = rf"[\d{CHINESE_DIGITS}]{{1,9}}+"


def counted(word: str) -> str:
    """A pattern for 第三章, given one for 章."""
    return f"第[ ]?{NUMERAL}[ ]?(?:{word})"


BOOK = counted("分?[编編]")
PART = counted("部分")
CHAPTER = counted("章")
SUBCHAPTER = counted("[节節]")
ARTICLE = counted("[条條]") + f"(?:之{NUMERAL})?+"
CHINESE_LABEL = "|".join([BOOK, PART, CHAPTER, SUBCHAPTER, ARTICLE])

ARTICLE_WORDS = "Article|ARTICLE|Section|SECTION|§"
PROVISION_WORDS = f"{ARTICLE_WORDS}|Clause|CLAUSE|Part|PART|Chapter|CHAPTER"
ANNEX_WORDS = "Schedule|SCHEDULE|Annex|ANNEX|Appendix|APPENDIX|Exhibit|EXHIBIT"


def numeral_value(numeral: str) -> int:
    """The value of what `NUMERAL` matches."""
    total = digits = 0
    for character in numeral:
        if character in _POWERS:
            total, digits = total + (digits or 1) * _POWERS[character], 0
        else:
            digits = digits * 10 + (_DIGITS[character] if character in _DIGITS else int(character))
    return total + digits


def roman_value(numeral: str) -> int:
    values = [_ROMAN[letter] for letter in numeral.lower()]
    return sum(-value if value < after else value for value, after in zip(values, [*values[1:], 0], strict=True))
