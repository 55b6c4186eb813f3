"""How a run is set, as far as that changes its text or tells of a heading."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

from splitter.readers.office.docx.markup import VAL, is_on
from splitter.readers.office.line import Script
from splitter.readers.office.names import W
from splitter.readers.symbols import is_symbol_font, private_symbols, symbol_text

Settings = Mapping[str, Any]  # what one `rPr` says, by Word's names

TOGGLES = ("b", "strike", "vanish")  # set by both a paragraph's style and a run's, these cancel out
_FLAGS = {W + name: name for name in (*TOGGLES, "dstrike")}
_LENGTHS = {W + name: name for name in ("sz", "position")}
_FONTS, _ALIGNMENT = f"{W}rFonts", f"{W}vertAlign"
TAGS = {*_FLAGS, *_LENGTHS, _FONTS, _ALIGNMENT, f"{W}rStyle"}

_FONT_SLOTS = ("ascii", "hAnsi", "eastAsia", "cs")
_HEAVY_FONTS = ("黑体", "黑體", "SimHei")  # Chinese documents use them where others use bold
_LENGTH = re.compile(r"(-?\d{1,6}(?:\.\d{1,6})?)(pt)?").fullmatch
_SCRIPTS: dict[str | None, Script] = {"superscript": "super", "subscript": "sub"}
_LEAST_LIFT = 2  # points
_DEFAULT_SIZE = 10


class Look(NamedTuple):
    hidden: bool
    struck: bool
    script: Script
    bold: bool
    size: float  # in points
    symbol_fonts: tuple[str, ...]  # for ASCII, for other Latin letters, and for the rest; () if all are ordinary

    def shown(self, text: str) -> str:
        if not self.symbol_fonts:
            return text
        for_ascii, for_latin, *_ = self.symbol_fonts
        text = "".join(symbol_text(one, for_ascii if one.isascii() else for_latin) for one in text)
        for font in self.symbol_fonts:
            text = private_symbols(text, font)
        return text


def look_of(settings: Settings) -> Look:
    fonts = tuple(settings.get(slot, "") for slot in _FONT_SLOTS)
    is_lifted = settings.get("position", 0) >= _LEAST_LIFT
    return Look(
        hidden=settings.get("vanish", False),
        struck=settings.get("strike", False) or settings.get("dstrike", False),
        script=_SCRIPTS.get(settings.get("vertAlign"), "lifted" if is_lifted else ""),
        bold=settings.get("b", False) or settings.get("eastAsia") in _HEAVY_FONTS,
        size=settings.get("sz", _DEFAULT_SIZE),
        symbol_fonts=fonts if any(map(is_symbol_font, fonts)) else (),
    )


def run_settings(element: Element | None) -> Settings:
    found: dict[str, Any] = {}
    for setting in () if element is None else element:
        tag = setting.tag
        if tag in _FLAGS:
            found[_FLAGS[tag]] = is_on(setting)
        elif tag in _LENGTHS and (length := _LENGTH(setting.get(VAL, ""))):
            found[_LENGTHS[tag]] = float(length[1]) / (1 if length[2] else 2)  # half points, unless it says otherwise
        elif tag == _ALIGNMENT:
            found["vertAlign"] = setting.get(VAL)
        elif tag == _FONTS:
            found |= {slot: font for slot in _FONT_SLOTS if (font := setting.get(W + slot))}
            found |= {slot: "" for slot in _FONT_SLOTS if setting.get(f"{W}{slot}Theme")}  # the theme's font wins
    return found
