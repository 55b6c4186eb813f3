"""What a browser does with each kind of element."""

import re

from selectolax.lexbor import LexborNode

Attributes = dict[str, str | None]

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
_TAG = re.compile(r"<[^<>]*>")
_LONGEST_PLEA = 300  # characters
_HIDING_STYLE = re.compile(r"(?:^|[;\s])display\s*:\s*none", re.IGNORECASE)
_PERMALINK_SIGN = re.compile(r"\s*[¶#§🔗⚓\u200b\ue000-\uf8ff][\ufe0e\ufe0f]?\s*")
_PERMALINK_CLASS = re.compile("headerlink|permalink|anchor")


def is_unseen(tag: str | None, attributes: Attributes) -> bool:
    if tag in _UNSEEN:
        return True
    if not attributes:
        return False
    if "hidden" in attributes and attributes["hidden"] != "until-found":
        return True
    return is_page_number(attributes) or (
        "style" in attributes and bool(_HIDING_STYLE.search(attributes["style"] or ""))
    )


def holds_a_page(node: LexborNode) -> bool:
    """Whether an element that is not read has more in it than a plea to turn scripts on."""
    if node.tag == "iframe":
        return len(_TAG.sub("", node.attributes.get("srcdoc") or "").strip()) > _LONGEST_PLEA
    if node.tag != "noscript":
        return False
    texts = (each for each in node.traverse(include_text=True) if each.is_text_node)
    seen = (each for each in texts if each.parent and each.parent.tag not in ("script", "style"))
    return sum(len((each.text_content or "").strip()) for each in seen) > _LONGEST_PLEA


def is_page_number(attributes: Attributes) -> bool:
    return attributes.get("role") == "doc-pagebreak" or attributes.get("epub:type") == "pagebreak"


def is_permalink(link: LexborNode, in_heading: bool) -> bool:
    """The sign that shows beside a heading when the pointer is on it. A § may as well be part of the title."""
    attributes = link.attributes
    is_named = bool(_PERMALINK_CLASS.search(attributes.get("class") or ""))
    if not (is_named or (in_heading and "#" in (attributes.get("href") or ""))):
        return False
    return bool(_PERMALINK_SIGN.fullmatch(sign := link.text())) and (is_named or "§" not in sign)


def whole_number(node: LexborNode, name: str, default: int) -> int:
    digits = re.match(r"\s*(-?[0-9]{1,9})", node.attributes.get(name) or "")
    return int(digits[1]) if digits else default


def children(node: LexborNode, *tags: str) -> list[LexborNode]:
    return [child for child in node.iter() if child.tag in tags and not is_unseen(child.tag, child.attributes)]


def list_style(node: LexborNode) -> str:
    styled = _LIST_STYLE.search((node.attributes.get("style") or "").lower())
    return _LIST_STYLES.get(styled[1] if styled else node.attributes.get("type") or "", "decimal")


def control_text(node: LexborNode) -> str:
    """What is filled in or chosen in a form's `input` or `select`."""
    if node.tag == "select":
        return " ".join(option.text() for option in node.css("option[selected]") or node.css("option")[:1])
    kind = (node.attributes.get("type") or "").lower()
    if kind in ("checkbox", "radio"):
        return "☒" if "checked" in node.attributes else "☐"
    return "" if kind in ("hidden", "password", "image") else node.attributes.get("value") or ""
