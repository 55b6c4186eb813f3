"""Find things in Word's markup, where a setting is a child element with a `val` attribute."""

from collections.abc import Iterable, Iterator
from xml.etree.ElementTree import Element

from splitter.readers.office.names import MC, M, W

VAL = f"{W}val"
ALTERNATIVES = f"{MC}AlternateContent"
PARAGRAPH, TABLE, ROW, CELL, TEXT_BOX = (W + name for name in ("p", "tbl", "tr", "tc", "txbxContent"))
COMMENT_EDGES = {f"{W}commentRangeStart", f"{W}commentRangeEnd"}
EQUATIONS = {f"{M}oMathPara", f"{M}oMath"}
BLOCKS = {PARAGRAPH, TABLE, f"{W}altChunk", *EQUATIONS, *COMMENT_EDGES}


def child(parent: Element | None, name: str) -> Element | None:
    return None if parent is None else parent.find(W + name)


def value(parent: Element | None, name: str) -> str | None:
    setting = child(parent, name)
    return None if setting is None else setting.get(VAL)


def number(parent: Element | None, name: str) -> int | None:
    text = value(parent, name)
    return int(float(text)) if text else None


def flag(parent: Element | None, name: str) -> bool | None:
    """None if it is not set here, and so is inherited."""
    setting = child(parent, name)
    return None if setting is None else is_on(setting)


def is_on(setting: Element) -> bool:
    return setting.get(VAL) not in ("0", "false", "off")


def alternative(element: Element) -> list[Element]:
    """An element's children; of content that is stored twice for the sake of older programs, the first copy."""
    return element[:1] if element.tag == ALTERNATIVES else element[:]


def outermost(elements: Iterable[Element], tags: set[str]) -> Iterator[Element]:
    """The elements with these tags, through content controls and other wrappers."""
    for element in elements:
        if element.tag in tags:
            yield element
        else:
            yield from outermost(alternative(element), tags)
