"""What a workbook's styles do to the text of its cells."""

from xml.etree.ElementTree import Element

from splitter.readers.looks import PLAIN, Look
from splitter.readers.office.names import S
from splitter.readers.sheets.layout import Emphasis
from splitter.readers.sheets.numbers import BUILT_IN, Writer, number_writer
from splitter.readers.symbols import is_symbol_font

_HEIGHTS = {"superscript": 1, "subscript": -1}


class Styles:
    """Each table is by the index of a cell's style."""

    def __init__(self, root: Element, from_1904: bool) -> None:
        self.writers: dict[str, Writer] = {}
        self.looks: dict[str, Look] = {}  # but for the plain one
        self.emphases: dict[str, Emphasis] = {}
        own = root.iterfind(f"{S}numFmts/{S}numFmt")
        codes = BUILT_IN | {int(format.get("numFmtId", 0)): format.get("formatCode", "") for format in own}
        # A font may be wrapped with an alternative for other programs.
        listed = (next(entry.iter(f"{S}font"), entry) for entry in root.iterfind(f"{S}fonts/*"))
        fonts = {str(index): (font_look(font), _is_on(font, "b")) for index, font in enumerate(listed)}
        for index, style in enumerate(root.iterfind(f"{S}cellXfs/{S}xf")):
            look, bold = fonts.get(style.get("fontId", "0"), (PLAIN, False))
            self.writers[str(index)] = number_writer(codes.get(int(style.get("numFmtId", 0)), "General"), from_1904)
            self.emphases[str(index)] = Emphasis(bold, style.get("fillId", "").lstrip("0") or None)
            if look != PLAIN:
                self.looks[str(index)] = look


def font_look(font: Element) -> Look:
    """Of a style's font, or of a run's."""
    name = _value(font, "name") or _value(font, "rFont")
    return Look(
        _is_on(font, "strike"), _HEIGHTS.get(_value(font, "vertAlign"), 0), name if is_symbol_font(name) else ""
    )


def _is_on(font: Element, name: str) -> bool:
    return _value(font, name) in ("1", "true")


def _value(font: Element, name: str) -> str:
    setting = font.find(f"{S}{name}")
    return "" if setting is None else setting.get("val", "1")
