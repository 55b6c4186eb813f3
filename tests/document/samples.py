"""A document that has a span of every kind."""

from splitter.document.blocks import MergedDown, Passage
from splitter.document.builder import Builder
from splitter.document.model import (
    KINDS,
    Annotation,
    Caption,
    ListItem,
    Name,
    Note,
    Picture,
    Scan,
    Unbreakable,
    spans_of,
)


def every_kind():
    builder = Builder("test")
    builder.page()
    builder.heading(Passage("Farm", [Name(0, 4, "text")]), 1, {"paragraph": 1})
    builder.paragraph(Passage("1. Hens lay", [ListItem(0, 11, 1, "a"), Annotation(3, 7, "comment", "Which?", "Law")]))
    builder.page()
    builder.paragraph(Passage("Note a+b", [Note(0, 8), Caption(0, 4), Unbreakable(5, 8), Picture(8, 8, "hen.png")]))
    builder.code(Passage("x = 1", [Scan(5, 5, "1", {"page": 2}, 0, [1])]))
    builder.table([["kind", "n"], ["hen", "1"], ["", "2"]], merged=[MergedDown(1, 2, "hen")])
    document = builder.build()
    assert {type(span) for span in spans_of(document)} == set(KINDS), "a new kind of span belongs in this sample"
    return document


def quoted(document):
    """Each span's kind, the text that it covers, and the word before it, which tells where an empty one is."""
    text = document.text
    return [(type(span), text[span.start : span.end], text[: span.end].split()[-1]) for span in spans_of(document)]
