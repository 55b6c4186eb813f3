import pytest

from splitter.document.blocks import MergedDown
from splitter.document.builder import Builder
from tests.splitting.support import chunks_of, markdown_texts, split_document, texts_of

HEADER = "| id | name |\n|---|---|\n"
ROWS = [f"| {number} | A. Item |" for number in range(7)]


@pytest.mark.parametrize("format", ["markdown", "text"])
def test_as_many_rows_as_fit_each_under_the_header(format):
    chunks = chunks_of(HEADER + "\n".join(ROWS), "table", format=format, max_size=71)
    assert [chunk.context + chunk.text for chunk in chunks] == [HEADER + "\n".join(ROWS[i : i + 3]) for i in (0, 3, 6)]


def test_overlap_is_in_whole_rows():
    texts = markdown_texts(HEADER + "\n".join(ROWS[:5]), "table", max_size=71, overlap=20)
    assert texts[1] == "\n".join(ROWS[2:5])


def test_each_table_starts_a_chunk_with_its_own_heading():
    tables = [f"# {name}\n\n{HEADER}{ROWS[0]}" for name in "AB"]
    assert markdown_texts("\n\n".join(tables), "table") == tables


def test_the_parts_of_a_large_row_have_the_header():
    chunks = chunks_of(f"{HEADER}| 1 | {'Long text. ' * 9}|", "table", format="markdown", max_size=60)
    assert len(chunks) > 2
    assert all((chunk.context + chunk.text).startswith(HEADER) for chunk in chunks)
    assert all(chunk.text.endswith((".", "|")) for chunk in chunks)


def test_a_header_over_half_a_chunk_loses_its_ruling_first():
    assert chunks_of(HEADER + "\n".join(ROWS), "table", format="markdown", max_size=40)[-1].context == "| id | name |\n"


def test_with_no_table_a_line_is_a_row():
    assert texts_of("1\tOk. Fine\n2\tOk. Fine\n3\tOk. Fine", "table", max_size=28) == [
        "1\tOk. Fine\n2\tOk. Fine",
        "3\tOk. Fine",
    ]


def contexts_under(merged, rule="table", max_size=48):
    rows = [["a", "b", "c"], *([["", "", f"row {n} " + "x" * 12] for n in range(1, 6)])]
    (builder := Builder("xlsx")).table(rows, merged=merged)
    return [chunk.context for chunk in split_document(builder.build(), rule, max_size=max_size).chunks]


@pytest.mark.parametrize("rule", ["table", "recursive"])
def test_a_chunk_under_a_merged_cell_has_its_value(rule):
    contexts = contexts_under([MergedDown(1, 4, "UK"), MergedDown(1, 2, "N"), MergedDown(3, 4, "S")], rule, 50)
    assert contexts == ["", *(values + "| a | b | c |\n" for values in ["UK; N\n", "UK\n", "UK; S\n", ""])]


def test_a_long_merged_value_gives_way_to_the_header_and_to_a_short_one():
    contexts = contexts_under([MergedDown(1, 5, "Long note. " * 9), MergedDown(1, 5, "UK")], max_size=62)
    assert set(contexts[1:]) == {"UK; Long note. L\n| a | b | c |\n"}


def test_a_header_that_is_only_a_ruling_and_too_long_is_no_context():
    assert {chunk.context for chunk in chunks_of("|---|---|\n|---|---|\n| a | b |", "table", max_size=6)} == {""}
