"""Tell whether a page's open tags would stall the parser.

The parser cannot be stopped once it runs, and two things cost it the square of a page's length. At most tags it looks
through all the open elements. And in each new paragraph it opens a copy of every `<font>`, `<b>` and the like that an
earlier one left open, up to three that are alike.
"""

import re
from collections import Counter, defaultdict
from itertools import accumulate, repeat

from splitter.document import limits
from splitter.readers.web.html.elements import BLOCKS, HEADINGS, LISTS

PASSED_OVER = r"<script\b.*?(?:</script|\Z)|<!--.*?(?:-->|\Z)"  # matched only so that nothing inside them is
_NAME = re.compile(rf"{PASSED_OVER}|<(/?[a-z][^\s/<>]*+)", re.I | re.S)
_TAG = re.compile(rf"{PASSED_OVER}|<(/?)([a-z][^\s/<>]*+)([^<>]*+)", re.I | re.S)
_COLOUR = re.compile(r"""\b(?:color|size)\s*=\s*["']?[^\s"']*["']?|[\w-]{0,20}(?:color|size)\s*:[^;"']*""", re.I)

_FORMATTING = {"a", "b", "big", "code", "em", "font", "i", "nobr", "s", "small", "strike", "strong", "tt", "u"}
_VOID = {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "param", "source", "track", "wbr"}
# No end tag inside one of these closes what is outside it.
_SCOPES = {"table", "td", "th", "caption", "object", "marquee", "template"}
# What a start tag closes: in a table, anything back to the table; elsewhere, nothing beyond the block that it is in.
_CLOSED_IN_TABLE = {"td": ("td", "th"), "th": ("td", "th"), "tr": ("tr",), "tbody": ("tbody",)}
_CLOSED_IN_BLOCK = {"dd": ("dd", "dt"), "dt": ("dd", "dt"), **{name: (name,) for name in ("li", "p", "a", "option")}}
_FLAT = {*_VOID, *_CLOSED_IN_TABLE, "li", "p", "a", "option"}  # these do not pile up by themselves
_SPECIAL = {*BLOCKS, *HEADINGS, *LISTS, *_SCOPES, "li", "pre", "tr", "tbody", "thead", "tfoot", "select", "button"}

_USUAL_DEPTH, _USUAL_FORMATTING = 300, 8
_COPY_BYTES = 300  # an element's memory, besides its attributes


def is_costly(markup: str, has_long_tags: bool) -> bool:
    return not _is_usual(markup, has_long_tags) and _exceeds_allowance(markup)


def without_colours(markup: str) -> str:
    """Tags that differed only in colour or size become alike."""
    return _TAG.sub(lambda tag: _COLOUR.sub("", tag[0]) if (tag[2] or "").lower() in _FORMATTING else tag[0], markup)


def _is_usual(markup: str, has_long_tags: bool) -> bool:
    """A quick count, which spares most pages the closer look."""
    names = _NAME.findall(markup)
    counts = Counter(names)
    steps = {name: -1 if name[0] == "/" else 1 for name in counts if name}
    nesting = {name: step for name, step in steps.items() if _bare(name) not in _FLAT}
    formatting = {name: step for name, step in nesting.items() if _bare(name) in _FORMATTING}
    unclosed: Counter[str] = Counter()
    for name, step in nesting.items():
        unclosed[_bare(name)] += step * counts[name]
    left_open = sum(max(unclosed[name], 0) for name in _FORMATTING)
    return (
        max((+unclosed).total(), _rise(names, nesting)) <= _USUAL_DEPTH
        and max(left_open, _rise(names, formatting)) <= _USUAL_FORMATTING
        and not (left_open and has_long_tags)
    )


def _bare(name: str) -> str:
    return name.lstrip("/").lower()


def _rise(names: list[str], steps: dict[str, int]) -> int:
    depths = [0, *accumulate(filter(None, map(steps.get, names, repeat(0))))]
    return max(depths) - min(depths)


