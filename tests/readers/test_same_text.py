"""One seeded document, written in several forms, reads the same from each."""

import random
from itertools import pairwise

import pytest

from tests.readers.samples import cell, document, docx, headers, outline, paragraph, pptx, row, run, table
from tests.readers.test_pptx import shape

SEEDS = range(40)
WORDS = ["pay", "30", "days", "甲方", "1.5", "a|b", "(c)", "10", "μg"]
# Each look, as Word, HTML and slides write it.
LOOKS = {
    "plain": ("", "<span>{}</span>", ""),
    "italic": ("<w:i/>", "<i>{}</i>", 'i="1"'),
    "struck": ("<w:strike/>", "<s>{}</s>", 'strike="sngStrike"'),
    "raised": ('<w:vertAlign w:val="superscript"/>', "<sup>{}</sup>", 'baseline="30000"'),
}
WRAPPERS = ["{}", "{}", "<w:hyperlink>{}</w:hyperlink>", "<w:smartTag>{}</w:smartTag>", "<w:proofErr/>{}"]


def draw_line(rng):
    """Stretches of text, each with its look."""
    stretches = [(rng.choice(WORDS), "plain")]
    for _ in range(rng.randint(0, 5)):
        look = rng.choice(["plain", *LOOKS])
        words = " ".join(rng.choices(WORDS, k=rng.randint(1, 3)))
        stretches.append((str(rng.randint(1, 99)) if look == "raised" else rng.choice(["", " "]) + words, look))
    return stretches


def draw_blocks(rng):
    def block(kind):
        if kind == "table":
            return [[draw_line(rng) for _ in range(3)] for _ in range(rng.randint(2, 4))]
        return draw_line(rng) if kind == "paragraph" else [(rng.choice(["Fees", "总则"]), "plain")]

    return [(kind, block(kind)) for kind in rng.choices(["paragraph", "paragraph", "table", "heading"], k=6)]


def cut_anywhere(stretches, rng):
    for text, look in stretches:
        cuts = sorted(rng.choices(range(len(text) + 1), k=rng.randint(0, 3)))
        yield from ((text[start:end], look) for start, end in pairwise([0, *cuts, len(text)]))


def as_docx(blocks, rng):
    def line(stretches, style=None):
        runs = (rng.choice(WRAPPERS).format(run(text, LOOKS[look][0])) for text, look in cut_anywhere(stretches, rng))
        return paragraph("".join(runs), style=style)

    def block(kind, content):
        if kind == "table":
            return table(*(row(*(cell(line(one)) for one in cells)) for cells in content))
        return line(content, "Heading1" if kind == "heading" else None)

    return docx("".join(block(*one) for one in blocks))


def as_html(blocks, rng):
    def line(stretches, tag):
        return f"<{tag}>{''.join(LOOKS[look][1].format(text) for text, look in cut_anywhere(stretches, rng))}</{tag}>"

    def block(kind, content):
        if kind == "table":
            rows = ("<tr>" + "".join(line(one, "td") for one in cells) for cells in content)
            return f"<table>{''.join(rows)}</table>"
        return line(content, "h1" if kind == "heading" else "p")

    return "<!doctype html><meta charset=utf-8>" + "".join(block(*one) for one in blocks)


def as_slide(stretches, rng):
    runs = (f"<a:r><a:rPr {LOOKS[look][2]}/><a:t>{text}</a:t></a:r>" for text, look in cut_anywhere(stretches, rng))
    return pptx(shape(f"<a:p>{''.join(runs)}</a:p>"))


def reading(data, **labels):
    found = document(data, **labels)
    return found.text, outline(found), headers(found)


@pytest.mark.parametrize("seed", SEEDS)
def test_where_runs_are_cut_and_what_is_asked_for_make_no_difference(seed):
    rng = random.Random(seed)
    blocks = draw_blocks(rng)
    assert reading(as_docx(blocks, rng)) == reading(as_docx(blocks, rng), locations=True, annotations=True)


@pytest.mark.parametrize("seed", SEEDS)
def test_word_and_html_read_alike(seed):
    rng = random.Random(seed)
    blocks = draw_blocks(rng)
    assert reading(as_docx(blocks, rng)) == reading(as_html(blocks, rng), encoding="utf-8")


@pytest.mark.parametrize("seed", SEEDS)
def test_word_and_slides_read_alike(seed):
    rng = random.Random(seed)
    line = draw_line(rng)
    assert document(as_docx([("paragraph", line)], rng)).text == document(as_slide(line, rng)).text
