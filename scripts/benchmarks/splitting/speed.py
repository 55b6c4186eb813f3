"""The time of the whole public call: the median of rounds in which the splitters take turns."""

import gc
import time
import tracemalloc
from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from statistics import geometric_mean, median

from contestants import CONTESTANTS, OURS, count_tokens
from corpora import load, table

import splitter

ROUNDS = 5
ONE_PASS = "One tokenizer pass"

Split = Callable[[str], object]


def by_characters(texts: Path) -> str:
    makers = {name: partial(_call, name, 1000, tokens=False) for name in CONTESTANTS}
    return _speeds("1,000 characters, MB/s", makers, load(texts), 3 * ROUNDS)


def by_tokens(texts: Path) -> str:
    makers: dict[str, Callable[[], Split]] = {name: partial(_call, name, 256, tokens=True) for name in CONTESTANTS}
    return _speeds("256 `cl100k_base` tokens, MB/s", makers | {ONE_PASS: lambda: count_tokens}, load(texts), ROUNDS)


def scaling(_: Path) -> str:
    rows = []
    for letter in "x字":
        small, large = (letter * (size // len(letter.encode())) for size in (10**6, 10**7))
        rounds = [[_seconds(splitter.split_text, [text]) for text in (small, large)] for _ in range(ROUNDS)]
        short, long = map(median, zip(*rounds, strict=True))
        tracemalloc.start()
        splitter.split_text(large)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        rows.append([f"`{letter}`", f"{short:.3f} s", f"{long:.3f} s", f"{long / short:.1f}", f"{peak / 10**7:.1f}"])
    return table("No separator", ["Text", "1 MB", "10 MB", "Ratio", "Peak memory ÷ input"], rows)


def _call(name: str, size: int, tokens: bool) -> Split:
    return CONTESTANTS[name](size, tokens).split


def _speeds(title: str, makers: Mapping[str, Callable[[], Split]], corpora: dict[str, list[str]], rounds: int) -> str:
    times = defaultdict(list)
    for _ in range(rounds):
        for name, make in makers.items():
            split = make()  # afresh, so that no cache lasts from round to round
            split("Warm up. " * 500)
            for corpus, documents in corpora.items():
                times[name, corpus].append(_seconds(split, documents))

    megabytes = {corpus: sum(len(text.encode()) for text in documents) / 1e6 for corpus, documents in corpora.items()}
    speeds = {name: [megabytes[corpus] / median(times[name, corpus]) for corpus in corpora] for name in makers}
    ours = geometric_mean(speeds[OURS])
    rows = [
        [name, *(f"{speed:.1f}" for speed in (*row, geometric_mean(row))), f"{ours / geometric_mean(row):.2f}"]
        for name, row in speeds.items()
    ]
    return table(title, ["", *corpora, "Geometric mean", f"{OURS} ÷ it"], rows)


def _seconds(split: Split, documents: list[str]) -> float:
    """Processor time, which a busy machine disturbs less, or clock time if a splitter's threads make that shorter."""
    gc.collect()
    processor, clock = time.process_time(), time.perf_counter()
    for text in documents:
        split(text)
    return min(time.process_time() - processor, time.perf_counter() - clock)
