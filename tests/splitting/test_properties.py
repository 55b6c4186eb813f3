"""What holds for every rule, option and text, on seeded random ones."""

import random
from itertools import pairwise

import pytest
import regex

import splitter
from tests.splitting.support import GPT2, RULES, check_guarantees, chunks_of, counter, gaps, ids, uneven_tokens

ROUNDS = 24
PACKING_RULES = ["recursive", "sentence", "fixed", "table", "code"]
FRAGMENTS = [
    *["word ", "longer words, ", "Dr. Lee ", "It ends. ", "Really?! ", '"Go." ', "3.14 ", "x" * 45, "a_b/c-d"],
    *["句子。", "“好！”", "甲方，", "汉字" * 12, "です。", "ठीक। "],
    *["\n", "\n", "\n\n", "\n\n", "\r\n", "\r\n\r\n", "\t", "    ", "\u3000", " " * 30, "@@"],
    *["\n# Title\n", "\n## Part two\n\n", "\n```\n", "\n| a | b |\n|---|---|\n", "| 1 | two. 2 |\n", "\n> quote"],
    *["\n第一章 总则\n", "\n第二条 ", "\n1.2 The ", "\nQ: Why? ", "\nA: So. ", "\ndef f():\n    pass\n", "\n@mark"],
    *["👩🏽‍🔬", "🇳🇿", "🇵🇪" * 3, "e\u0301", "क्षि", "1\ufe0f\u20e3", "\u1100\u1161\u11a8"],
]
SPACES_IN_GRAPHEMES = [" \u0301", "\u0600 ", " \u200d", "a" + "\u0301" * 20]
TOKENIZERS = pytest.mark.parametrize("tokenizer", [None, uneven_tokens, GPT2], ids=["characters", "function", "gpt2"])
EVERY_RULE = pytest.mark.parametrize("rule", [rule.name for rule in RULES])


def draw(seed, tokenizer, fragments=FRAGMENTS):
    rng = random.Random(seed)
    text = "".join(rng.choices(fragments, k=rng.randint(0, 70))) + "End"
    least = 4 if tokenizer == GPT2 else 1  # a code point takes up to four of its tokens
    size = rng.randint(least, rng.choice([12, 60, 200]))
    options = {
        "format": rng.choice(["text", "markdown", "markdown", "python"]),
        "max_size": size,
        "tokenizer": tokenizer,
        "overlap": rng.choice([0, rng.randrange(size)]),
        "heading_context": rng.random() < 0.4,
        "pack": rng.random() < 0.3,
        "min_size": rng.choice([0, 0, rng.randint(0, size)]),
        "parent_size": rng.choice([None, size + rng.randint(1, 300)]),
    }
    return text, options


def required(rule):
    return {"delimiter": {"delimiter": "@@"}, "regex": {"pattern": r"^\w|\p{M}|好"}}.get(rule, {})


def check_result(text, result, options):
    count = counter(options["tokenizer"])
    assert result.text == text
    check_guarantees(result, **options)
    assert not "".join(gap.replace("@@", "") for gap in gaps(result)).strip()
    for chunk in result.chunks:
        indent = chunk.text[: len(chunk.text) - len(chunk.text.lstrip())]
        assert not chunk.text[-1].isspace() and "\n" not in indent
        assert not indent or chunk.start == 0 or text[chunk.start - 1] == "\n"
    if options["parent_size"]:
        for chunk in result.chunks:
            parent = result.parents[chunk.parent]
            assert parent.start <= chunk.start and chunk.end <= parent.end
            assert parent.size == count(parent.context + parent.text) <= options["parent_size"]


def edited(text, rng):
    graphemes = regex.findall(r"\X", text[:-1])
    start = rng.randrange(len(graphemes))
    graphemes[start : start + rng.choice([0, 1, 30])] = rng.choices(FRAGMENTS, k=rng.randint(0, 3))
    return "".join(graphemes) + text[-1]


@TOKENIZERS
@EVERY_RULE
def test_the_guarantees_hold(rule, tokenizer):
    for seed in range(ROUNDS):
        text, options = draw(f"{rule}{seed}", tokenizer)
        options |= required(rule)
        result = splitter.split_text(text, rule, **options)

        check_result(text, result, options)
        assert splitter.split_text(text, rule, **options) == result


