import random
from collections import Counter

import pytest

from tests.readers.pdf.making import document, rule, text

WORDS = [
    "Apples",
    "crates of fruit",
    "12",
    "3.50",
    "(7)",
    "1.",
    "$",
    "2021",
    "Total:",
    "合计",
    "sold at the gate to buyers",
]


def scattered(chance):
    """Words near the places of a table, some rules, and the words' letters."""
    page, letters = "", Counter()
    xs = sorted(chance.sample(range(40, 520, 66), chance.randint(2, 7)))
    for y in range(200, chance.randint(230, 600), chance.choice([9, 12, 20])):
        for x in xs:
            if chance.random() < 0.75:
                word = f"{chance.choice(WORDS)}{chance.choice(['', str(y + x)])}"
                page += text(word, x + chance.choice([0, 0, 0, 9]), y, size=chance.choice([3, 4, 4]), bold=y == 200)
                letters.update(word.replace(" ", ""))
        if chance.random() < 0.5:
            page += rule(chance.choice([30, 30, *xs]), y + 2, 560, y + 2)
    for x in chance.sample(xs, chance.randint(0, len(xs))):
        page += rule(x - 2, 190, x - 2, chance.choice([300, 610]))
    return page, letters


@pytest.mark.parametrize("seed", range(40))
def test_no_letter_is_lost_or_doubled_whatever_is_taken_for_a_table(seed):
    chance = random.Random(seed)
    (first, letters), (second, more) = scattered(chance), scattered(chance)
    assert Counter("".join(document(first, second).text.replace("|", "").split())) == letters + more
