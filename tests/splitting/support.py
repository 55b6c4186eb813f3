"""The guarantees as assertions, and short ways to split."""

import re
from itertools import pairwise

import regex

import splitter
from splitter.splitting import engine
from splitter.splitting.rules.rulebook import RuleBook

RULES = RuleBook.load()
GPT2 = "openai-community/gpt2"


def uneven_tokens(text):
    """Like a real tokenizer, it does not add up, and a word cut short can cost more than the whole."""
    return sum(1 if len(part) in (1, 5) else (len(part) + 1) // 2 for part in re.findall(r" ?\w+|\s+|\S", text))


def chunks_of(text, rule="recursive", **options):
    result = splitter.split_text(text, rule, **options)
    check_guarantees(result, **options)
    return result.chunks


def texts_of(text, rule="recursive", **options):
    return [chunk.text for chunk in chunks_of(text, rule, **options)]


def markdown_texts(text, rule="recursive", **options):
    return texts_of(text, rule, format="markdown", **options)


def split_document(document, rule="recursive", **options):
    result = engine.split(document, RULES.resolve(rule, options))
    check_guarantees(result, **options)
    return result


def ids(result):
    return [chunk.id for chunk in result.chunks]


def counter(tokenizer):
    return splitter.splitting.packing.tokenizers.counter(tokenizer) if tokenizer else len


def check_guarantees(result, max_size=1000, overlap=0, tokenizer=None, delimiter=None, processors=(), **_):
    text, chunks, count = result.text, result.chunks, counter(tokenizer)
    assert [chunk.index for chunk in chunks] == list(range(len(chunks)))
    assert len({chunk.id for chunk in chunks}) == len(chunks)
    for chunk in chunks:
        assert chunk.text == text[chunk.start : chunk.end]
        assert chunk.text.strip()
        assert chunk.size == count(chunk.context + chunk.text) <= max_size
        assert not chunk.context or count(chunk.context) <= max_size / 2
    for one, other in pairwise(chunks):
        assert one.start < other.start and one.end < other.end
        assert one.end <= other.start or count(text[other.start : one.end]) <= overlap
    if not delimiter and "dedupe" not in processors:
        assert not "".join(gaps(result)).strip()

    edges = {edge for chunk in chunks for edge in (chunk.start, chunk.end)}
    for grapheme in regex.finditer(r"\X", text):
        if len(grapheme[0]) > 1 and grapheme[0].strip() and count(grapheme[0]) <= max_size:
            assert edges.isdisjoint(range(grapheme.start() + 1, grapheme.end())), f"cut {grapheme}"


def gaps(result):
    ends = [0, *(chunk.end for chunk in result.chunks)]
    starts = [*(chunk.start for chunk in result.chunks), len(result.text)]
    return [result.text[end:start] for end, start in zip(ends, starts, strict=True)]