@pytest.mark.parametrize("tokenizer", [None, uneven_tokens], ids=["characters", "function"])
@EVERY_RULE
def test_the_guarantees_hold_with_the_ids_of_earlier_versions(rule, tokenizer):
    for seed in range(ROUNDS // 3):
        rng = random.Random(seed)
        text, options = draw(f"{rule}{seed}", tokenizer)
        text *= rng.choice([1, 1, 3])
        options |= required(rule)
        other_rule = rng.choice([{}, {}, {"rule": "fixed"}, {"rule": "recursive", "overlap": 0}])
        held = ids(splitter.split_text(text, **{"rule": rule} | options | other_rule))
        for _ in range(2):
            text = edited(text, rng)
            result = splitter.split_text(text, rule, previous=held, **options)
            check_result(text, result, options)
            assert [chunk.new for chunk in result.chunks] == [id not in held for id in ids(result)]
            held = ids(result)


@EVERY_RULE
def test_its_own_ids_and_unknown_ones_change_no_chunk(rule):
    for seed in range(ROUNDS // 3):
        text, options = draw(f"{rule}{seed}", uneven_tokens if seed % 3 == 0 else None)
        options |= required(rule) | {"processors": ["dedupe"] * (seed % 2)}
        plain = ids(splitter.split_text(text * 2, rule, **options))
        for held in (plain[::-1], ["unknown"]):
            assert ids(splitter.split_text(text * 2, rule, previous=held, **options)) == plain


@EVERY_RULE
def test_graphemes_that_hold_a_space_or_are_too_large(rule):
    for seed in range(ROUNDS):
        text, options = draw(seed, None, FRAGMENTS + SPACES_IN_GRAPHEMES * 4)
        chunks_of(text, rule, **options | required(rule))


def sentences(rng):
    def one():
        return "The " + " ".join(
            rng.choices(["cat", "river", "2.5", "e.g. oats,", "wraps\nhere"], k=rng.randint(1, 14))
        )

    parts = [one() + rng.choice([" ran.", " ran!", ' "ran."']) for _ in range(30)]
    text, spans = "", []
    for part in parts:
        spans.append((len(text), len(text) + len(part)))
        text += part + rng.choice([" ", " ", "\n", "\n\n"])
    return text, spans


@TOKENIZERS
@pytest.mark.parametrize("rule", ["recursive", "sentence", "paragraph", "heading", "legal", "qa", "page"])
def test_a_sentence_that_fits_is_never_cut(rule, tokenizer):
    for seed in range(ROUNDS // 2):
        rng = random.Random(seed)
        text, spans = sentences(rng)
        size = rng.randint(10, 60) * (1 if tokenizer else 3)
        chunks = chunks_of(text, rule, max_size=size, overlap=rng.choice([0, rng.randrange(size)]), tokenizer=tokenizer)
        for start, end in spans:
            if counter(tokenizer)(text[start:end]) <= size:
                assert not any(start < chunk.end < end for chunk in chunks), (seed, text[start:end])


@TOKENIZERS
def test_the_sentence_rule_takes_as_many_as_fit(tokenizer):
    for seed in range(ROUNDS // 2):
        text, spans = sentences(random.Random(seed))
        ends = [end for _, end in spans]
        for chunk in chunks_of(text, "sentence", max_size=180, tokenizer=tokenizer)[:-1]:
            assert counter(tokenizer)(text[chunk.start : ends[ends.index(chunk.end) + 1]]) > 180


@TOKENIZERS
@pytest.mark.parametrize("rule", PACKING_RULES)
def test_neighbours_share_something_unless_there_is_no_room(rule, tokenizer):
    count = counter(tokenizer)
    for seed in range(ROUNDS // 2):
        rng = random.Random(seed)
        text, spans = sentences(rng)
        size = rng.randint(20, 150)
        for one, other in pairwise(
            chunks_of(text, rule, max_size=size, overlap=rng.randrange(1, size), tokenizer=tokenizer)
        ):
            if other.start >= one.end:
                assert count(text[one.end - 1 : other.end]) > size, (seed, one, other)
                assert (other.start, other.end) in spans or rule in ("table", "code"), (seed, one, other)


@TOKENIZERS
def test_no_small_chunk_is_left_that_a_neighbour_had_room_for(tokenizer):
    for seed in range(ROUNDS // 2):
        text, _ = sentences(random.Random(seed))
        for one, other in pairwise(chunks_of(text, "paragraph", max_size=120, min_size=60, tokenizer=tokenizer)):
            assert min(one.size, other.size) >= 60 or counter(tokenizer)(text[one.start : other.end]) > 120
