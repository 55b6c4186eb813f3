import random

import pytest

from splitter.document.blocks import Code, Grid, MergedDown, Passage, Title, flatten, joined, placed
from splitter.document.model import Annotation, Heading, Origin, Picture, Span, Table, spans_of
from splitter.readers import Builder
from tests.document.samples import every_kind, quoted


def test_blocks_are_spaced_and_their_spans_are_kept():
    builder = Builder("test")
    builder.heading(" Two\r\nlines ", 2)
    builder.paragraph(" \n")
    builder.paragraph("a\r\nb\0c")
    builder.code("\n  x = 1\n")
    builder.table([["", " "], ["a|b", "c\nd"], ["1", ""]])
    found = builder.build()
    assert found.text == "Two lines\n\na\nb c\n\n  x = 1\n\n| a\\|b | c d |\n| 1 |  |"
    assert (found.headings, found.code_blocks) == ([Heading(0, 9, 2, "Two lines")], [Span(18, 25)])
    assert found.tables == [Table(27, len(found.text), found.text.index("| 1"))]
    assert found.page_starts is None


def test_a_page_with_no_text_starts_where_the_next_does():
    builder = Builder("test")
    for text in ("", "one", "", "two", ""):
        builder.page()
        builder.paragraph(text)
    assert builder.build().page_starts == [0, 0, 5, 5, 8]


def test_a_table_of_one_row_has_no_header():
    builder = Builder("test")
    builder.table([["a"]])
    assert builder.build().tables == [Table(0, 5, 0)]


def test_an_appended_document_brings_every_kind_of_span():
    builder = Builder("test")
    builder.paragraph("Before.")
    builder.append(every_kind())
    builder.paragraph("After.")
    found = builder.build()
    assert found.text == f"Before.\n\n{every_kind().text}\n\nAfter."
    assert quoted(found) == quoted(every_kind())
    assert found.text[found.tables[0].body :].startswith("| hen |")


@pytest.mark.parametrize("seed", range(40))
def test_spans_stay_on_their_words_however_a_block_is_tidied(seed):
    generator = random.Random(seed)

    def passage():
        words = generator.choices(["hen", "鸡", "a|b", "\\", "x-1"], k=generator.randint(0, 4))
        blanks = generator.choices([" ", "\r\n", " \n ", "\t", "\0", "\u3000"], k=len(words) + 1)
        parts = [placed(word, {"word": word}) for word in words]
        return joined([blanks[0], *(part for pair in zip(parts, blanks[1:], strict=True) for part in pair)])

    cell = flatten([passage(), Title(passage(), 1)])
    blocks = [passage(), Title(passage(), 1), Code(passage()), Grid([[passage(), cell], [passage(), "end"]])]
    builder = Builder("test")
    builder.extend(blocks)
    found = builder.build()
    placed_words = [found.text[origin.start : origin.end].replace("a\\|b", "a|b") for origin in found.origins]
    assert placed_words == [origin.place["word"] for origin in found.origins]
    assert placed_words == [word for word in found.text.replace("a\\|b", "a|b").split() if word not in ("|", "end")]


def test_what_a_blank_block_holds_stands_at_the_end_of_the_one_before():
    builder = Builder("test")
    builder.paragraph("Hens.")
    builder.paragraph(Passage(" ", [Picture(1, 1, "hen.png"), Origin(0, 1, {})]))
    builder.table([["a"], [Passage("", [Annotation(0, 0, "deletion", "b", None)])], ["c"]])
    found = builder.build()
    assert [found.text[: span.end] for span in spans_of(found) if span.start == span.end] == ["Hens.\n\n| a |", "Hens."]
    assert found.origins == []


def test_rows_keep_their_origins_and_merges_past_blank_rows():
    builder = Builder("test")
    rows = [["hen", "1"], ["", ""], ["", "2"], ["cow", "3"]]
    builder.table(rows, 0, [{"row": n} for n in range(4)], [MergedDown(0, 2, "hen"), MergedDown(3, 9, "cow")])
    found = builder.build()
    assert [(found.text[o.start : o.end], o.place["row"]) for o in found.origins[1:]] == [
        ("|  | 2 |", 2),
        ("| cow | 3 |", 3),
    ]
    assert [(found.text[cell.start : cell.end], cell.text) for cell in found.merged_cells] == [("|  | 2 |", "hen")]
