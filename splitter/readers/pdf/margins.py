"""Drop running headers, running footers and page numbers.

Body text repeats too, so a line goes only if it is at the edge of its page, is set apart from the rest, and stands at
a height that the document keeps for such lines.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import NamedTuple

from splitter.readers.pdf.characters import letters
from splitter.readers.pdf.marks import DIVISION
from splitter.readers.pdf.model import Line, Page, Style, body_style

REPEATS = 3  # pages, or both of two
EDGE = 0.06  # of the page's height: not even a large title stands here
MARGIN = 0.125  # where a line with no page number may be a running one
DEEP_MARGIN = 0.2  # where one with a page number may: TeX leaves wide margins
MAX_LINES = 6  # in one header or footer
SET_APART = 0.5  # ems of blank between it and the body
LARGER = 1.25  # times the body's size: a title, such as those that several slides share
LEVEL = 0.003  # of the page's height: lines this close start at the same depth
DRIFT = 3  # points by which its height may vary

_ROMAN = r"(?=[ivx])x{0,3}(?:ix|iv|v?i{0,3})"
_NUMBER = re.compile(r"(?<!\d)\d{1,5}(?!\d)")
_OUTER_NUMBER = re.compile(rf"^(?:\d{{1,5}}|{_ROMAN}) | (?:\d{{1,5}}|{_ROMAN})$")
_SAYS_PAGE = re.compile(r"(?i:page) \d|\d ?页")
_PAGE_NUMBER = re.compile(
    rf"(?i:page) \d+(?: ?(?:of|/) ?\d+)?|[-–—] ?(?:\d+|{_ROMAN}) ?[-–—]|{_ROMAN}"
    r"|(?:[第共] ?\d+ ?页[ ,，/]*){1,2}|(?P<bare>\d{1,5})(?: ?(?:of|/) ?\d{1,5})?"
)

Place = tuple[int, int]  # an angle, and a height in steps of DRIFT


class _Candidate(NamedTuple):
    line: Line
    page: int
    alone: bool  # on its page, which then shows no sign of having a header
    depth: float  # from the nearer edge, as a share of the page
    place: Place
    wording: str  # without numbers
    constant: str  # without a number that a tab sets apart
    offsets: frozenset[int]  # each possible page number less the page's own: that stays the same from page to page


def strip(pages: list[Page]) -> None:
    body = body_style(line for page in pages for line in page.lines if _depth(line, page) > MARGIN)
    repeats = max(2, min(REPEATS, len(pages)))
    candidates = [c for number, page in enumerate(pages, 1) for c in _candidates(page, number, body)]
    running = _outside_body(_running(candidates, repeats, pages), pages)
    # A cover or a chapter's first page may have the same line at another height.
    known = {(c.wording, c.line.style) for c in running if c.wording}
    dropped = {c.line for c in running}
    dropped.update(c.line for c in candidates if c.depth < EDGE and (c.wording, c.line.style) in known)
    dropped = {line for line in dropped if not line.kept}
    dropped.update(c.line for c in candidates if _is_page_number(c))
    for page in pages:
        page.running = [line for line in page.lines if line in dropped]
        page.lines = [line for line in page.lines if line not in dropped]


def _running(candidates: list[_Candidate], repeats: int, pages: list[Page]) -> list[_Candidate]:
    """The recurring lines at each height where, on most pages, a line is one of them."""
    places: defaultdict[Place, list[_Candidate]] = defaultdict(list)
    for candidate in candidates:
        places[candidate.place].append(candidate)
    crowds = Counter(place for page in pages for place in {_place(line, page) for line in page.lines})
    running = []
    for angle, height in places:
        near = [other for step in (-1, 0, 1) for other in places.get((angle, height + step), [])]
        recurring = _recurring(near, repeats)
        if 2 * len({candidate.page for candidate in recurring}) >= crowds[angle, height]:
            running += recurring
    return running


def _outside_body(running: list[_Candidate], pages: list[Page]) -> list[_Candidate]:
    """Those that are nearer to the edge than the body is, on their own page and on most others."""
    lines = {candidate.line for candidate in running}
    reach: defaultdict[tuple[int, bool], dict[int, float]] = defaultdict(dict)
    for number, page in enumerate(pages, 1):
        for line in page.lines:
            if line not in lines and (depth := _depth(line, page)) >= EDGE:
                depths = reach[_side(_place(line, page))]
                depths[number] = min(depth, depths.get(number, 1))
    usual = {side: sorted(depths.values())[len(depths) // 4] for side, depths in reach.items()}
    return [
        c
        for c in running
        if c.depth + LEVEL < min(usual.get(_side(c.place), 1), reach[_side(c.place)].get(c.page, 1))
        or c.depth < EDGE
        or not c.wording
    ]


def _recurring(row: list[_Candidate], repeats: int) -> list[_Candidate]:
    """Of the lines at one height, those that recur unchanged, or that carry the page's number."""
    constants = _pages_with(row, lambda c: [c.constant])
    wordings = _pages_with(row, lambda c: [c.wording])
    offsets = _pages_with(row, lambda c: c.offsets)
    numbered = [
        c
        for c in row
        if any(offsets[offset] >= repeats for offset in c.offsets) and (c.line.gaps or wordings[c.wording] > 1)
    ]
    known = {c.wording for c in numbered}  # front matter has the same words, with other numbers
    pages = {c.page for c in numbered}  # a chapter's title beside the page number may occur only once
    return [
        c
        for c in row
        if c.page in pages or c.wording in known or (c.depth < MARGIN and constants[c.constant] >= repeats)
    ]


