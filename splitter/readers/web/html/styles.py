"""The little of CSS that changes what a page says: strike-through, symbol fonts, raised text and visibility."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations

from selectolax.lexbor import LexborHTMLParser, LexborNode

from splitter.readers.looks import Look
from splitter.readers.symbols import is_symbol_font
from splitter.readers.web.html.elements import BLOCKS, HEADINGS, Attributes, is_unseen

_TAG_STYLES = {
    **dict.fromkeys(("del", "s", "strike"), "text-decoration:line-through"),
    "sup": "vertical-align:super",
    "sub": "vertical-align:sub",
}
_DECLARATION = re.compile(r"(?<![\w-])(text-decoration(?:-line)?|vertical-align|font-family|font)\s*:\s*([^;!]*)")
_SHORTHAND_FAMILY = re.compile(r"\d(?:p[tx]|r?em|%)(?:/\S{1,20})?\s+(.*)")
_HEIGHTS = {"super": 1, "sub": -1}
_NEVER_RAISED = {*BLOCKS, *HEADINGS, "body", "li", "table", "tbody", "tr", "td", "th"}
_TELLING = re.compile(r"line-through|vertical-align\s*:\s*su|symbol|dings", re.IGNORECASE)
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|<!--|-->", re.DOTALL)
_COMPOUND = re.compile(r"([a-z][a-z0-9]*)?((?:[.#][\w-]+){0,2})", re.IGNORECASE)
_MARK = re.compile(r"[.#][\w-]+")
_VISIBILITY = re.compile(r"(?:^|[;\s])visibility\s*:\s*(hidden|visible)", re.IGNORECASE)
_MOST_MARKS = 6  # classes of one element that rules name
_MOST_ANCESTORS = 8

_Compound = tuple[str, ...]  # a tag or "", then classes and ids in order: ("span", ".old", ".price")
_Rule = tuple[_Compound | None, _Compound, str]  # an ancestor, the element, and the declarations


class Styles:
    """Of a style sheet, only rules with selectors such as `.old`, `span.price.old` or `#cart .old` are applied."""

    def __init__(self, tree: LexborHTMLParser, linked_css: str = "") -> None:
        self._rules: dict[_Compound, dict[_Compound | None, str]] = defaultdict(dict)  # by element, then ancestor
        self._marks: set[str] = set()
        for css in (linked_css, *(sheet.text() for sheet in tree.css("style"))):
            for ancestor, own, declarations in _telling_rules(css):
                self._rules[own][ancestor] = declarations
                self._marks.update(own[1:], (ancestor or ())[1:])
        self._unveiled = _unveiled(tree)

    def apply_to(self, tag: str, attributes: Attributes) -> bool:
        """False for most elements, which then cost nothing."""
        return "style" in attributes or tag in _TAG_STYLES or "face" in attributes or bool(self._rules)

    def look(self, node: LexborNode, tag: str, attributes: Attributes, outer: Look) -> Look:
        look = _restyled(outer, _TAG_STYLES[tag]) if tag in _TAG_STYLES else outer
        if tag == "font" and (face := attributes.get("face")):
            look = _restyled(look, f"font-family:{face}")
        style = attributes.get("style") or ""
        if self._rules:
            style = ";".join([*self._matching(node), style])
        look = _restyled(look, style) if style else look
        return look._replace(height=outer.height) if tag in _NEVER_RAISED else look

    def is_visible(self, node: LexborNode, attributes: Attributes, outer: bool) -> bool:
        visibility = _visibility(attributes)
        return visibility == "visible" or node.mem_id in self._unveiled if visibility else outer

    def _matching(self, node: LexborNode) -> Iterator[str]:
        for own in self._compounds(node):
            if rules := self._rules.get(own):
                yield rules.get(None, "")
                if len(rules) > (None in rules):
                    yield from (rules[outer] for outer in self._ancestors(node) if outer in rules)

    def _ancestors(self, node: LexborNode) -> Iterator[_Compound]:
        for _ in range(_MOST_ANCESTORS):
            if (parent := node.parent) is None or not parent.is_element_node:
                return
            yield from self._compounds(node := parent)

    def _compounds(self, node: LexborNode) -> list[_Compound]:
        """Every selector for one element that this one matches."""
        attributes = node.attributes
        own = {f"#{attributes.get('id')}", *(f".{name}" for name in (attributes.get("class") or "").split())}
        marks = sorted(own & self._marks)[:_MOST_MARKS]
        return [
            (tag, *some) for count in range(3) for some in combinations(marks, count) for tag in ("", node.tag or "")
        ]


@lru_cache(maxsize=1024)
def _restyled(outer: Look, declarations: str) -> Look:
    """An element can take back a line that it would draw itself, but not one that is drawn through it from outside."""
    struck, height, font = outer
    for name, value in _DECLARATION.findall(declarations.lower()):
        if name.startswith("text-decoration"):
            struck = outer.struck or "line-through" in value
        elif name == "vertical-align":
            height = _HEIGHTS.get(value.strip(), height)
        elif name == "font-family":
            font = _symbol_font(value, outer.font)
        elif families := _SHORTHAND_FAMILY.search(value):
            font = _symbol_font(families[1], outer.font)
    return Look(struck, height, font)


def _symbol_font(families: str, outer: str) -> str:
    first = families.partition(",")[0].strip(" \t\n\"'")
    return outer if first == "inherit" else first if is_symbol_font(first) else ""


@lru_cache(maxsize=4)  # the chapters of a book share a sheet
def _telling_rules(css: str) -> list[_Rule]:
    rules: list[_Rule] = []
    for rule in _COMMENT.sub("", css).split("}") if _TELLING.search(css) else ():
        before, _, declarations = rule.rpartition("{")
        if _TELLING.search(declarations):
            for selector in before.rpartition("{")[2].rpartition(";")[2].split(","):
                match [_compound(part) for part in selector.replace(">", " ").split()]:
                    case [tuple(own)]:
                        rules.append((None, own, declarations))
                    case [tuple(ancestor), tuple(own)]:
                        rules.append((ancestor, own, declarations))
    return rules


def _compound(selector: str) -> _Compound | None:
    parts = _COMPOUND.fullmatch(selector)
    return parts and ((parts[1] or "").lower(), *sorted(_MARK.findall(parts[2])))


def _visibility(attributes: Attributes) -> str | None:
    style = attributes.get("style")
    return found[1].lower() if style and (found := _VISIBILITY.search(style)) else None


def _unveiled(tree: LexborHTMLParser) -> set[int]:
    """The hidden elements to read. If most of a page is hidden, it waits for a script, as WeChat's articles do.

    Where one element is most of the page, far smaller ones are its pop-up messages, and stay hidden.
    """
    if tree.body is None or tree.css_first('[style*="visibility" i]') is None:
        return set()
    sizes = _text_sizes(tree.body)
    half = sizes.total() / 2
    if sizes.pop(None, 0) >= half:
        return set()
    largest = max(sizes.values())
    return {veil for veil, size in sizes.items() if veil and (largest <= half or 10 * size > largest)}


def _text_sizes(root: LexborNode) -> Counter[int | None]:
    """By the element that hides the text, or None."""
    sizes: Counter[int | None] = Counter()
    pending: list[tuple[LexborNode, int | None]] = [(root, None)]
    while pending:
        node, veil = pending.pop()
        if node.is_text_node:
            sizes[veil] += len((node.text_content or "").strip())
        elif node.is_element_node and (node is root or not is_unseen(node.tag, node.attributes)):
            if visibility := _visibility(node.attributes):
                veil = node.mem_id if visibility == "hidden" else None
            pending += [(child, veil) for child in node.iter(include_text=True)]
    return sizes
