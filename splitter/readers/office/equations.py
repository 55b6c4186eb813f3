"""Office equations as one line of text, such as `(a+b)/2` or `x^2`."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple
from xml.etree.ElementTree import Element

from splitter.readers.office.line import STRIKE
from splitter.readers.office.names import A, M, W

_OFF = ("0", "false", "off")
_ONE_TERM = re.compile(r".|\d+|\([^()]*\)").fullmatch
_BUILT_UP = {f"{M}{name}" for name in ("f", "rad", "sSup", "sSub", "sSubSup", "limLow", "limUpp")}
_SIGNS = {f"{M}sup": "^", f"{M}sub": "_"}
_SEPARATORS = {f"{M}m": "; ", f"{M}eqArr": "; ", f"{M}mr": " ", f"{M}func": " ", f"{M}nary": " ", f"{M}sPre": " "}
_ROOTS = {"": "√", "2": "√", "3": "∛", "4": "∜"}


class Term(NamedTuple):
    text: str
    starts_number: bool = False  # its first digit does not carry on the digits before it
    ends_number: bool = False


def equation(element: Element, is_gone: Callable[[Element], bool] = lambda _: False) -> str:
    """`is_gone` tells the parts that a tracked change takes away."""
    return _Writer(is_gone).text(element)


def fraction(above: str, below: str) -> str:
    return f"{grouped(above)}/{grouped(below)}"


def root(degree: str, radicand: str) -> str:
    return _ROOTS.get(degree, f"√[{degree}]") + grouped(radicand)


def grouped(text: str) -> str:
    return text if _ONE_TERM(text) else f"({text})"


def in_sequence(terms: Iterable[Term]) -> str:
    """A space keeps two numbers from reading as one: 3½ is not 31/2, nor is x² and then 3 the power 23."""
    texts: list[str] = []
    last = Term("")
    for term in terms:
        if term.text:
            parted = (
                (last.ends_number or term.starts_number) and last.text[-1:].isdecimal() and term.text[0].isdecimal()
            )
            texts.append(f" {term.text}" if parted else term.text)
            last = term
    return "".join(texts)


class _Writer:
    def __init__(self, is_gone: Callable[[Element], bool]) -> None:
        self._is_gone = is_gone

    def text(self, element: Element) -> str:
        tag = element.tag
        if tag == f"{M}t":
            return "" if self._is_gone(element) else element.text or ""
        if any(map(self._is_gone, element.iterfind(f"{tag}Pr/{M}ctrlPr/*"))):  # only the structure went
            return self._children(element)
        if tag in _SEPARATORS:
            sign = _setting(element, "chr", "∫") if tag == f"{M}nary" else ""
            return sign + _SEPARATORS[tag].join(filter(None, map(self.text, element)))
        if (built := self._built(element)) is not None:
            return built
        text = self._children(element)
        if text and tag in _SIGNS:
            return _SIGNS[tag] + grouped(text)
        return STRIKE + text + STRIKE if text.strip() and _is_struck(element) else text

    def _built(self, element: Element) -> str | None:
        def part(name: str) -> str:
            return "".join(map(self.text, element.findall(M + name)))

        match element.tag.removeprefix(M):
            case "d":
                inner = _setting(element, "sepChr", "|").join(map(self.text, element.findall(f"{M}e")))
                return _setting(element, "begChr", "(") + inner + _setting(element, "endChr", ")")
            case "f" if _setting(element, "type", "bar") == "noBar":
                return f"{part('num')}; {part('den')}"
            case "f":
                return fraction(part("num"), part("den"))
            case "rad":
                return root(part("deg"), part("e"))
            case "limLow" | "limUpp" as name:
                return part("e") + ("_" if name == "limLow" else "^") + grouped(part("lim"))
            case "acc":
                return grouped(part("e")) + _setting(element, "chr", "\N{COMBINING CIRCUMFLEX ACCENT}")
            case "bar" if _setting(element, "pos", "bot") == "top":
                return grouped(part("e")) + "\N{COMBINING OVERLINE}"
            case "phant" if _setting(element, "show", "1") in _OFF:
                return ""
        return None

    def _children(self, element: Element) -> str:
        return in_sequence(Term(self.text(one), one.tag == f"{M}f", one.tag in _BUILT_UP) for one in element)


def _is_struck(run: Element) -> bool:
    if run.tag != f"{M}r":
        return False
    in_word = (
        mark.get(f"{W}val") not in _OFF for name in ("strike", "dstrike") for mark in run.iterfind(f"*/{W}{name}")
    )
    return any(in_word) or any(look.get("strike", "noStrike") != "noStrike" for look in run.iterfind(f"{A}rPr"))


def _setting(element: Element, name: str, default: str) -> str:
    setting = element.find(f"{element.tag}Pr/{M}{name}")
    return default if setting is None else setting.get(f"{M}val", default)
