"""MathML as one line of text, such as `(a+b)/2` or `x^2`."""

import re

from selectolax.lexbor import LexborNode

from splitter.document import limits

_UNSEEN = {"annotation", "annotation-xml", "mphantom", "none", "mprescripts"}
_SCRIPTS = {"msub": "_", "msup": "^", "msubsup": "_^", "munder": "_", "mover": "^", "munderover": "_^"}
_SEPARATORS = {"mtable": "; ", "mtr": " ", "mlabeledtr": " ", "apply": " ", "mstack": "; ", "mlongdiv": "; "}
_SPACING = dict.fromkeys(range(0x2061, 0x2065), " ") | {0x200B: ""}  # invisible operators, as between sin and x
_SIMPLE = re.compile(r".|\d+(?:\.\d+)?|\([^()]*\)")
_NO_LINE = re.compile(r"0*\.?0+[a-z]*")
# A fraction or an exponent has no visible end. This stands there, and becomes a space where a letter or digit is next.
EDGE = "\0"
_TOUCHING = re.compile(r"(?<=[^\W_])\0+(?=[^\W_]|[(√])|(?<=\))\0+(?=[\w(√])")


def linear(math: LexborNode) -> str:
    return finished(_text(math, 0))


def finished(text: str) -> str:
    return " ".join(_TOUCHING.sub(" ", text).replace(EDGE, "").translate(_SPACING).split())


def fraction(above: str, below: str) -> str:
    return f"{EDGE}{grouped(above)}/{grouped(below)}{EDGE}"


def scripts(signs: str, parts: list[str]) -> str:
    return "".join(sign + grouped(part) for sign, part in zip(signs, parts, strict=False) if part.strip()) + EDGE


def grouped(text: str) -> str:
    text = finished(text)
    return text if _SIMPLE.fullmatch(text) else f"({text})"


def local_name(node: LexborNode) -> str:
    """E-books often write `m:math`."""
    return (node.tag or "").rpartition(":")[2]


def _text(node: LexborNode, depth: int) -> str:
    if node.is_text_node:
        return (node.text_content or "").strip(" \t\n\r")
    if not node.is_element_node or (name := local_name(node)) in _UNSEEN:
        return ""
    limits.check_depth(depth)
    if name == "mtext":
        return node.text()
    children = (child for child in node.iter(include_text=True) if child.is_element_node or _is_word(child))
    return _arranged(node, name, [_text(child, depth + 1) for child in children])


def _is_word(node: LexborNode) -> bool:
    return node.is_text_node and bool((node.text_content or "").strip())


def _arranged(node: LexborNode, name: str, parts: list[str]) -> str:
    attributes = node.attributes
    match name, parts:
        case "mfrac", [above, below]:
            is_binomial = _NO_LINE.fullmatch(attributes.get("linethickness") or "")
            return f"{above}; {below}" if is_binomial else fraction(above, below)
        case "msqrt", _:
            return f"√{grouped(''.join(parts))}{EDGE}"
        case "mroot", [base, degree]:
            return f"{EDGE}{grouped(base)}^(1/{grouped(degree)}){EDGE}"
        case "mfenced", _:
            inner = (attributes.get("separators", ",") or "").strip()[:1].join(parts)
            return f"{attributes.get('open', '(') or ''}{inner}{attributes.get('close', ')') or ''}"
        case "menclose", _ if "strike" in (attributes.get("notation") or ""):
            return f"~~{''.join(parts)}~~"
        case _, [base, *rest] if name in _SCRIPTS or name == "mmultiscripts":
            return _scripted(node, name, base, rest)
        case _, []:  # a space, or an operator of content markup such as <plus/>
            return " " if name == "mspace" else "" if name.startswith("m") and name != "minus" else name
    return _SEPARATORS.get(name, "").join(parts)


def _scripted(node: LexborNode, name: str, base: str, parts: list[str]) -> str:
    base = grouped(base) if EDGE in base and not base.endswith((")", "]")) else base
    if name != "mmultiscripts":
        return base + scripts(_SCRIPTS[name], parts)
    names = [*map(local_name, node.iter()), "mprescripts"]
    parting = names.index("mprescripts")
    before, after = parts[parting:], parts[: parting - 1]
    return EDGE + scripts("_^" * len(before), before) + base + scripts("_^" * len(after), after)