def _exceeds_allowance(markup: str) -> bool:
    """The allowance is about a second's work, and grows with the page."""
    elements = _OpenElements()
    most_copied, most_searched = 80_000_000 + 20 * len(markup), 200_000_000 + 100 * len(markup)
    for closes, name, attributes in _TAG.findall(markup):
        if closes:
            elements.close(name.lower())
        elif name:
            elements.open(name.lower(), attributes)
        if elements.copied > most_copied or elements.searched > most_searched:
            return True
    return False


class _OpenElements:
    """A rough model of the parser's stack, which only adds up what the real one would do."""

    def __init__(self) -> None:
        self.copied = 0  # bytes
        self.searched = 0  # elements
        self._stack: list[tuple[str, str]] = []
        self._places: dict[str, list[int]] = defaultdict(list)  # in the stack, by name
        self._special: list[int] = [-1]
        self._left_open = [_LeftOpen()]  # each scope starts afresh

    def open(self, name: str, attributes: str) -> None:
        self.searched += len(self._stack) * (5 if name in _FORMATTING else name in _SPECIAL)
        if name in _CLOSED_IN_TABLE:
            self._close_within(self._innermost(*_CLOSED_IN_TABLE[name]), self._innermost("table"))
        elif name in _CLOSED_IN_BLOCK:
            walls = (place for place in self._special[:-5:-1] if place < 0 or self._stack[place][0] not in ("div", "p"))
            self._close_within(self._innermost(*_CLOSED_IN_BLOCK[name]), next(walls, self._special[-1]))
        if name not in _VOID:
            self._places[name].append(len(self._stack))
            if name in _SPECIAL:
                self._special.append(len(self._stack))
            if name in _SCOPES:
                self._left_open.append(_LeftOpen())
            self._stack.append((name, attributes))
            limits.check_depth(len(self._stack), limits.MAX_HTML_DEPTH)

    def close(self, name: str) -> None:
        place = self._innermost(name)
        if name in _SPECIAL:
            bound = self._innermost("table") if name in _SCOPES or name[0] == "t" else self._innermost(*_SCOPES)
        else:
            bound = self._special[-1]
        if self._close_within(place, bound):
            return
        self.searched += len(self._stack) - bound
        if name in _FORMATTING and place >= 0:  # the parser closes it across the blocks inside it
            self._stack[self._places[name].pop()] = ("", "")
        elif name in _FORMATTING:
            self._left_open[-1].close(name)

    def _innermost(self, *names: str) -> int:
        return max((places[-1] for name in names if (places := self._places.get(name))), default=-1)

    def _close_within(self, place: int, bound: int) -> bool:
        if place < max(bound, 0):
            return False
        ends_block = self._special[-1] >= place
        while len(self._stack) > place:
            name, attributes = self._stack.pop()
            if name:
                self._places[name].pop()
            if name in _SPECIAL:
                self._special.pop()
            if name in _SCOPES:
                self._left_open.pop()
            elif name in _FORMATTING and name != "a" and len(self._stack) > place:
                self._left_open[-1].add(name, attributes)
        self.copied += self._left_open[-1].size * ends_block
        return True


class _LeftOpen:
    def __init__(self) -> None:
        self.size = 0  # bytes of one copy of them all
        self._attributes: dict[str, list[str]] = defaultdict(list)
        self._alike: dict[tuple[str, str], int] = defaultdict(int)

    def add(self, name: str, attributes: str) -> None:
        if self._alike[name, attributes] < 3:
            self._alike[name, attributes] += 1
            self._attributes[name].append(attributes)
            self.size += _COPY_BYTES + len(attributes)

    def close(self, name: str) -> None:
        if self._attributes[name]:
            attributes = self._attributes[name].pop()
            self._alike[name, attributes] -= 1
            self.size -= _COPY_BYTES + len(attributes)
