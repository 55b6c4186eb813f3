"""Limits, progress, ids and tokenizers."""

import pytest

import splitter
from splitter.document.model import Document, Heading
from splitter.splitting import engine, result_size
from tests.splitting.support import RULES, chunks_of

BOOK = "The quick brown fox jumps over the lazy dog. " * 20_000


def refusal(document, rule="recursive", max_bytes=result_size.MAX_RESULT_BYTES, **options):
    """The message of the `too_large` error, and the share of the work that was done before it."""
    shares = [0]
    with pytest.raises(splitter.SplitError) as error:
        engine.split(document, RULES.resolve(rule, options), max_bytes=max_bytes, progress=shares.append)
    assert error.value.code == "too_large"
    return error.value.message, shares[-1]


@pytest.mark.parametrize("options", [{"max_size": 1}, {"overlap": 999}])
def test_chunks_that_dwarf_their_text_are_refused_early(options):
    message, share = refusal(Document(BOOK, "text"), "fixed", **options)
    assert "100 times" in message and share < 0.01
    assert len(chunks_of(BOOK[:2500], "fixed", **options)) > 1000


def test_too_many_chunks(monkeypatch):
    monkeypatch.setattr(result_size, "MAX_CHUNKS", 100)
    assert refusal(Document(BOOK, "text"), max_size=1000) == refusal(Document(BOOK, "text"), max_size=10)
    assert "over 100 chunks" in refusal(Document("a\n\n" * 101, "text"), "paragraph")[0]


def test_the_byte_limit_counts_utf8_parents_and_headings():
    assert "2,000 bytes" in refusal(Document("字" * 900, "text"), max_bytes=2000)[0]
    assert "2,000 bytes" in refusal(Document("a" * 900, "text"), max_bytes=2000, parent_size=1001)[0]
    assert "2,000 bytes" in refusal(Document("a" * 999, "text", [Heading(0, 990, 1, "a" * 990)]), max_bytes=2000)[0]


def test_progress_rises_to_the_end():
    shares = []
    engine.split(Document(BOOK, "text"), RULES.resolve("auto", {}), progress=shares.append)
    assert shares == sorted(shares) and 50 <= len(shares) <= 101 and 0.98 < shares[-1] <= 1


def test_ids_stay_as_they_were_released():
    ids = [chunk.id for chunk in chunks_of("One.\n\nOne.", "paragraph")]
    assert ids == ["0516babf23b5bfe83feaa396b33c6251", "bf415aa3280550cf53abad1a8f5257b0"]


def test_an_id_depends_on_the_context_and_not_on_the_place():
    def last_id(text):
        return chunks_of(text, "paragraph", format="markdown", heading_context=True)[-1].id

    assert (
        last_id("# A\n\nOne.\n\nTwo.")
        == last_id("# A\n\nMore.\n\nStill more.\n\nTwo.")
        != last_id("# B\n\nOne.\n\nTwo.")
    )


@pytest.mark.parametrize("wrong", [{"path": b"%PDF"}, {"format": 3}, {"encoding": True}])
def test_an_argument_of_the_wrong_type_is_named(wrong):
    with pytest.raises(splitter.SplitError, match=f"`{next(iter(wrong))}` must be a str") as error:
        splitter.split_file(**{"path": __file__} | wrong)
    assert error.value.code == "invalid_request"


def test_tokens_are_counted_little_more_than_once():
    counted = []

    def words(text):
        counted.append(len(text))
        return len(text.split())

    splitter.split_text(BOOK, max_size=200, tokenizer=words)
    assert sum(counted) < 1.2 * len(BOOK)


def test_a_unit_that_fits_is_whole_however_long_its_tokens_are():
    text = " ".join(["x" * 500 + "."] * 10)
    assert len(chunks_of(text, max_size=10, tokenizer=lambda text: len(text.split()))) == 1


@pytest.mark.parametrize(
    ("title", "short"), [("a" + "\t" * 5000 + "b", "a…"), ("🇳🇿" * 2000, "🇳🇿" * 499 + "…")], ids=range(2)
)
def test_a_title_is_bounded(title, short):
    result = splitter.split_text(f"# {title}\n\nBody.", format="markdown", outline=True)
    assert {tuple(chunk.headings) for chunk in result.chunks} == {(short,)}
    assert len(result.outline[0]["title"]) <= result_size.LONGEST_TITLE
