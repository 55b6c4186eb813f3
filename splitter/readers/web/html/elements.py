"""What a browser does with each kind of element."""

import re

from selectolax.lexbor import LexborNode

HEADINGS = {f"h{level}": level for level in range(1, 7)}
LISTS = {"ul", "ol", "menu", "dir"}
BLOCKS = {
    *("address", "article", "aside", "blockquote", "caption", "center", "dd", "details", "dialog", "div", "dl", "dt"),
    *("fieldset", "figcaption", "figure", "footer", "form", "header", "hgroup", "hr", "legend", "main", "nav", "p"),
    *("section", "summary", "textarea"),
}
BOXES = {"button", "label", "text"}  # inline, but set apart from their neighbours; `text` is SVG's

_LIST_STYLES = {
    **dict.fromkeys(("a", "lower-alpha", "lower-latin"), "lowerLetter"),
    **dict.fromkeys(("A", "upper-alpha", "upper-latin"), "upperLetter"),
    **dict.fromkeys(("i", "lower-roman"), "lowerRoman"),
    **dict.fromkeys(("I", "upper-roman"), "upperRoman"),
    **dict.fromkeys(("cjk-ideographic", "simp-chinese-informal", "trad-chinese-informal"), "chineseCounting"),
    "none": "none",
}
_LIST_STYLE = re.compile(r"list-style(?:-type)?\s*:\s*([a-z-]+)")
_UNSEEN = {
    *("script", "style", "noscript", "template", "title", "iframe", "noembed", "noframes", "audio", "video", "canvas"),
    *("datalist", "rp", "rt", "desc", "defs", "metadata", "annotation", "annotation-xml"),
}
_HIDING_STYLE = re.compile(r"(?:^|[;\s])(?:display\s*:\s*none|visibility\s*:\s*hidden)", re.IGNORECASE)


def is_unseen(node: LexborNode) -> bool:
    if node.tag in _UNSEEN:
        return True
    attributes = node.attributes
    if not attributes:
        return False
    if "hidden" in attributes and attributes["hidden"] != "until-found":
        return True
    is_page_number = attributes.get("role") == "doc-pagebreak" or attributes.get("epub:type") == "pagebreak"
    return is_page_number or bool(_HIDING_STYLE.search(attributes.get("style") or ""))


def whole_number(node: LexborNode, name: str, default: int) -> int:
    digits = re.match(r"\s*(-?[0-9]{1,9})", node.attributes.get(name) or "")
    return int(digits[1]) if digits else default


def children(node: LexborNode, *tags: str) -> list[LexborNode]:
    return [child for child in node.iter() if child.tag in tags and not is_unseen(child)]


def list_style(node: LexborNode) -> str:
    styled = _LIST_STYLE.search((node.attributes.get("style") or "").lower())
    return _LIST_STYLES.get(styled[1] if styled else node.attributes.get("type") or "", "decimal")


def table_rows(table: LexborNode) -> list[LexborNode]:
    """The head comes first and the foot last, wherever they are written."""
    return [
        row for tag in ("thead", "tbody", "tfoot") for group in children(table, tag) for row in children(group, "tr")
    ]


def control_text(node: LexborNode) -> str:
    """What is filled in or chosen in a form's `input` or `select`."""
    if node.tag == "select":
        return " ".join(option.text() for option in node.css("option[selected]") or node.css("option")[:1])
    kind = (node.attributes.get("type") or "").lower()
    if kind in ("checkbox", "radio"):
        return "☒" if "checked" in node.attributes else "☐"
    return "" if kind in ("hidden", "password", "image") else node.attributes.get("value") or ""
