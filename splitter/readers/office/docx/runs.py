"""The text that a paragraph shows."""

from xml.etree.ElementTree import Element

from splitter.readers.numerals import superscript
from splitter.readers.office.docx.markup import VAL, alternative, child, flag, number, value
from splitter.readers.office.docx.notes import REFERENCES, Notes
from splitter.readers.office.docx.styles import Styles
from splitter.readers.office.equations import equation
from splitter.readers.office.names import W16, M, W

_RUN, _TEXT, _RUN_SETTINGS = f"{W}r", f"{W}t", f"{W}rPr"
_CHARACTERS = {f"{W}tab": "\t", f"{W}ptab": "\t", f"{W}br": "\n", f"{W}cr": "\n", f"{W}noBreakHyphen": "-"}
_DRAWINGS = {f"{W}drawing", f"{W}pict", f"{W}object"}
_UNSEEN = {f"{W}{name}" for name in ("pPr", "rPr", "del", "moveFrom", "rt", "sdtPr", "sdtEndPr")}

# Symbol fonts put their own pictures on ASCII's codes. These are the ones that change what a contract says.
_SYMBOLS = {
    "Wingdings": {0x6F: "☐", 0xA8: "☐", 0x78: "☒", 0xFD: "☒", 0xFE: "☑", 0xFB: "✗", 0xFC: "✓", 0xE0: "→"},
    "Wingdings 2": {0xA3: "☐", 0x52: "☑", 0x53: "☒", 0x54: "☒", 0x4F: "✗", 0x50: "✓"},
    "Symbol": {
        **{code: chr(code) for code in range(0x20, 0x40)},
        **dict(enumerate("ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ", 0x41)),
        **dict(enumerate("αβχδεφγηιϕκλμνοπθρστυϖωξψζ", 0x61)),
        0xA3: "≤",
        0xAE: "→",
        0xB0: "°",
        0xB1: "±",
        0xB3: "≥",
        0xB4: "×",
        0xB7: "•",
        0xB8: "÷",
        0xB9: "≠",
    },
}


class Runs:
    def __init__(self, styles: Styles, notes: Notes) -> None:
        self._styles = styles
        self._notes = notes
        self._fields: list[bool] = []  # for each open field: is this its instruction, and not yet its result?

    def read(self, paragraph: Element, hidden: bool) -> tuple[str, list[Element]]:
        """The text, and the drawings that are anchored in it."""
        drawings: list[Element] = []
        text = self._text(paragraph, hidden, drawings)
        self._fields.clear()  # so that a field that is never closed cannot hide the rest of the document
        return text, drawings

    def _text(self, parent: Element, hidden: bool, drawings: list[Element]) -> str:
        text = ""
        for element in alternative(parent):
            tag = element.tag
            if tag == _TEXT:
                text += "" if True in self._fields else element.text or ""
            elif tag == _RUN:
                text += self._run(element, hidden, drawings)
            elif tag in _DRAWINGS:
                drawings.append(element)
            elif tag not in _UNSEEN:
                mark = self._mark(element)
                text += self._text(element, hidden, drawings) if mark is None else mark
        return text

    def _run(self, run: Element, hidden: bool, drawings: list[Element]) -> str:
        settings = run.find(_RUN_SETTINGS)
        if (vanishes := flag(settings, "vanish")) is None:
            vanishes = hidden or self._styles.get(value(settings, "rStyle")).hidden
        if vanishes:
            for marker in run.findall(f"{W}fldChar"):
                self._field(marker)
            return ""
        text = self._text(run, hidden, drawings)
        return superscript(text) if value(settings, "vertAlign") == "superscript" else text

    def _mark(self, element: Element) -> str | None:
        """What an element other than text shows; None if it only holds others, as a link or an insertion does."""
        tag = element.tag
        if tag == f"{W}fldChar":
            return self._field(element)
        if tag == f"{W}sym":
            return _SYMBOLS.get(element.get(f"{W}font", ""), {}).get(int(element.get(f"{W}char", "0"), 16) & 0xFF, "")
        if tag == f"{W16}symEx":  # an emoji
            return chr(int(element.get(f"{W16}char", "20"), 16))
        if tag == f"{M}oMath":
            return equation(element)
        if tag in REFERENCES:
            return self._notes.refer(element)
        return _CHARACTERS.get(tag)

    def _field(self, marker: Element) -> str:
        kind = marker.get(f"{W}fldCharType")
        if kind == "begin":
            self._fields.append(True)
        elif self._fields and kind == "separate":
            self._fields[-1] = False
        elif self._fields:
            self._fields.pop()
        return _form_control(child(marker, "ffData"))


def _form_control(form: Element | None) -> str:
    """A form's check boxes and drop-down lists keep their state here, and not as text."""
    if (box := child(form, "checkBox")) is not None:
        checked = flag(box, "checked")
        return "☒" if (flag(box, "default") if checked is None else checked) else "☐"
    if (choice := child(form, "ddList")) is not None:
        entries = dict(enumerate(entry.get(VAL, "") for entry in choice.findall(f"{W}listEntry")))
        return entries.get(number(choice, "result") or 0, "")
    return ""
