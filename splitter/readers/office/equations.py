"""Office equations as one line of text, such as `(a+b)/2` or `x^2`."""

from xml.etree.ElementTree import Element

from splitter.readers.office.names import M, W

_SIGNS = {f"{M}sup": "^", f"{M}sub": "_", f"{M}lim": "_", f"{M}den": "/", f"{M}num": ""}


def equation(element: Element) -> str:
    tag = element.tag
    if tag == f"{M}t":
        return element.text or ""
    if tag == f"{W}del":
        return ""
    if tag == f"{M}d":
        inner = _symbol(element, "sepChr", "|").join(map(equation, element.findall(f"{M}e")))
        return _symbol(element, "begChr", "(") + inner + _symbol(element, "endChr", ")")
    if tag == f"{M}rad":
        return "".join(map(equation, element.findall(f"{M}deg"))) + "√" + _grouped(equation(element[-1]))
    if tag in (f"{M}m", f"{M}eqArr", f"{M}mr", f"{M}func", f"{M}nary"):
        sign = _symbol(element, "chr", "∫") if tag == f"{M}nary" else ""
        return sign + ("; " if tag in (f"{M}m", f"{M}eqArr") else " ").join(filter(None, map(equation, element)))
    text = "".join(map(equation, element))
    return _SIGNS[tag] + _grouped(text) if text and tag in _SIGNS else text


def _symbol(element: Element, name: str, default: str) -> str:
    setting = element.find(f"{element.tag}Pr/{M}{name}")
    return default if setting is None else setting.get(f"{M}val", default)


def _grouped(text: str) -> str:
    return text if len(text) == 1 or text.isdigit() else f"({text})"
