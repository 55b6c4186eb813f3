"""The rules that give one chunk a unit, and the options that join chunks."""

import pytest

import splitter
from splitter.document.model import Document, Heading
from splitter.splitting.rules import patterns
from tests.splitting.support import chunks_of, markdown_texts, split_document, texts_of


def test_paragraphs_keep_their_heading_and_code_blocks_stay_whole():
    text = "One.\n# Title\n\nTwo.\n\n```\na\n\nb\n```\n\nThree."
    assert markdown_texts(text, "paragraph") == ["One.", "# Title\n\nTwo.", "```\na\n\nb\n```", "Three."]


def test_units_overlap_only_within_themselves():
    texts = texts_of("Cats nap. Dogs bark. Hens lay.\n\nCows low.", "paragraph", max_size=21, overlap=10)
    assert texts == ["Cats nap. Dogs bark.", "Dogs bark. Hens lay.", "Cows low."]


def test_pages_skip_blank_ones_and_do_not_pass_a_heading_on():
    document = Document("One.\n\nTitle\n\nThree.", "pdf", [Heading(6, 11, 1, "Title")], page_starts=[0, 13, 13])
    chunks = split_document(document, "page").chunks
    assert [(c.text, c.pages, c.headings) for c in chunks] == [
        ("One.\n\nTitle", [1, 1], []),
        ("Three.", [3, 3], ["Title"]),
    ]
    assert [chunk.pages for chunk in split_document(document, "page", pack=True).chunks] == [[1, 3]]


@pytest.mark.parametrize(
    ("text", "delimiter"),
    [
        ("a--b---c", ["--", "---"]),
        ("a\tb\tc", r"\t"),
        ("a\r\n\r\nb\n\nc", r"\n\n"),
        ("a\r\nb\nc", "\r\n"),
        (".*a.* .*b.*c", ".*"),
    ],
)
def test_delimiters(text, delimiter):
    assert texts_of(text, "delimiter", delimiter=delimiter) == ["a", "b", "c"]


def test_a_delimiter_does_not_match_part_of_a_grapheme():
    assert texts_of("a#b#\ufe0f\u20e3c", "delimiter", delimiter="#") == ["a", "b#\ufe0f\u20e3c"]


def test_nothing_but_delimiters_is_empty():
    with pytest.raises(splitter.SplitError) as error:
        splitter.split_text("; ;", "delimiter", delimiter=";")
    assert error.value.code == "empty"


@pytest.mark.parametrize("pattern", [r"^Day \d$", r"(?=^Day \d$)", r"(?r)^Day \d$", r"^Day \d\r?\n"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_pattern_opens_each_unit(pattern, newline):
    units = ["Log", f"Day 1{newline}Day 1 was wet.", f"Day 2{newline}Dry."]
    assert texts_of(newline.join(units), "regex", pattern=pattern) == units


@pytest.mark.parametrize(("pattern", "code"), [("(", "invalid_request"), ("^(a|aa)+$", "timeout")])
def test_a_bad_pattern(pattern, code, monkeypatch):
    monkeypatch.setattr(patterns, "BASE_SECONDS", 0.05)
    with pytest.raises(splitter.SplitError, match="`pattern`") as error:
        splitter.split_text("a" * 60 + "!", "regex", pattern=pattern)
    assert error.value.code == code


def test_headings_are_those_over_the_first_body_text():
    chunks = chunks_of("# A\n\n## B\n\nOne.\n\n### C\n\nTwo.\n\n## D\n\nThree.\n\n# E", "heading", format="markdown")
    assert [chunk.headings for chunk in chunks] == [["A", "B"], ["A", "B", "C"], ["A", "D"], ["E"]]


@pytest.mark.parametrize(
    ("max_size", "context"), [(60, "Animals > Farm birds\n"), (30, "Farm birds\n"), (10, "Farm\n")]
)
def test_the_heading_path_is_shortened_to_half_a_chunk(max_size, context):
    text = "# Animals\n\n## Farm birds\n\nHens lay. Eggs. Yum."
    chunks = chunks_of(text, "heading", format="markdown", heading_context=True, max_size=max_size)
    assert chunks[-1].context == context


def test_pack_joins_only_whole_units():
    texts = texts_of("A.\n\nB.\n\nCats nap. Dogs bark.\n\nC.\n\nD.", "paragraph", pack=True, max_size=15)
    assert texts == ["A.\n\nB.", "Cats nap.", "Dogs bark.", "C.\n\nD."]


def test_a_small_chunk_joins_the_next_or_else_the_one_before():
    texts = texts_of("Cats nap.\n\nA.\n\nDogs bark.\n\nHens lay.\n\nB.", "paragraph", min_size=5, max_size=20)
    assert texts == ["Cats nap.", "A.\n\nDogs bark.", "Hens lay.\n\nB."]


def test_parents_follow_sections_and_leave_the_chunks_as_they_were():
    text = "# A\n\nCats nap all day.\n\n# B\n\nDogs bark a lot. Hens lay all year. Cows low at dusk."
    result = splitter.split_text(text, format="markdown", max_size=25, parent_size=70)
    assert [(parent.text[:3], parent.headings, parent.parent) for parent in result.parents] == [
        ("# A", ["A"], None),
        ("# B", ["B"], None),
    ]
    assert [chunk.parent for chunk in result.chunks] == [0, 1, 1, 1]
    assert [chunk.text for chunk in result.chunks] == markdown_texts(text, max_size=25)


@pytest.mark.parametrize(
    "pattern",
    [
        "((a{1000}){1000}){1000}",
        "a{999999999999}",
        "(?:" * 30 + "a" + ")+" * 30,
        "(?:[)]{1000,}\\)){1000,2000}?",
        "(?x) (?:a{1 000} # )(\n) {1000}",
        "(?:a{1000})(?#){1000}",
        "(){10000}",
        r"(?fi)[\w-]{50000}",
    ],
)
def test_a_pattern_that_would_unfold_beyond_reason_is_refused_unbuilt(pattern):
    for options in {"pattern": pattern}, {"add_headings": [{"level": 1, "pattern": pattern}]}:
        with pytest.raises(splitter.SplitError, match="repeats that multiply") as error:
            splitter.split_text("a", "heading", **options)
        assert error.value.code == "invalid_request"


def test_a_pattern_that_calls_itself_for_ever_is_refused():
    with pytest.raises(splitter.SplitError, match="recurses") as error:
        splitter.split_text("a", "regex", pattern="(?R)")
    assert error.value.code == "invalid_request"


@pytest.mark.parametrize("pattern", [".{100000}", "(a{0,9999}){0,9999}", r"(\d{4}-){3}\{9999\}[{]{50}(x++y+)+"])
def test_a_pattern_with_ordinary_counts_is_taken(pattern):
    assert texts_of("b", "regex", pattern=pattern) == ["b"]
