"""Where the packer cuts running text."""

import pytest

import splitter
from tests.splitting.support import chunks_of, markdown_texts, texts_of


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("Cats nap all day.\n\nDogs bark. Cows low. Hens lay eggs daily.", "Cats nap all day."),
        ("Cats nap all day.\r\n \r\nDogs bark. Cows low. Hens lay eggs daily.", "Cats nap all day."),
        ("Cats nap all day. Dogs bark\nat cows and at hens too.", "Cats nap all day."),
        ("cats nap all day\ndogs bark, cows low and hens lay eggs daily", "cats nap all day"),
        ("cats nap all day; dogs bark, cows low and hens lay eggs daily", "cats nap all day;"),
        ("cats nap all day, dogs bark and cows low and hens lay eggs", "cats nap all day,"),
        ("cats nap all day and dogs bark at passing bicycles daily", "cats nap all day and dogs bark at"),
        ("字" * 36 + "Splitter" + "字" * 20, "字" * 36),
        ("第一条 猫白天总是在睡觉。\n第二条 狗会叫。\n\n牛会叫。" + "母鸡每天下蛋。" * 4, "第一条 猫白天总是在睡觉。"),
        ("第一条 猫白天总是在睡觉。\n第二章 狗\n第二条 " + "母鸡每天下蛋。" * 5, "第一条 猫白天总是在睡觉。"),
    ],
)
def test_the_strongest_boundary_wins(text, first):
    assert texts_of(text, max_size=40)[0] == first


def test_a_heading_is_stronger_than_a_later_paragraph():
    text = "Cats nap all day.\n\n# Dogs\n\nThey bark.\n\nThey dig holes in the lawn."
    assert markdown_texts(text, max_size=50) == ["Cats nap all day.", text[19:]]


def test_a_strong_boundary_does_not_leave_a_needlessly_small_chunk():
    assert texts_of("Hi.\n\nCats nap all day. Dogs bark at every passing bike.", max_size=40)[0].endswith("day.")


def test_a_small_chunk_is_better_than_a_cut_sentence():
    sentence = "Dogs bark at every single passing bike."
    assert texts_of(f"Hi. {sentence}", max_size=40) == ["Hi.", sentence]


def test_the_last_chunk_is_not_tiny():
    assert [len(text) for text in texts_of("Cats nap all day. " * 11 + "Yes.", max_size=200)] == [143, 58]


def test_a_heading_stays_with_its_text_even_if_a_sentence_must_be_cut():
    texts = markdown_texts("Cats nap.\n\n# Pets\n\n## Dogs\n\nThey bark at every single passing bike.", max_size=40)
    assert not any(text.endswith(("Pets", "Dogs")) for text in texts)
    assert any("## Dogs\n\nThey bark" in text for text in texts)


def test_more_headings_than_fit_are_cut_between_lines():
    assert markdown_texts("# Title one\n" * 4, max_size=25) == ["# Title one\n# Title one"] * 2


def test_a_large_code_block_is_cut_between_lines_and_keeps_its_indentation():
    texts = markdown_texts("```py\nif ready:\n    go(1. + 2)\n    stop(3. + 4)\n    wait(5. + 6)\n```", max_size=40)
    assert texts == ["```py\nif ready:\n    go(1. + 2)", "    stop(3. + 4)\n    wait(5. + 6)\n```"]


def test_indentation_gives_way_to_a_sentence():
    assert texts_of("Cats nap.\n    Dogs bark loudly.", max_size=18) == ["Cats nap.", "Dogs bark loudly."]


def test_a_row_that_fits_only_without_its_header_stays_whole():
    row = "| Ann | Likes tea. Hates rain. Runs. |"
    chunks = chunks_of(f"| a | b |\n|-|-|\n| Bo | x |\n{row}\n| Cy | y |", format="markdown", max_size=40)
    assert [(chunk.context, chunk.text) for chunk in chunks[1:]] == [("", row), ("| a | b |\n|-|-|\n", "| Cy | y |")]


def test_overlap_starts_at_a_sentence_or_else_at_a_word():
    text = "Cats nap all day. Dogs bark. Hens lay eggs every morning. Cows low."
    assert texts_of(text, max_size=42, overlap=15) == [
        "Cats nap all day. Dogs bark.",
        "Dogs bark. Hens lay eggs every morning.",
        "every morning. Cows low.",
    ]


@pytest.mark.parametrize(("max_size", "shared"), [(34, "day. "), (30, ". "), (29, "")])
def test_overlap_shrinks_to_keep_a_sentence_whole(max_size, shared):
    sentence = "Hens lay eggs every morning."
    assert texts_of(f"Cats nap all day. {sentence}", max_size=max_size, overlap=15)[1] == shared + sentence


def test_a_long_run_of_flags_is_cut_between_flags():
    assert set(texts_of("🇳🇿" * 400, "fixed", max_size=201, overlap=7)[:-1]) == {"🇳🇿" * 100}


def test_a_grapheme_over_the_limit_is_cut_between_code_points():
    assert texts_of("a👩🏽‍🔬b", max_size=3) == ["a", "👩🏽‍", "🔬b"]


def test_a_code_point_over_the_limit_is_refused():
    with pytest.raises(splitter.SplitError, match="offset 1 alone takes 3 tokens") as error:
        splitter.split_text("a字", max_size=2, tokenizer=lambda text: len(text.encode()))
    assert error.value.code == "invalid_request"


def test_a_form_feed_is_no_indentation():
    assert texts_of("Cats nap.\n\fDogs bark.\n\tCows low.", max_size=12) == ["Cats nap.", "Dogs bark.", "\tCows low."]
