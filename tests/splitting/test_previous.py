import random

import pytest

import splitter
from tests.splitting.support import check_guarantees, ids, uneven_tokens

WORDS = ["hens", "lay", "in", "the", "yard", "while", "cows", "graze", "beyond", "a", "low", "stone", "wall"]


def sentences(count, seed=0):
    rng = random.Random(seed)
    return [f"Day {n} {' '.join(rng.choices(WORDS, k=rng.randint(2, 12)))}." for n in range(count)]


def paragraphs(parts):
    return "".join(part + ("\n\n" if len(part) % 3 == 0 else " ") for part in parts)


def new_texts(result):
    return [chunk.text for chunk in result.chunks if chunk.new]


def test_only_the_edited_chunk_is_cut_afresh():
    before = splitter.split_text("Hens lay. Cows low. Pigs dig. Cats nap. Dogs bark.", max_size=22)
    text = "Hens lay. Owls hoot. Cows low. Pigs dig. Cats nap. Dogs bark."
    result = splitter.split_text(text, max_size=22, previous=[*ids(before), "unknown"])
    assert [(chunk.text, chunk.new) for chunk in result.chunks] == [
        ("Hens lay. Owls hoot.", True),
        ("Cows low.", True),
        ("Pigs dig. Cats nap.", False),
        ("Dogs bark.", False),
    ]
    assert result.removed == [before.chunks[0].id, "unknown"]


def test_no_ids_make_every_chunk_new():
    result = splitter.split_text("Hens lay. Cows low.", max_size=10, previous=[])
    assert ([chunk.new for chunk in result.chunks], result.removed) == ([True, True], [])


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"overlap": 60},
        {"rule": "sentence", "parent_size": 900},
        {"rule": "fixed"},
        {"rule": "fixed", "overlap": 20},
        {"rule": "topic"},
        {"rule": "paragraph", "pack": True},
        {"rule": "paragraph", "min_size": 150},
        {"rule": "heading", "format": "markdown", "heading_context": True},
        {"tokenizer": uneven_tokens, "max_size": 100},
        {"processors": ["collapse_whitespace", "dedupe"]},
    ],
    ids=lambda options: "-".join(options) + options.get("rule", ""),
)
def test_edits_stay_local_and_the_result_is_stable(options):
    options = {"max_size": 300} | options
    parts, rng = ["# Farm\n\n", *sentences(150)], random.Random(1)
    held = ids(splitter.split_text(paragraphs(parts), **options))
    for n in range(8):
        at = rng.randrange(1, len(parts))
        parts[at : at + n % 2] = [] if n % 2 else [f"Note {n} is new."]
        result = splitter.split_text(paragraphs(parts), previous=held, **options)
        check_guarantees(result, **options)
        assert 1 <= len(new_texts(result)) <= 3
        held = ids(result)
    assert ids(splitter.split_text(paragraphs(parts), previous=held, **options)) == held


@pytest.mark.parametrize(("rule", "added"), [("sentence", 3000), ("fixed", 3)])
def test_chunks_between_several_edits_are_kept(rule, added):
    old = sentences(200)
    held = ids(splitter.split_text(" ".join(old), rule, max_size=300))
    text = " ".join(["Draft two.", *old[1:100], *sentences(added, seed=1), *old[100:-1], "Signed."])
    assert len(splitter.split_text(text, rule, max_size=300, previous=held).removed) <= 4


@pytest.mark.parametrize("processors", [[], ["dedupe"]])
def test_an_edit_in_one_copy_of_a_repeated_text(processors):
    copy = " ".join(sentences(40))
    options = {"max_size": 300, "processors": processors}
    held = ids(splitter.split_text("\n\n".join([copy] * 3), **options))
    text = "\n\n".join([copy, copy.replace("Day 9 ", "On the ninth day of that long and very wet summer "), copy])
    result = splitter.split_text(text, previous=held, **options)
    assert 1 <= len(new_texts(result)) <= 2
    assert ids(splitter.split_text(text, previous=ids(result), **options)) == ids(result)


def test_a_chunk_whose_context_changed_is_new():
    rows = "\n".join(f"item {n},{n}" for n in range(40))
    held = ids(splitter.split_text(f"name,price\n{rows}", format="csv", max_size=100))
    result = splitter.split_text(f"name,cost\n{rows}", format="csv", max_size=100, previous=held)
    assert result.removed == sorted(held)


@pytest.mark.parametrize("options", [{}, {"min_size": 5}])
def test_an_old_chunk_does_not_join_the_rules_units(options):
    text = "Hens lay.\n\nCows low."
    result = splitter.split_text(text, "paragraph", previous=ids(splitter.split_text(text)), **options)
    assert new_texts(result) == ["Hens lay.", "Cows low."]


def test_an_old_chunk_does_not_cut_a_sentence_that_has_grown():
    held = ids(splitter.split_text("Hens lay eggs\n\nCows low in the big barn.", max_size=30))
    result = splitter.split_text("Hens lay eggs in May.\n\nCows low in the big barn.", max_size=30, previous=held)
    assert new_texts(result) == ["Hens lay eggs in May."]


def test_a_parent_that_is_still_there_is_not_removed():
    options = {"max_size": 10, "parent_size": 20}
    before = splitter.split_text("Hens lay. Cows low. Pigs dig.", **options)
    held = [chunk.id for chunk in before.chunks + before.parents]
    result = splitter.split_text("Hens lay. Cows low. Cats nap.", previous=held, **options)
    assert ([parent.new for parent in result.parents], result.removed) == ([False, True], [before.chunks[2].id])
