"""Tell a label that opens the next item from a cross-reference or an enumeration that happens to be wrapped there."""

import re

from splitter.document.labels import NUMERAL, numeral_value, roman_value

_LABEL = re.compile(rf"([(（]?(?:\d+\.(?=\d))*)(?:({NUMERAL})|([A-Za-z]|[ivx]+))([)）.、． ])")
_INLINE = re.compile(r"(?<=[a-z,;:] )\(\w{1,4}\)|(?<=[：；，])[(（]\w{1,3}[)）]")
_AWAITS_NUMBER = re.compile(
    r"(?:(?i:(?:section|clause|paragraph|article|item|rule|page|step|figure|table)s?|no\.)|§|第"
    r"|[\d)）](?:,|,? (?:and|or|to|through)|[、和或至及]))$"
)


def follows(line: str, earlier: str) -> bool:
    """Whether a line opens with the label that comes after an earlier one's: (c) after (b), or 2.4 after 2.3."""
    label, before = _LABEL.match(line), _LABEL.match(earlier)
    if not (label and before) or label.group(1, 4) != before.group(1, 4):
        return False
    return any((kind, value - 1) in _readings(before) for kind, value in _readings(label))


def follows_inline(line: str, paragraph: str) -> bool:
    """Whether it goes on with an enumeration inside a sentence."""
    return any(follows(line, label) for label in _INLINE.findall(paragraph))


def awaits_number(line: str) -> bool:
    """As one that ends in "under clause" or "paragraphs (a) and" does."""
    return bool(_AWAITS_NUMBER.search(line[-20:]))


def _readings(label: re.Match[str]) -> list[tuple[str, int]]:
    """(i) may be a letter or a numeral."""
    if number := label[2]:
        return [("digits" if number.isdecimal() else "Chinese", numeral_value(number))]
    letters = label[3]
    readings = [("letter", ord(letters))] if len(letters) == 1 else []
    return readings + ([("Roman", roman_value(letters))] if not letters.strip("ivx") else [])
