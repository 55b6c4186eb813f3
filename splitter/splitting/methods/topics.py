"""Cuts where the vocabulary changes.

The likeness across a sentence end is counted in the words that both sides share, rare ones weighing most. A cut's price
is that likeness as a share of what is usual nearby, with a discount in a dip. Of all the ways to cut that keep the
limit, the cheapest is taken. So four sentences on hens and four on taxes part in the middle, though six would fit.
"""

import heapq
import math
import re
from bisect import bisect_right
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import accumulate, chain, pairwise, repeat

from splitter.document.model import Document
from splitter.splitting.boundaries.scanning import skip_blank
from splitter.splitting.boundaries.sentences import CJK
from splitter.splitting.boundaries.tiers import prose_tiers
from splitter.splitting.methods.layout import Layout, units_from
from splitter.splitting.packing.packer import Packer
from splitter.splitting.packing.pieces import Unit
from splitter.splitting.rules.plan import Plan

WINDOW = 4  # the sentences on each side of a cut that are compared
STEM = 5  # the letters of a word that count, so that "borrowed" is like "borrowing"
NEARBY = 6  # the sentence ends on each side that show what is usual
DIP = 2  # in a dip, the likeness is lower than at so many ends on each side
DISCOUNT = 0.55  # a usual cut costs 1. With more, more changes are found and chunks get smaller
_FAINT = 0.001  # a likeness that means nothing

# A word, or in Chinese and Japanese, which have no spaces, each pair of neighbouring characters.
_WORD = re.compile(rf"([^\W{CJK}]{{1,{STEM}}})[^\W{CJK}]*")
_PAIR = re.compile(rf"(?=([{CJK}]{{2}}))")


def lay_out(document: Document, plan: Plan) -> Layout:
    headings = {skip_blank(document.text, heading.start) for heading in document.headings}
    tiers = partial(prose_tiers, document)
    return Layout(document, units_from(document.text), tiers, divide=partial(_by_topic, headings))


def _by_topic(headings: set[int], packer: Packer, unit: Unit) -> Iterator[Unit]:
    text = packer.text
    edges = [unit.start, *packer.tiers[0].cuts(unit.start, unit.end - 1), unit.end]
    sentences = [text[start:end] for start, end in pairwise(edges)]
    likenesses = list(_likenesses(sentences))
    prices = [0 if skip_blank(text, edge) in headings else _price(likenesses, n) for n, edge in enumerate(edges[1:-1])]
    chosen = _cheapest([*prices, 0], _furthest(packer, unit, edges, sentences))
    for first, last in pairwise(chosen):
        yield Unit(edges[first], edges[last], continues=True)


def _price(likenesses: list[float], n: int) -> float:
    here, nearby = likenesses[n], likenesses[max(n - NEARBY, 0) : n + NEARBY + 1]
    before, after = likenesses[max(n - DIP, 0) : n], likenesses[n + 1 : n + DIP + 1]
    is_dip = len(before) == len(after) == DIP and min(before) > here <= min(after)
    return (here + _FAINT) / (sum(nearby) / len(nearby) + _FAINT) - (DISCOUNT if is_dip else 0)


def _furthest(packer: Packer, unit: Unit, edges: list[int], sentences: list[str]) -> Iterator[int]:
    """For each sentence, the last edge that a chunk from it can reach. The packer cuts one that is too long alone."""
    count = packer.sizer.count
    totals = [0, *accumulate(map(count, sentences))]
    for index, edge in enumerate(edges[:-1]):
        context = packer.contexts.at(skip_blank(packer.text, edge), unit).full
        room = packer.sizer.limit - (packer.overlap if edge else 0) - (count(context) if context else 0)
        yield max(bisect_right(totals, totals[index] + room) - 1, index + 1)


def _cheapest(prices: Sequence[float], furthest: Iterable[int]) -> list[int]:
    """The edges to cut at, from the first to the last. `prices[n]` is that of the edge after sentence n."""
    came_from = [0]
    cost = 0.0  # of the cheapest way to the edge at hand
    open_chunks: list[tuple[float, int, int]] = []  # a heap of cost so far, first edge (negated: late wins), furthest
    for edge, (price, limit) in enumerate(zip(prices, furthest, strict=True)):
        heapq.heappush(open_chunks, (cost, -edge, limit))
        while open_chunks[0][2] <= edge:
            heapq.heappop(open_chunks)
        cost = open_chunks[0][0] + price
        came_from.append(-open_chunks[0][1])
    chosen = [len(prices)]
    while chosen[-1]:
        chosen.append(came_from[chosen[-1]])
    return chosen[::-1]


def _likenesses(sentences: list[str]) -> Iterator[float]:
    """After each sentence but the last, the cosine between the windows on either side."""
    spread = Counter(chain.from_iterable(map(_terms, sentences)))
    weights = {term: math.log(len(sentences) / count) for term, count in spread.items()}
    windows: deque[dict[str, float]] = deque(maxlen=WINDOW + 1)  # the first ends where the last starts
    recent: deque[list[str]] = deque(maxlen=WINDOW)
    for sentence in chain(sentences, repeat("", WINDOW - 1)):
        recent.append(_terms(sentence))
        windows.append({term: count * weights[term] for term, count in Counter(chain(*recent)).items()})
        if len(windows) > WINDOW:
            yield _cosine(windows[0], windows[-1])


def _terms(sentence: str) -> list[str]:
    return list(dict.fromkeys(_WORD.findall(sentence.lower()) + _PAIR.findall(sentence)))


def _cosine(a: dict[str, float], b: dict[str, float]) -> float:
    shared = math.fsum(a[term] * b[term] for term in a.keys() & b.keys())  # fsum, as a set's order differs by process
    return shared and shared / (math.hypot(*a.values()) * math.hypot(*b.values()))
