import random

import pytest

import splitter
from splitter.readers.pdf.characters import plain
from tests.readers.pdf.making import blocks, document, lines, page_texts, pdf, text

LONG = "The supplier shall deliver the goods to the place that the buyer has named"
SENTENCE = "用人单位应当依法建立规章制度，保障劳动者享有劳动权利。"


def test_wrapped_lines_join_and_a_wider_space_parts_paragraphs():
    assert blocks(lines(LONG, "in its order.", "", LONG, "by letter.")) == [
        f"{LONG} in its order.",
        f"{LONG} by letter.",
    ]


def test_an_indent_parts_paragraphs_even_after_a_full_line():
    page = lines(LONG, f"{LONG}.") + text(LONG[:-6], x=92, y=148) + text("named.", y=162)
    assert blocks(page) == [f"{LONG} {LONG}.", f"{LONG}."]


def test_double_spacing_does_not_part_lines():
    assert blocks(lines(LONG, LONG.lower(), "in its order.", pitch=28)) == [f"{LONG} {LONG.lower()} in its order."]


def test_short_lines_keep_their_breaks_and_items_stand_apart():
    page = lines("Acme Limited", "12 High Street", "", "• Nails", "• Screws", "(a) Bolts")
    assert blocks(page) == ["Acme Limited\n12 High Street", "• Nails", "• Screws", "(a) Bolts"]


def test_punctuation_stays_as_it_is_printed():
    printed = "“Net” pay — it’s *not* in_full, [1] \\ #2"
    assert blocks(text(printed)) == [printed]


@pytest.mark.parametrize(
    ("first", "second", "elsewhere", "joined"),
    [
        ("agree-", "ment", "Nothing else.", "agreement"),
        ("third-", "party", "A third-party claim.", "third-party"),
        ("long-", "term", "The term is long.", "long-term"),
        ("with-", "out", "Out, with or without it.", "without"),
        ("non-", "European", "Nothing else.", "non-European"),
        ("state-of-the-", "art", "Nothing else.", "state-of-the-art"),
        ("third-", "party", "Nothing else.", "third-party"),
        ("royalty-", "free", "Nothing else.", "royalty-free"),
        ("non-", "exclusive", "Nothing else.", "non-exclusive"),
        ("there-", "fore", "There is more to the fore.", "therefore"),
        ("agree-", "ment", "We agree.", "agreement"),
        ("indemni-", "tee", "Nothing else.", "indemnitee"),
        ("Ver-", "trag", "Nothing else.", "Vertrag"),
        ("short-", "and long-term", "Nothing else.", "short- and long-term"),
        ("vend-", "or", "Nothing else.", "vendor"),
        ("2020-", "2024", "Nothing else.", "2020-2024"),
    ],
)
def test_a_hyphen_at_the_end_of_a_line(first, second, elsewhere, joined):
    assert blocks(lines(f"{LONG} {first}", f"{second} here.", "", elsewhere)) == [f"{LONG} {joined} here.", elsewhere]


def test_a_sentence_runs_over_a_page_break():
    read = document(lines(f"{LONG} in the agree-"), lines("ment of sale.", "", "The end."))
    assert read.text == f"{LONG} in the agreement of sale.\n\nThe end."
    assert page_texts(read)[1] == "ment of sale.\n\nThe end."


def test_a_raised_mark_does_not_break_its_line():
    assert blocks(text("1", x=72) + text("st", x=78.2, y=116, size=7) + text("of March", x=87)) == ["1st of March"]


def test_a_line_break_that_pdfium_misses_is_found():
    """Characters drawn singly, in a huge font scaled down, on a page that is mostly narrow, look vertical to it."""
    rows = ["公司没有证券投资。", "本期没有对外担保。"] * 5
    page = "".join(
        text(character, x=72 + 9 * column, y=200 + 11 * at, size=180, turn="0.05 0 0 0.05")
        for at, row in enumerate(rows)
        for column, character in enumerate(row)
    )
    assert blocks(page + text("完", x=500, y=320, size=9)) == [*rows, "完"]


