import random

import pytest

from splitter.readers.sheets.numbers import BUILT_IN, number_writer


@pytest.mark.parametrize(
    ("code", "stored", "shown"),
    [
        ("General", "3.0", "3"),
        ("General", "1E-5", "0.00001"),
        ("General", "110101199003071234", "110101199003071234"),
        ("G/通用格式", "-2.5", "-2.5"),
        ('General" kg"', "2.50", "2.5 kg"),
        ("0.00", "2.6749999999999998", "2.68"),
        ("0", "2.5", "3"),
        ("0.0#", "2", "2.0"),
        ("0.0%", "-0.1234", "-12.3%"),
        ('0"%"', "15", "15%"),
        ("#,##0.00 [$€-407]", "1234.5", "1,234.50 €"),
        ("0.00 USD", "5", "5.00 USD"),
        ('_("$"* #,##0_);_("$"* \\(#,##0\\);_("$"* "-"_)', "-1200", "$(1,200)"),
        ("0.00;[Red]0.00", "-5", "-5.00"),
        ('#,##0.0,,"M"', "12345678", "12.3M"),
        ('0\\.0,"万"', "123456", "12.3万"),
        ("000-0000", "12345", "001-2345"),
        ("0.00E+00", "12345", "12345"),
        ("# ?/?", "0.75", "0.75"),
        (";;;", "4", "4"),
        ("[$-F800]dddd, mmmm dd, yyyy", "45000.5", "2023-03-15"),
        ("[$-804]aaaa", "45000", "2023-03-15"),
        (BUILT_IN[31], "45000", "2023-03-15"),
        (BUILT_IN[32], "0.5", "12:00"),
        ("mmm-yy", "45000", "2023-03"),
        ("d/m/yy h:mm:ss.000", "45000.999999999", "2023-03-16"),
        ("[h]:mm", "1.5", "36:00"),
        ("yyyy-mm-dd", "1", "1900-01-01"),
        ("yyyy-mm-dd", "99999999", "99999999"),
        ("0.00", "n/a", "n/a"),
    ],
)
def test_a_number_reads_as_its_format_shows_it(code, stored, shown):
    assert number_writer(code)(stored) == shown


def test_no_format_fails_or_loses_the_number():
    chance = random.Random(4)
    pieces = [*'0#?.,;%"\\_*[]/@ ymdhsE+-', "General", "[$€]", "[h]", "[>1]"]
    for _ in range(3000):
        code = "".join(chance.choices(pieces, k=chance.randint(0, 8)))
        for stored in ("45000.25", "-3", "1E+300"):
            assert any(map(str.isdigit, number_writer(code)(stored))), code
