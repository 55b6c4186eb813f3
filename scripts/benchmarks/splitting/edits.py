"""How many chunks an edit changes, with and without `previous`, and what `previous` costs."""

import random
import re
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import fmean, quantiles
from typing import Any

from corpora import load, table

import splitter

EDITS = 40
DOCUMENTS = 3  # of each corpus: the longest
LENGTH = 40_000
CASES: dict[str, dict[str, Any]] = {
    "`recursive`": {},
    "`sentence`, 500": {"rule": "sentence", "max_size": 500},
    "Overlap 150": {"overlap": 150},
    "256 tokens": {"tokenizer": "cl100k_base", "max_size": 256},
}
_SENTENCE_END = re.compile(r"[a-z]\.(?=\s)|。")
_LINE_END = re.compile(r"(?=\n)")


def compare(texts: Path) -> str:
    prose = [text[:LENGTH] for corpus in load(texts).values() for text in sorted(corpus, key=len)[-DOCUMENTS:]]
    rows = [[name, *measure(prose, options)] for name, options in CASES.items()]
    sheet = "name,price,place\n" + "".join(f"item {n},{n * 7 % 1000},store {n % 13}\n" for n in range(2000))
    rows.append(["A table's rows", *measure([sheet] * DOCUMENTS, {"format": "csv"})])
    header = ["", "Without", "With `previous`", "Chunks ÷ fresh", "CPU ÷ plain", "The same, no id matching"]
    return table(f"New chunks after each of {EDITS} edits: mean; 95th percentile", header, rows)


def measure(texts: list[str], options: dict[str, Any]) -> list[str]:
    """Each version is given the ids of the one before."""
    without, with_previous, growth = [], [], []
    seconds = {"plain": 0.0, "previous": 0.0, "unknown": 0.0}

    def timed(kind: str, text: str, previous: set[str] | None) -> set[str]:
        started = time.process_time()
        chunks = splitter.split_text(text, previous=previous, **options).chunks
        seconds[kind] += time.process_time() - started
        return {chunk.id for chunk in chunks}

    for seed, text in enumerate(texts):
        plain = held = {chunk.id for chunk in splitter.split_text(text, **options).chunks}
        for version in versions(text, random.Random(seed).randrange, is_table="format" in options):
            without.append(len((fresh := timed("plain", version, None)) - plain))
            with_previous.append(len((kept := timed("previous", version, held)) - held))
            timed("unknown", version, {id[::-1] for id in held})
            plain, held = fresh, kept
        growth.append(len(held) / len(plain))
    counts = [f"{fmean(new):.1f}; {quantiles(new, n=20)[-1]:.0f}" for new in (without, with_previous)]
    costs = [f"{seconds[kind] / seconds['plain']:.1f}" for kind in ("previous", "unknown")]
    return [*counts, f"{fmean(growth):.2f}", *costs]


def versions(text: str, choose: Callable[[int], int], *, is_table: bool) -> Iterator[str]:
    """In turn, a sentence or row is taken out and one is put in."""
    for number in range(EDITS):
        ends = [found.end() for found in (_LINE_END if is_table else _SENTENCE_END).finditer(text)]
        at = choose(len(ends) - 1)
        sentence = (
            f"第{number}处改动已经双方确认，并于次月生效。"
            if "。" in text
            else f" Change {number} takes effect in May."
        )
        added = f"\nnew item {number},5,far store" if is_table else sentence
        text = text[: ends[at]] + (added + text[ends[at] :] if number % 2 else text[ends[at + 1] :])
        yield text
