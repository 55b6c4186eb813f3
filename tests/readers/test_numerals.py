import pytest

from splitter.readers.numerals import numeral, superscript


@pytest.mark.parametrize(
    ("style", "expected"),
    [
        (
            "chineseCountingThousand",
            {1: "一", 10: "十", 11: "十一", 20: "二十", 101: "一百零一", 110: "一百一十", 1001: "一千零一"},
        ),
        ("chineseLegalSimplified", {2: "贰", 12: "壹拾贰"}),
        ("ideographDigital", {105: "一〇五"}),
        ("upperRoman", {4: "IV", 1994: "MCMXCIV", 0: "0", 10**9: "1000000000"}),
        ("lowerLetter", {1: "a", 26: "z", 28: "bb"}),
        ("ordinal", {1: "1st", 12: "12th", 22: "22nd", 103: "103rd"}),
        ("cardinalText", {13: "Thirteen", 40: "Forty", 121: "One hundred twenty-one"}),
        ("ordinalText", {4: "Fourth", 20: "Twentieth", 32: "Thirty-second"}),
        ("decimalEnclosedCircle", {2: "②", 21: "21"}),
        ("decimalZero", {7: "07"}),
        ("hebrew1", {7: "7"}),
    ],
)
def test_numerals(style, expected):
    assert {number: numeral(number, style) for number in expected} == expected


def test_only_numbers_are_raised():
    assert [superscript(text) for text in ("-12", "st", "[1]")] == ["⁻¹²", "st", "[1]"]
