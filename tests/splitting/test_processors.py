from dataclasses import replace
from importlib.metadata import EntryPoint

import pytest

import splitter
from splitter.document.model import Document, Heading, Table
from splitter.splitting.processors import registry as processors
from tests.splitting.support import split_document, texts_of

SHOUT = splitter.Processor(edits=lambda text: [(0, 2, text[:2].upper() + "\0!")])
LONG_ONLY = splitter.Processor(keep=lambda chunks: (chunk for chunk in chunks if chunk.size > 3))
RAISES = splitter.Processor(keep=lambda chunks: [{}[chunks[0].text]])
TAGS = splitter.Processor(keep=lambda chunks: [replace(chunk, headings=["Tag"]) for chunk in reversed(chunks)])
COPIES = splitter.Processor(keep=lambda chunks: [replace(chunk, text="new") for chunk in chunks])
MUTATES = splitter.Processor(keep=lambda chunks: [setattr(chunk, "context", "new") or chunk for chunk in chunks])
BACKWARDS = splitter.Processor(edits=lambda text: [(2, 3, ""), (0, 1, "")])


@pytest.fixture
def plug_ins(monkeypatch):
    names = ["SHOUT", "LONG_ONLY", "RAISES", "TAGS", "COPIES", "MUTATES", "BACKWARDS", "pytest"]
    entries = {name: EntryPoint(name, f"{__name__}:{name}", processors.ENTRY_POINT_GROUP) for name in names}
    monkeypatch.setattr(processors, "_plug_ins", lambda: entries)


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("collapse_whitespace", "a \t b\u3000c \r\n d\n \n\n\ne", "a b c\nd\n\ne"),
        ("remove_urls", "See https://a.example/x?y=1#z, or WWW.b.example.", "See , or ."),
        ("remove_urls", "(see http://a.example/w/A_(b)) [c](https://c.example)", "(see ) [c]()"),
        ("remove_urls", "详见https://a.example/x了解。|https://a.example|", "详见了解。||"),
        ("remove_emails", "Ask a.b+c@d.example.org. 或联系li@e.cn获取 @home", "Ask . 或联系获取 @home"),
    ],
)
def test_rewriting(name, before, after):
    assert splitter.split_text(before, processors=[name]).text == after


def test_they_run_in_order():
    assert splitter.split_text("a http://x.y b", processors=["collapse_whitespace", "remove_urls"]).text == "a  b"


def test_headings_tables_and_pages_move_with_the_text():
    text = "Go   to http://a.b/c\n\n\n\nPrices   http://d.e\n\n|  a |  b |\n| 1 | http://f.g |\n| 2 | x |\n\n\n\nhttp://h.i\n\nEnd."
    title, last = text.index("Prices"), text.index("http://h.i")
    document = Document(
        text,
        "pdf",
        headings=[Heading(title, title + 19, 1, "Prices   http://d.e"), Heading(last, last + 10, 1, "http://h.i")],
        tables=[Table(text.index("|"), text.index("x |") + 3, text.index("| 1"))],
        page_starts=[0, title, last],
    )
    result = split_document(document, "page", processors=["remove_urls", "collapse_whitespace"], max_size=27)
    assert [(chunk.context, chunk.text, chunk.headings, chunk.pages) for chunk in result.chunks] == [
        ("", "Go to", [], [1, 1]),
        ("", "Prices\n\n| a | b |\n| 1 | |", ["Prices"], [2, 2]),
        ("| a | b |\n", "| 2 | x |", ["Prices"], [2, 2]),
        ("", "End.", ["Prices"], [3, 3]),
    ]
    assert result.document["page_starts"] == [0, result.text.index("Prices"), result.text.index("End.")]
    assert document.text == text


def test_a_text_that_is_all_removed_is_empty():
    with pytest.raises(splitter.SplitError, match="processors") as error:
        splitter.split_text("http://a.example", processors=["remove_urls"])
    assert error.value.code == "empty"


def test_dedupe_renumbers_chunks_and_drops_parents_left_empty():
    text = "Aa.\n\nBb.\n\nAa.\n\nBb.\n\nCc."
    result = splitter.split_text(text, "paragraph", max_size=4, parent_size=8, processors=["dedupe"])
    assert [(chunk.index, chunk.text, chunk.parent) for chunk in result.chunks] == [
        (0, "Aa.", 0),
        (1, "Bb.", 0),
        (2, "Cc.", 1),
    ]
    assert [(parent.index, parent.text) for parent in result.parents] == [(0, "Aa.\n\nBb."), (1, "Cc.")]


def test_plug_ins_rewrite_and_drop(plug_ins):
    assert texts_of("hi there", processors=["SHOUT"]) == ["HI ! there"]
    assert [c.text for c in splitter.split_text("a\n\nlong", "paragraph", processors=["LONG_ONLY"]).chunks] == ["long"]


@pytest.mark.parametrize(("name", "cause"), [("RAISES", "KeyError"), ("BACKWARDS", "order"), ("pytest", "Processor")])
def test_a_faulty_plug_in_fails_the_split_without_quoting_the_text(plug_ins, name, cause):
    with pytest.raises(splitter.SplitError, match=f"`{name}` failed.*{cause}") as error:
        splitter.split_text("secret", processors=[name])
    assert error.value.code == "internal" and "secret" not in error.value.message


def test_a_change_in_keep_is_honoured_if_it_breaks_no_guarantee(plug_ins):
    chunks = splitter.split_text("a\n\nb", "paragraph", processors=["TAGS"]).chunks
    assert [(chunk.index, chunk.text, chunk.headings) for chunk in chunks] == [(0, "a", ["Tag"]), (1, "b", ["Tag"])]


@pytest.mark.parametrize("name", ["COPIES", "MUTATES"])
def test_a_change_of_text_in_keep_is_refused(plug_ins, name):
    with pytest.raises(splitter.SplitError, match=f"`{name}` failed: `keep` may not"):
        splitter.split_text("a", processors=[name])
