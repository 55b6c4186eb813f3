"""Seeded documents of several traditions, with the clutter of real ones, must give back the tree that made them."""

import random
import textwrap
from itertools import count
from string import ascii_lowercase, ascii_uppercase
from typing import NamedTuple

import pytest

import splitter

ROMAN = ["i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii"]
CHINESE = [*"一二三四五六七八九十", "十一", "十二"]
SPELT = ["ONE", "TWO", "THREE", "FOUR", "FIVE"]
FULL_WIDTH = str.maketrans("0123456789", "０１２３４５６７８９")

# A style for each level. {} is the number in figures, and {path} takes in those above it.
TRADITIONS = {
    "English contract": ["{}.", "{path}", "({a})", "({i})"],
    "American contract": ["ARTICLE {I}", "Section {path}", "({a})", "({i})", "({A})"],
    "bylaws": ["ARTICLE {ONE}", "Section {}", "{a})"],
    "German terms": ["{I}.", "§ {}", "({})", "{a}."],
    "outline": ["{I}.", "{A}.", "{}.", "{a}."],
    "standard": ["{}", "{path}", "{path}", "{a})"],
    "合同": ["第{一}条", "{path}", "（{}）"],
    "公文": ["{一}、", "（{一}）", "{}.", "（{}）"],
    "契約": ["第{一}條", "{一}、", "({一})", "{wide}、"],
    "标准": ["{}", "{path}", "{path}", "{a})", "{})"],
}


class Language(NamedTuple):
    titles: list[str]
    sentences: list[str]
    contents: str
    annex: str
    width: int


ENGLISH = Language(
    ["Rent", "Keys and Locks", "Repairs, Works and Costs", "Quiet Hours", "Ending"],
    [
        "The tenant shall keep the house in good repair, and pay for whatever the tenant breaks.",
        "Nothing here limits what the landlord may recover from the tenant under Section 2.1 of the deed.",
        "The rent rises each year by the greater of the rise in prices and 2.5 per cent of the first rent.",
        "The tenant has two (2) days to return the keys to the office at 3 Mill Lane.",
    ],
    "Contents",
    "Schedule 1",
    70,
)
MANDARIN = Language(
    ["租金", "钥匙和门锁", "维修、改建与费用", "安静时段", "终止"],
    ["承租人应当按照约定的方法使用房屋并承担维修费用。", "逾期的，依照本合同第二条的约定按租金的1.5倍支付违约金。"],
    "目录",
    "附件1",
    28,
)


def label(style, path):
    at = path[-1] - 1
    forms = {"a": ascii_lowercase, "A": ascii_uppercase, "i": ROMAN, "一": CHINESE, "ONE": SPELT * 3}
    numerals = {name: form[at] for name, form in forms.items()}
    wide, dotted = str(path[-1]).translate(FULL_WIDTH), ".".join(map(str, path))
    return style.format(path[-1], path=dotted, I=ROMAN[at].upper(), wide=wide, **numerals)


def grown(styles, chance, above=()):
    for number in range(1, chance.randint(2, 11 if len(above) == 2 else 4) + 1):
        path = (*above, number)
        yield len(path), label(styles[len(above)], path)
        if len(path) < len(styles) and chance.random() < 1 / len(path):
            yield from grown(styles, chance, path)


def document(tradition, chance):
    """A text, and the level and number of each of its provisions."""
    language = ENGLISH if tradition.isascii() else MANDARIN
    nodes = [*grown(TRADITIONS[tradition], chance)]
    heads = {number: f"{number} {title}" for (_, number), title in zip(outermost(nodes), language.titles, strict=False)}
    blocks = []
    if chance.random() < 0.5:
        leader = chance.choice([" ........ 3", "\t3", " 3", ""])
        blocks += [language.contents, *(line + leader for line in heads.values()), language.sentences[0]]
    pages = count(1)
    for level, number in nodes:
        blocks.append(heads[number] if level == 1 else f"{number} {chance.choice(language.sentences)}")
        if level > 1 and chance.random() < 0.1:
            blocks.append(str(next(pages)))
    if chance.random() < 0.5:
        blocks += [language.annex, *(f"{number} {language.sentences[0]}" for number in ("1.", "2."))]
        nodes += [(1, language.annex), (2, "1."), (2, "2.")]
    if chance.random() < 0.5:
        blocks = [textwrap.fill(block, language.width + chance.randint(0, 20), expand_tabs=False) for block in blocks]
    return chance.choice(["\n", "\n\n", "\r\n\r\n"]).join(blocks), nodes


def outermost(nodes):
    return [node for node in nodes if node[0] == 1]


@pytest.mark.parametrize("tradition", TRADITIONS)
def test_the_tree_is_found_again(tradition):
    for seed in range(15):
        text, nodes = document(tradition, random.Random(seed))
        result = splitter.split_text(text, "legal", outline=True)
        assert [(node["level"], node["number"]) for node in result.outline] == nodes, seed
        assert result.warnings == [], seed


@pytest.mark.parametrize("tradition", TRADITIONS)
def test_shuffled_lines_still_give_a_sound_outline_and_the_same_chunks(tradition):
    for seed in range(4):
        chance = random.Random(seed)
        lines = document(tradition, chance)[0].splitlines()
        text = "\n".join(chance.sample(lines, len(lines)))
        plain, result = (splitter.split_text(text, "legal", max_size=200, outline=asked) for asked in (False, True))
        assert [chunk.id for chunk in plain.chunks] == [chunk.id for chunk in result.chunks]
        assert "".join("".join(chunk.text for chunk in result.chunks).split()) == "".join(text.split())
        root = {"start": 0, "end": len(text), "level": 0}
        for node in result.outline:
            parent = root if node["parent"] is None else result.outline[node["parent"]]
            assert parent["start"] <= node["start"] < node["end"] <= parent["end"]
            assert node["level"] == parent["level"] + 1 and text.startswith(node["number"], node["start"])