def _pages_with(row: list[_Candidate], keys: Callable[[_Candidate], Iterable[Hashable]]) -> Counter[Hashable]:
    return Counter(key for key, _ in {(key, c.page) for c in row if not (c.alone and c.wording) for key in keys(c)})


def _candidates(page: Page, number: int, body: Style) -> Iterator[_Candidate]:
    for angle in {line.angle for line in page.lines if line.angle % 90 == 0}:
        lines = [line for line in page.lines if line.angle == angle]
        extent = _extent(lines[0], page)
        from_top = [(line.top, line.bottom, line) for line in lines]
        from_foot = [(extent - line.bottom, extent - line.top, line) for line in lines]
        for line, depth in _set_apart(from_top, extent) + _set_apart(from_foot, extent):
            if depth < EDGE or line.style.size <= LARGER * body.size:
                unnumbered = _OUTER_NUMBER.sub("", line.text)
                wording = letters(_NUMBER.sub("", unnumbered))
                constant = unnumbered if line.gaps and wording else line.text
                alone, offsets = len(page.lines) == 1, _offsets(line, number, wording)
                yield _Candidate(line, number, alone, depth, _place(line, page), wording, constant, offsets)


def _offsets(line: Line, page: int, wording: str) -> frozenset[int]:
    """An article or an invoice on each page is numbered in step with the pages too."""
    offsets = frozenset(int(digits) - page for digits in _NUMBER.findall(line.text))
    if not wording or _SAYS_PAGE.search(line.text) or (line.gaps and _OUTER_NUMBER.search(line.text)):
        return offsets
    return frozenset() if DIVISION.match(line.text) else frozenset(offset for offset in offsets if offset <= 1)


def _set_apart(spans: list[tuple[float, float, Line]], extent: float) -> list[tuple[Line, float]]:
    """The outermost lines, as far in as the last blank among them, each with its depth."""
    spans.sort(key=lambda span: span[0])
    count = 0
    for index, (near, far, line) in enumerate(spans[:MAX_LINES], 1):
        if near > DEEP_MARGIN * extent:
            break
        if index == len(spans) or spans[index][0] - far > SET_APART * line.style.size:
            count = index
    return [(line, near / extent) for near, _, line in spans[:count]]


def _extent(line: Line, page: Page) -> float:
    return page.width if line.angle % 180 else page.height


def _place(line: Line, page: Page) -> Place:
    """A footer is measured from the foot, so that it has one place on portrait and landscape pages."""
    extent = _extent(line, page)
    return line.angle, round((line.bottom if line.bottom < extent / 2 else line.bottom - extent) / DRIFT)


def _side(place: Place) -> tuple[int, bool]:
    angle, height = place
    return angle, height < 0


def _depth(line: Line, page: Page) -> float:
    extent = _extent(line, page)
    return min(line.top, extent - line.bottom) / extent


def _is_page_number(candidate: _Candidate) -> bool:
    """Plain even on a single page. A bare number must be near the page's own, as a year on a cover is not."""
    match = _PAGE_NUMBER.fullmatch(candidate.line.text)
    return match is not None and (not match["bare"] or abs(int(match["bare"]) - candidate.page) <= 1)
