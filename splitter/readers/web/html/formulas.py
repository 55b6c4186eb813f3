"""The forms that a formula takes in a page. Most hold it twice or more: as drawn, and as MathML or TeX."""

import re
from functools import lru_cache

from selectolax.lexbor import LexborNode

from splitter.document import limits
from splitter.readers.web.html import mathml
from splitter.readers.web.html.elements import Attributes
from splitter.readers.web.html.parsing import parsed

_FRAME = re.compile(
    r"(?<!\S)(?:katex|mwe-math-element|MathJax(?:_(?:Display|SVG\w*|CHTML|MathML|PHTML))?|MJXc-display)(?!\S)"
)
_PREVIEW = "MathJax_Preview"
_PICTURE = re.compile(r"(?<![a-z])(?:(?:la)?tex|math|equation|formula)(?![a-z])", re.IGNORECASE)


def is_formula(tag: str, attributes: Attributes) -> bool:
    if tag == "script":
        return (attributes.get("type") or "").startswith("math/")
    classes = attributes.get("class")
    if tag == "img":
        return bool(attributes.get("alt")) and ("eeimg" in attributes or bool(_PICTURE.search(classes or "")))
    if tag in ("math", "mjx-container") or tag.endswith(":math") or _holds_tex(tag, attributes):
        return True
    return bool(classes and _is_frame(classes) and (tag == "span" or "katex" not in classes))


def _holds_tex(tag: str, attributes: Attributes) -> bool:
    """As the editors of WeChat articles write them, around a drawing."""
    return "data-formula" in attributes and tag in ("span", "section") and attributes.get("role") == "presentation"


@lru_cache(maxsize=1024)
def _is_frame(classes: str) -> bool:
    return classes == _PREVIEW or bool(_FRAME.search(classes))


def is_displayed(node: LexborNode) -> bool:
    """Whether it has a line of its own."""
    attributes = node.attributes
    outer = node.parent.attributes.get("class") if node.parent else ""
    named = f"{attributes.get('class')} {attributes.get('type')} {outer if outer == 'katex-display' else ''}"
    return attributes.get("display") in ("block", "true") or "display" in named.lower()


def formula_text(node: LexborNode) -> str | None:
    """Empty if a neighbour has the same formula in a better form, and None if it is only drawn.

    MathJax 2 writes a preview, then the drawing, which may hold MathML, and then a script with the source.
    """
    if node.tag == "img":
        return node.attributes["alt"]
    if _holds_tex(node.tag or "", node.attributes):
        return node.attributes["data-formula"]
    if node.tag == "script":
        drawing = _neighbour(node, "prev")
        return "" if drawing and _is_mathjax(drawing) and drawing.css_first("math") else _source(node)
    if (math := node if mathml.local_name(node) == "math" else node.css_first("math")) is not None:
        return "" if _is_copy(node, drawn=False) else mathml.linear(math) or _tex(math)
    if _is_copy(node, drawn=True):
        return ""
    if picture := node.css_first("img[alt]"):
        return picture.attributes["alt"]
    if node.css_first(".katex-html"):
        return mathml.finished(_katex(node, 0))
    is_drawn = node.tag == "mjx-container" or any(node.iter())
    return None if is_drawn and not _is_preview(node) else node.text()


def _source(script: LexborNode) -> str:
    if "mml" not in (script.attributes["type"] or ""):
        return script.text().strip().removeprefix("% <![CDATA[").removesuffix("%]]>")
    return mathml.linear(math) if (math := parsed(script.text()).css_first("math")) else ""


def _tex(math: LexborNode) -> str:
    annotation = math.css_first("annotation")
    return annotation.text() if annotation else math.attributes.get("alttext") or ""


def _is_copy(node: LexborNode, drawn: bool) -> bool:
    following = _neighbour(node, "next")
    if following is None or not is_formula(following.tag or "", following.attributes):
        return False
    return _is_preview(node) or (drawn and following.tag == "script")


def _is_preview(node: LexborNode) -> bool:
    return node.attributes.get("class") == _PREVIEW


def _is_mathjax(node: LexborNode) -> bool:
    return not _is_preview(node) and bool(_FRAME.search(node.attributes.get("class") or ""))


def _neighbour(node: LexborNode, side: str) -> LexborNode | None:
    other: LexborNode | None = getattr(node, side)
    if other is not None and other.is_text_node and not (other.text_content or "").strip():
        other = getattr(other, side)
    return other if other is not None and other.is_element_node else None


def _katex(node: LexborNode, depth: int) -> str:
    """KaTeX's drawing, for a page that has nothing else. It lists what it stacks from the bottom up."""
    if not node.is_element_node:
        return node.text_content or ""
    limits.check_depth(depth)
    classes = (node.attributes.get("class") or "").split()
    stack = node.css_first(".vlist") if {"mfrac", "msupsub", "sqrt", "vlist-t"}.intersection(classes) else None
    if stack is None:
        return "".join(_katex(child, depth + 1) for child in node.iter(include_text=True))
    levels = [text for level in stack.iter() if (text := _katex(level, depth + 1)).strip("\u200b ")]
    if "mfrac" in classes and len(levels) == 2:
        return mathml.fraction(levels[1], levels[0])
    if "msupsub" in classes:  # `vlist-t2` reaches below the line
        return mathml.scripts("_^" if node.css_first(".vlist-t2") else "^", levels)
    text = "; ".join(reversed(levels))
    if "sqrt" not in classes:
        return f" {text} "
    if node.css_first(".root"):  # the first stack was the degree
        return f"({_katex(node.last_child or stack, depth + 1).strip()})^(1/{text})"
    return f"√{mathml.grouped(text)}{mathml.EDGE}"
