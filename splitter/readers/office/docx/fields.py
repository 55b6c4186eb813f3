"""Fields. Most store their last result as ordinary text; these are the ones that Word draws from their instruction."""

import re
from xml.etree.ElementTree import Element

from splitter.readers.office.docx.equation_fields import equation_field
from splitter.readers.office.docx.markup import VAL, child, flag, number
from splitter.readers.office.names import W
from splitter.readers.office.omissions import Omissions
from splitter.readers.symbols import is_symbol_font, symbol_text

_INSTRUCTION = re.compile(r"\s*([A-Za-z]+)\s*(.*)", re.DOTALL).match
_SYMBOL_CODE = re.compile(r"0[xX]([\da-fA-F]{1,5})|(\d{1,6})").match
_SYMBOL_FONT = re.compile(r'\\f\s*(?:"([^"]*)"|(\S+))').search
_COUNTERS = ("LISTNUM", "AUTONUM", "AUTONUMLGL", "AUTONUMOUT")
_LONGEST_EQUATION = 10_000


def drawn(instruction: str, omissions: Omissions) -> tuple[str, bool]:
    """What a field with no stored result shows, and whether that is a formula."""
    parsed = _INSTRUCTION(instruction)
    name, arguments = (parsed[1].upper(), parsed[2].strip()) if parsed else ("", "")
    if name == "EQ" and len(arguments) <= _LONGEST_EQUATION:
        return equation_field(arguments), True
    if name == "SYMBOL" and (code := _SYMBOL_CODE(arguments)):
        font = _SYMBOL_FONT(arguments)
        return symbol(int(code[1], 16) if code[1] else int(code[2]), (font[1] or font[2] or "") if font else ""), False
    if name in ("MACROBUTTON", "GOTOBUTTON"):  # a target, and then the words to click on
        return "".join(arguments.split(maxsplit=1)[1:]), False
    if name in (*_COUNTERS, "EQ"):
        omissions.add(f"the numbers of {name} fields")
    return "", False


def symbol(code: int, font: str) -> str:
    """A character that is given by its code. That of an unknown symbol font stays private, and is warned of."""
    if is_symbol_font(font) and code <= 0xFF:
        code += 0xF000
    return symbol_text(chr(code), font) if code >= ord(" ") else ""


def form_control(form: Element | None) -> str:
    """A form's check boxes and drop-down lists keep their state here, and not as text."""
    if (box := child(form, "checkBox")) is not None:
        checked = flag(box, "checked")
        return "☒" if (flag(box, "default") if checked is None else checked) else "☐"
    if (choice := child(form, "ddList")) is not None:
        entries = dict(enumerate(entry.get(VAL, "") for entry in choice.findall(f"{W}listEntry")))
        chosen = number(choice, "result")
        return entries.get((number(choice, "default") if chosen is None else chosen) or 0, "")
    return ""
