"""Where the splitters cut at 1,000 characters, judged by plain patterns that share nothing with the engine."""

import csv
import json
import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from contestants import CONTESTANTS, OURS, Contestant
from corpora import load, table

import splitter

LIMIT = 1000
SENTENCE_END = re.compile(r"""[.!?]["'”’)\]*_]*(?=\s)|[。！？][”’）]*|\n[ \t]*\n""")
ARTICLE = re.compile(r"(?m)^(?:(?P<article>第[一二三四五六七八九十百千零]+条(?:之[一二三四五六七八九十]+)?\s)|#)")

Span = tuple[int, int]


class Split(NamedTuple):
    """One text's chunks, where they really stand."""

    text: str
    spans: list[Span]
    sizes: list[int]
    misplaced: int

    def holds(self, span: Span) -> bool:
        return self.spans[bisect_right(self.spans, span[0], key=lambda chunk: chunk[0]) - 1][1] >= span[1]


def compare(texts: Path) -> str:
    corpora = load(texts)
    columns = {name: _judge(make(LIMIT, False), texts, corpora) for name, make in CONTESTANTS.items()}
    rows = [[measure, *(column[measure] for column in columns.values())] for measure in columns[OURS]]
    return f"{table('Cuts at 1,000 characters', ['', *columns], rows)}\n\n{_legal(corpora['Chinese'])}"


def _judge(contestant: Contestant, texts: Path, corpora: dict[str, list[str]]) -> dict[str, str]:
    splits = {text: _split(contestant, text) for documents in corpora.values() for text in documents}
    sizes = [size for split in splits.values() for size in split.sizes]
    unbroken = _split(contestant, re.sub(r"\s|#", "", "".join(corpora["Chinese"])))
    articles = [(text, span) for text in corpora["Chinese"] for span in _articles(text) if span[1] - span[0] <= LIMIT]
    return {
        "Chunks over the limit": str(sum(size > LIMIT for size in sizes)),
        "Characters lost": str(sum(map(_lost, splits.values()))),
        "Wrong offsets": str(sum(split.misplaced for split in splits.values())),
        "Cuts inside a sentence that would fit": _share([bad for split in splits.values() for bad in _cuts(split)]),
        "The same, in Chinese with no line breaks": _share(list(_cuts(unbroken))),
        "Articles that would fit, but are cut": _share([not splits[text].holds(span) for text, span in articles]),
        "Gold excerpts left uncut": _share([splits[text].holds(span) for text, span in _excerpts(texts / "en")]),
        "Mean fill": f"{sum(sizes) / len(sizes) / LIMIT:.1%}",
        "Chunks under a tenth of the limit": _share([size < LIMIT / 10 for size in sizes]),
    }


def _legal(statutes: list[str]) -> str:
    total = cut = merged = 0
    for text in statutes:
        chunks = splitter.split_text(text, rule="legal").chunks
        split = Split(text, [(chunk.start, chunk.end) for chunk in chunks], [], 0)
        articles = list(_articles(text))
        total += len(articles)
        cut += sum(end - start <= LIMIT and not split.holds((start, end)) for start, end in articles)
        merged += sum(split.holds((first[1] - 1, second[0] + 1)) for first, second in pairwise(articles))
    return f"Under `legal`, of {total:,} articles {cut} that would fit are cut, and {merged} share a chunk."


def _split(contestant: Contestant, text: str) -> Split:
    placed = contestant.placed(text)
    spans, position = [], 0
    for _, chunk in placed:
        if (body := chunk.strip()) and (start := text.find(body, position)) >= 0:
            position = start + len(body)
            spans.append((start, position))
    misplaced = sum(not text.startswith(chunk, start) for start, chunk in placed)
    return Split(text, spans, [len(chunk) for _, chunk in placed], misplaced)


def _lost(split: Split) -> int:
    gaps = pairwise([(0, 0), *split.spans, (len(split.text), 0)])
    return sum(len("".join(split.text[end:start].split())) for (_, end), (start, _) in gaps)


def _cuts(split: Split) -> Iterator[bool]:
    """For each cut, whether it divides a sentence that would fit."""
    edges = [0, *(match.end() for match in SENTENCE_END.finditer(split.text)), len(split.text)]
    for _, cut in split.spans[:-1]:
        index = bisect_right(edges, cut)
        start, end = _trimmed(split.text, edges[index - 1], edges[index])
        yield start < cut < end and end - start <= LIMIT


def _articles(text: str) -> Iterator[Span]:
    marks = list(ARTICLE.finditer(text))
    for mark, end in zip(marks, [*(mark.start() for mark in marks[1:]), len(text)], strict=True):
        if mark["article"]:
            yield _trimmed(text, mark.start(), end)


def _excerpts(folder: Path) -> Iterator[tuple[str, Span]]:
    corpora = {path.stem: path.read_text(encoding="utf-8") for path in folder.glob("*.md")}
    with (folder / "questions_df.csv").open(encoding="utf-8", newline="") as questions:
        for question in csv.DictReader(questions):
            text = corpora[question["corpus_id"]]
            for excerpt in json.loads(question["references"]):
                yield text, _trimmed(text, excerpt["start_index"], excerpt["end_index"])


def _trimmed(text: str, start: int, end: int) -> Span:
    part = text[start:end]
    return end - len(part.lstrip()), start + len(part.rstrip())


def _share(outcomes: list[bool]) -> str:
    return f"{sum(outcomes) / len(outcomes):.2%}"