@pytest.mark.parametrize("seed", range(8))
def test_legal_finds_each_article_of_an_evenly_spaced_statute(seed, tmp_path):
    chance = random.Random(seed)
    labels = [f"第{number}条" for number in "一二三四五六七八九"]
    articles = [f"{label} {(SENTENCE * 9)[: chance.choice([29, 65, chance.randrange(5, 200)])]}。" for label in labels]
    rows = [f"\u3000\u3000{article}"[at : at + 36] for article in articles for at in range(0, len(article) + 2, 36)]
    pages = [
        lines(*rows[at : at + 11], size=12, pitch=chance.choice([18, 28]), font="Chinese")
        for at in range(0, len(rows), 11)
    ]
    (path := tmp_path / "statute.pdf").write_bytes(pdf(*pages))
    chunks = splitter.split_file(path, rule="legal").chunks
    assert [(chunk.headings[-1], "".join(chunk.text.split())) for chunk in chunks] == [
        (label, article.replace(" ", "")) for label, article in zip(labels, articles, strict=True)
    ]


def test_a_wrapped_cross_reference_starts_no_paragraph():
    first = f"第一条 {SENTENCE}违反本法"
    assert blocks(lines(first, "第五条规定的，应当赔偿。", size=12, pitch=20)) == [f"{first}第五条规定的，应当赔偿。"]


def test_chinese_that_is_spread_out_has_no_spaces():
    assert blocks("".join(text(character, x=72 + 16 * at, size=12) for at, character in enumerate("合同的订立"))) == [
        "合同的订立"
    ]


def test_glyph_variants_read_as_the_characters_that_they_show():
    assert plain("\ufb01nal \u2f08\u2ea0 \u2ed3 M¨uller \ud840\udc00") == "final 人民 长 Müller \U00020000"


@pytest.mark.parametrize(("power", "expected"), [("6", "10⁶"), ("-6", "10⁻⁶"), ("20", "10²⁰")])
def test_digits_raised_after_a_number_do_not_join_it(power, expected):
    assert blocks(text("10", size=10) + text(power, x=83.2, y=116, size=7)) == [expected]


def test_smaller_digits_on_the_baseline_are_not_raised():
    assert blocks(text("10", size=10) + text("6", x=83.2, size=7)) == ["106"]


@pytest.mark.parametrize(("words", "right"), [("as in clause 5.", 133.7), ("as we agreed.", 133.7)])
def test_the_mark_of_a_footnote_stays_raised_after_a_stop(words, right):
    assert blocks(text(words, size=10) + text("1", x=right + 1, y=112.7, size=7)) == [f"{words}¹"]


def test_the_last_words_of_a_sentence_may_be_bold():
    assert blocks(text(f"{LONG} in") + text("North Leeds.", y=134, bold=True)) == [f"{LONG} in North Leeds."]


def test_a_bullet_that_is_only_drawn_starts_a_line():
    item = SENTENCE[:14]
    dots = "".join(f"62 {724 - 14 * row} 4 4 re f\n" for row in (0, 2))
    assert blocks(dots + lines(item, item, item)) == [f"{item}{item}\n{item}"]


def test_the_entries_of_a_chinese_form_keep_their_lines():
    entries = ["地址：北京市海淀区中关村大街一号院", "电话：六二五五〇〇〇一"]
    assert blocks(lines(*entries)) == ["\n".join(entries)]


def test_a_sentence_runs_on_in_a_paragraph_that_is_spaced_wider_than_the_others():
    page = lines(LONG, LONG.lower(), LONG.lower(), "in writing.") + lines(LONG, "in its order.", y=190, pitch=22)
    assert blocks(page)[1:] == [f"{LONG} in its order."]


def test_in_a_document_that_breaks_words_a_rare_first_half_is_a_syllable():
    [read] = blocks(lines(f"{LONG} agree-", f"ment {LONG} compos-", f"able {LONG} third-", "party goods."))
    assert " composable " in read and " third-party " in read
